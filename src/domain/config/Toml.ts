/** Works out the smallest splice for one edit of the data, in whichever of TOML's styles the document uses there. */
import { type AST, parseTOML } from "toml-eslint-parser"
import type { ConfigFormat } from "./ConfigFormat.ts"
import { apply, eolOf, type Splice, startOfLine } from "./Splice.ts"
import { parse, printValue } from "./TomlText.ts"
import { type DataEdit, type DataPath, isTable, printKey } from "./Values.ts"

type Inline = AST.TOMLArray | AST.TOMLInlineTable

/** A header, a key with its value, or an element of a list, with the path of the data that it defines. */
interface TomlItem {
  readonly path: DataPath
  readonly node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode
  /** The inline table or list that holds it. An item that is in neither has a line of its own. */
  readonly within?: Inline
  /** The path of the `[header]` above it. */
  readonly under?: DataPath
}

const keyOf = ({ key }: AST.TOMLKeyValue): DataPath =>
  key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value))

const contentOf = ({ node }: TomlItem): AST.TOMLTable | AST.TOMLContentNode =>
  node.type === "TOMLKeyValue" ? node.value : node

/** The item, followed by every item inside it. */
const expand = (item: TomlItem): ReadonlyArray<TomlItem> => {
  const { path } = item
  const content = contentOf(item)
  const members: ReadonlyArray<TomlItem> =
    content.type === "TOMLTable"
      ? content.body.map((node) => ({ path: [...path, ...keyOf(node)], node, under: path }))
      : content.type === "TOMLInlineTable"
        ? content.body.map((node) => ({ path: [...path, ...keyOf(node)], node, within: content }))
        : content.type === "TOMLArray"
          ? content.elements.map((node, index) => ({ path: [...path, index], node, within: content }))
          : []
  return [item, ...members.flatMap(expand)]
}

const startsWith = (path: DataPath, prefix: DataPath): boolean => prefix.every((step, index) => step === path[index])
const isAt =
  (path: DataPath) =>
  (item: TomlItem): boolean =>
    item.path.length === path.length && startsWith(item.path, path)
const membersOf = (inline: Inline): ReadonlyArray<AST.TOMLNode> =>
  inline.type === "TOMLArray" ? inline.elements : inline.body

const endOfLine = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$/)

const addInline = (inline: Inline, member: string): Splice => {
  const end = membersOf(inline).at(-1)?.range[1]
  return end === undefined ? [inline.range[0] + 1, inline.range[0] + 1, member] : [end, end, `, ${member}`]
}

const addLineAfter = (text: string, offset: number, line: string): Splice => {
  const end = endOfLine(text, offset)
  return [end, end, eolOf(text) + line]
}

/** Adds lines at the end, after a blank one. The file ends in a line break only if it did before. */
const addBlock = (text: string, lines: ReadonlyArray<string>): Splice => {
  const eol = eolOf(text)
  const block = lines.join(eol)
  return [
    text.length,
    text.length,
    text === "" ? block + eol : text.endsWith("\n") ? eol + block + eol : eol + eol + block,
  ]
}

/** Writes a table as a `[[path]]` block, with a nested block for each list of tables in it. */
const arrayTableLines = (path: DataPath, table: Readonly<Record<string, unknown>>): ReadonlyArray<string> => {
  const isNested = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isTable)
  const entries = Object.entries(table)
  return [
    `[[${printKey(path)}]]`,
    ...entries.flatMap(([name, value]) => (isNested(value) ? [] : `${printKey([name])} = ${printValue(value)}`)),
    ...entries.flatMap(([name, value]) =>
      isNested(value)
        ? [value]
            .flat()
            .filter(isTable)
            .flatMap((each) => arrayTableLines([...path, name], each))
        : [],
    ),
  ]
}

/** The deepest inline table on the way to a path, and the length of that table's own path. */
const innermostInline = (
  items: ReadonlyArray<TomlItem>,
  path: DataPath,
): { readonly inline: Inline; readonly depth: number } | undefined =>
  items
    .flatMap((item) => {
      const inline = contentOf(item)
      return inline.type === "TOMLInlineTable" && startsWith(path, item.path)
        ? [{ inline, depth: item.path.length }]
        : []
    })
    .at(-1)

