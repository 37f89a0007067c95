/**
 * Edits JSON with comments in place. A new value is laid out as Prettier or Biome would, and a one-line list or object
 * is spread over lines if it becomes too long. Every other byte stays. `usual` is the style to use where the text shows
 * none.
 */
import * as Result from "effect/Result"
import { type Node, stripComments } from "jsonc-parser"
import * as JsonTree from "./JsonTree.ts"
import * as Layout from "./Layout.ts"

export type Edited = Result.Result<string, string>
export type TextEdit = (text: string) => Edited

/** Stands for a new value until it is known where on its line that value will begin. */
const PLACEHOLDER = "null"

/** The text from the start of the line up to an offset. */
const lineBefore = (text: string, offset: number): string => text.slice(text.lastIndexOf("\n", offset) + 1, offset)

const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? ""

const isOnOneLine = (text: string, node: Node): boolean => !JsonTree.textOf(text, node).includes("\n")

/** Adds a last member to a list or object, after any comment there, and with a trailing comma if it has one. */
const addMember = (text: string, container: Node, member: string, { eol, unit }: Layout.Style): string => {
  const last = container.children?.at(-1)
  const close = JsonTree.endOf(container) - 1
  const lastEnd = last === undefined ? container.offset + 1 : JsonTree.endOf(last)
  const comments = text.slice(lastEnd, close).trimEnd()
  const space = text.slice(lastEnd + comments.length, close)
  const hasTrailingComma = stripComments(comments).includes(",")
  const before = text.slice(0, lastEnd) + (last === undefined || hasTrailingComma ? "" : ",") + comments
  const added = member + (hasTrailingComma ? "," : "")
  if (isOnOneLine(text, container)) return `${before}${last ? " " : ""}${added}${last ? space : ""}${text.slice(close)}`
  const outer = indentAt(text, container.offset)
  const isLastOnLaterLine = last !== undefined && text.slice(container.offset, last.offset).includes("\n")
  const indent = isLastOnLaterLine ? indentAt(text, last.offset) : outer + unit
  return `${before}${eol}${indent}${added}${space.includes("\n") ? space : eol + outer}${text.slice(close)}`
}

/** Gives each member of a one-line list or object a line of its own. */
const spread = (text: string, container: Node, { eol, unit }: Layout.Style): string => {
  const newLine = eol + indentAt(text, container.offset)
  const close = JsonTree.endOf(container) - 1
  const starts = [container.offset, ...(container.children ?? []).map(({ offset }) => offset)]
  const rows = starts.map((start, index) => text.slice(start, starts[index + 1] ?? close).trimEnd())
  return JsonTree.replace(text, container, rows.join(newLine + unit) + newLine + text[close])
}

/** The outermost list or object around a node that stands on one line. */
const oneLineHolder = (text: string, { parent }: Node): Node | undefined => {
  const holder = parent?.type === "property" ? parent.parent : parent
  return holder && isOnOneLine(text, holder) ? (oneLineHolder(text, holder) ?? holder) : undefined
}

/**
 * Writes a value over the node at a path. The one-line lists and objects around it are spread, from the outside in,
 * until it fits its line. With `spreadsAll` they are spread in any case.
 */
const overwrite = (
  text: string,
  path: JsonTree.JsonPath,
  value: unknown,
  style: Layout.Style,
  spreadsAll: boolean,
): string => {
  const node = JsonTree.find(text, path)
  if (node === undefined) return text
  const before = lineBefore(text, node.offset)
  const after = /^.*/.exec(text.slice(JsonTree.endOf(node)))?.[0] ?? ""
  const indent = indentAt(text, node.offset)
  const printed = Layout.print(value, style, indent, before.length - indent.length + Number(after.startsWith(",")))
  const fits = !printed.includes("\n") && Layout.widthOf(before + printed + after) <= style.width
  const holder = fits && !spreadsAll ? undefined : oneLineHolder(text, node)
  return holder === undefined
    ? JsonTree.replace(text, node, printed)
    : overwrite(spread(text, holder, style), path, value, style, spreadsAll)
}

const wrongKind = (path: JsonTree.JsonPath, expected: string): Edited =>
  Result.fail(`/${path.join("/")} is not ${expected}, so nothing can be added to it`)

/** Sets the value at a path, and creates the objects that lead to it. */
export const setTo =
  (path: JsonTree.JsonPath, value: unknown, usual: Layout.Style = Layout.PRETTIER): TextEdit =>
  (text) => {
    const style = Layout.styleOf(text, usual)
    const root = JsonTree.parseSection(text, path[0])
    if (JsonTree.nodeAt(root, path) !== undefined) return Result.succeed(overwrite(text, path, value, style, false))
    const above = path.slice(0, -1)
    const name = String(path.at(-1))
    const parent = JsonTree.nodeAt(root, above)
    if (parent === undefined || parent.type === "null") return setTo(above, { [name]: value }, usual)(text)
    if (parent.type !== "object") return wrongKind(above, "an object")
    const withMember = addMember(text, parent, `${JSON.stringify(name)}: ${PLACEHOLDER}`, style)
    return Result.succeed(overwrite(withMember, [...above, name], value, style, true))
  }

/** Adds a last item to the list at a path, and creates the list if there is none. */
export const appendTo =
  (path: JsonTree.JsonPath, value: unknown, usual: Layout.Style = Layout.PRETTIER): TextEdit =>
  (text) => {
    const list = JsonTree.find(text, path)
    if (list === undefined || list.type === "null") return setTo(path, [value], usual)(text)
    if (list.type !== "array") return wrongKind(path, "a list")
    const style = Layout.styleOf(text, usual)
    const withItem = addMember(text, list, PLACEHOLDER, style)
    return Result.succeed(overwrite(withItem, [...path, list.children?.length ?? 0], value, style, false))
  }

export const inTurn = (text: string, edits: ReadonlyArray<TextEdit>): Edited =>
  edits.reduce<Edited>((sofar, edit) => Result.flatMap(sofar, edit), Result.succeed(text))

/**
 * Sets a member of the root. Any part of it whose value does not change keeps its bytes. With `isAfresh`, the whole
 * member is laid out anew if any part changes.
 */
export const update =
  (name: string, value: unknown, style: Layout.Style, isAfresh = false): TextEdit =>
  (text) => {
    const old = JsonTree.find(text, [name])
    if (old === undefined) return setTo([name], value, style)(text)
    if (Layout.holds(old, value)) return Result.succeed(text)
    return Result.succeed(JsonTree.replace(text, old, Layout.printOver(text, isAfresh ? undefined : old, value, style)))
  }
