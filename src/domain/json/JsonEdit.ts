/** Edits JSON with comments by splicing, so that every byte outside the edit stays. */
import * as Result from "effect/Result"
import { type Node, stripComments } from "jsonc-parser"
import * as JsonTree from "./JsonTree.ts"

export type JsonPath = ReadonlyArray<string | number>
export type Edited = Result.Result<string, string>

/** Writes a value on lines joined by `\n` and indented by `unit`, or on one line if there is no unit. */
export type Printer = (unit: string) => string

const printed =
  (value: unknown): Printer =>
  (unit) =>
    JSON.stringify(value, null, unit)

/** Of two equal keys the last counts, as it does for every reader. */
export const nodeAt = (root: Node | undefined, path: JsonPath): Node | undefined =>
  path.reduce<Node | undefined>((node, step) => {
    if (node?.type === "array") return typeof step === "number" ? node.children?.[step] : undefined
    return node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
  }, root)

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset + 1))?.[0] ?? ""

const styleOf = (text: string): { readonly eol: string; readonly unit: string } => ({
  eol: text.includes("\r\n") ? "\r\n" : "\n",
  unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ",
})

const addMember = (text: string, container: Node, print: Printer): string => {
  const { eol, unit } = styleOf(text)
  const last = container.children?.at(-1)
  const close = container.offset + container.length - 1
  const lastEnd = last === undefined ? container.offset + 1 : last.offset + last.length
  const tail = text.slice(lastEnd, close)
  const [comments, space] = [tail.trimEnd(), tail.slice(tail.trimEnd().length)]
  const hasTrailingComma = stripComments(tail).includes(",")
  const before = text.slice(0, lastEnd) + (last === undefined || hasTrailingComma ? "" : ",") + comments
  const comma = hasTrailingComma ? "," : ""
  const isOneLine = !(last === undefined ? text.trim() : text.slice(container.offset, close)).includes("\n")
  if (isOneLine) return `${before}${last === undefined ? "" : " "}${print("")}${comma}${space}${text.slice(close)}`
  const outer = indentAt(text, container.offset)
  const indent =
    last !== undefined && text.slice(container.offset, last.offset).includes("\n")
      ? indentAt(text, last.offset)
      : outer + unit
  const member = print(unit).replaceAll("\n", eol + indent)
  return `${before}${eol}${indent}${member}${comma}${space.includes("\n") ? space : eol + outer}${text.slice(close)}`
}

const wrongKind = (path: JsonPath, expected: string): Edited =>
  Result.fail(`/${path.join("/")} is not ${expected}, so nothing can be added to it`)

/** Creates the objects that lead to it. */
export const set = (text: string, path: JsonPath, print: Printer): Edited => {
  const root = JsonTree.of(text)
  const existing = nodeAt(root, path)
  if (existing !== undefined) {
    const { eol, unit } = styleOf(text)
    const value = print(unit).replaceAll("\n", eol + indentAt(text, existing.offset))
    return Result.succeed(text.slice(0, existing.offset) + value + text.slice(existing.offset + existing.length))
  }
  const above = path.slice(0, -1)
  const parent = nodeAt(root, above)
  if (parent === undefined || parent.type === "null")
    return Result.flatMap(set(text, above, printed({})), (next) => set(next, path, print))
  if (parent.type !== "object") return wrongKind(above, "an object")
  return Result.succeed(addMember(text, parent, (unit) => `${JSON.stringify(path.at(-1))}: ${print(unit)}`))
}

/** Creates the list if there is none. */
export const append = (text: string, path: JsonPath, value: unknown): Edited => {
  const root = JsonTree.of(text)
  const list = nodeAt(root, path)
  if (list === undefined || list.type === "null") return set(text, path, printed([value]))
  return list.type === "array" ? Result.succeed(addMember(text, list, printed(value))) : wrongKind(path, "a list")
}

export type TextEdit = (text: string) => Edited

export const setTo =
  (path: JsonPath, value: unknown): TextEdit =>
  (text) =>
    set(text, path, printed(value))

export const inTurn = (text: string, edits: ReadonlyArray<TextEdit>): Edited =>
  edits.reduce<Edited>((sofar, edit) => Result.flatMap(sofar, edit), Result.succeed(text))