/** Replaces the value if it exists. Otherwise adds it as near as possible to the keys of the same table. */
const toSet = (text: string, items: ReadonlyArray<TomlItem>, path: DataPath, value: unknown): Splice => {
  const existing = items.find(isAt(path))
  if (existing !== undefined) return [...contentOf(existing).range, printValue(value)]
  const pair = (depth: number): string => `${printKey(path.slice(depth))} = ${printValue(value)}`
  const holder = innermostInline(items, path)
  if (holder !== undefined) return addInline(holder.inline, pair(holder.depth))

  const parent = path.slice(0, -1)
  const sibling = items.findLast(
    (item) =>
      item.under !== undefined &&
      item.under.length <= parent.length &&
      item.path.length > parent.length &&
      startsWith(item.path, parent),
  )
  if (sibling !== undefined) return addLineAfter(text, sibling.node.range[1], pair(sibling.under?.length ?? 0))
  const header = items.find(isAt(parent))
  if (header !== undefined) return addLineAfter(text, header.node.range[1], pair(parent.length))
  if (parent.length > 0) return addBlock(text, [`[${printKey(parent)}]`, pair(parent.length)])
  // A top-level key must precede every header. An opening comment, such as #:schema, stays first.
  const start = /^(#:.*\r?\n|(#.*\r?\n)+\r?\n)?/.exec(text)?.[0].length ?? 0
  return [start, start, pair(0) + eolOf(text)]
}

const toAppend = (text: string, items: ReadonlyArray<TomlItem>, path: DataPath, value: unknown): Splice => {
  const existing = items.find(isAt(path))
  const list = existing && contentOf(existing)
  if (list?.type === "TOMLArray") return addInline(list, printValue(value))
  return isTable(value) && innermostInline(items, path) === undefined
    ? addBlock(text, arrayTableLines(path, value))
    : toSet(text, items, path, [value])
}

const removeInline = (text: string, inline: Inline, { range: [start, end] }: AST.TOMLNode): Splice => {
  const comma = /^[ \t]*,[ \t]*/.exec(text.slice(end))?.[0]
  const members = membersOf(inline)
  const previousEnd = members.findLast(({ range }) => range[1] <= start)?.range[1]
  const isLast = members.at(-1)?.range[1] === end
  const canTakeCommaBefore = previousEnd !== undefined && !text.slice(previousEnd, start).includes("#")
  if (canTakeCommaBefore && (isLast || comma === undefined)) return [previousEnd, end, ""]
  return [start, end + (comma ?? /^\s*,/.exec(text.slice(end))?.[0] ?? "").length, ""]
}

/**
 * Removes a line and the line break before it. `withBlankLine` also removes a blank line above, which `addBlock` puts
 * before a header.
 */
const removeLine = (text: string, start: number, end: number, withBlankLine: boolean): Splice => {
  const lineStart = startOfLine(text, start)
  const lineEnd = endOfLine(text, end)
  if (lineStart === 0) return [0, lineEnd + (/^(\r?\n)?/.exec(text.slice(lineEnd))?.[0].length ?? 0), ""]
  const breaks =
    (withBlankLine ? /(\r?\n){1,2}$/ : /\r?\n$/).exec(text.slice(Math.max(0, lineStart - 4), lineStart))?.[0] ?? ""
  return [lineStart - breaks.length, lineEnd, ""]
}

const treeOf = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: "1.1" })

const itemsIn = (text: string): ReadonlyArray<TomlItem> =>
  treeOf(text).body[0].body.flatMap((node) =>
    expand(node.type === "TOMLTable" ? { path: node.resolvedKey, node } : { path: keyOf(node), node, under: [] }),
  )

/**
 * Removes everything under a path. It goes one item at a time, from the last, so that other lines between them stay.
 */
const remove = (text: string, path: DataPath): string => {
  const unwanted = itemsIn(text).filter((item) => startsWith(item.path, path))
  const outermost = unwanted.filter(({ within }) => !unwanted.some((other) => contentOf(other) === within))
  const { node, within } = outermost.at(-1) ?? {}
  if (node === undefined) return text
  const splice = within ? removeInline(text, within, node) : removeLine(text, ...node.range, node.type === "TOMLTable")
  return outermost.length === 1 ? apply(text, [splice]) : remove(apply(text, [splice]), path)
}

export const format: ConfigFormat = {
  parse,
  edit: (text: string, edit: DataEdit) =>
    edit.op === "remove"
      ? remove(text, edit.path)
      : apply(text, [(edit.op === "set" ? toSet : toAppend)(text, itemsIn(text), edit.path, edit.value)]),
  commentsIn: (text) => treeOf(text).comments.map(({ value }) => `#${value}`),
  printPair: (key, value) => `${printKey([key])} = ${printValue(value)}`,
}
