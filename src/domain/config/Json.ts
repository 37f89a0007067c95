/** Edits a JSON config, which may have comments and trailing commas, in the layout that formatters leave alone. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { createScanner, type Node, visit } from "jsonc-parser"
import * as JsonEdit from "../json/JsonEdit.ts"
import * as JsonText from "../json/JsonText.ts"
import * as JsonTree from "../json/JsonTree.ts"
import * as Text from "../Text.ts"
import type { Format } from "./Format.ts"
import { apply, eolOf, type Splice, startOfLine } from "./Splice.ts"
import { type DataPath, type Edit, isTable } from "./Values.ts"

/** Prettier and Biome put a list of plain values on one line if it fits 80 columns, key and indent included. */
const SHORT_LIST = 50

const print =
  (value: unknown): JsonEdit.Printer =>
  (unit) =>
    JSON.stringify(value, null, unit).replace(/\[\n([^[{]*?)\n\s*\]/g, (list, items: string) => {
      const line = `[${items.trim().replace(/\n\s*/g, " ")}]`
      return line.length <= SHORT_LIST ? line : list
    })

const endOf = ({ offset, length }: Node): number => offset + length

const removeCommaAfter = (text: string, node: Node): ReadonlyArray<Splice> => {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  const at = scanner.getTokenOffset()
  return text[at] === "," ? [[at, at + 1, ""]] : []
}

/** Takes a member out with its comma, and its line if it has one to itself. */
const removeMember = (text: string, container: Node, member: Node): string => {
  const previous = container.children?.findLast(({ offset }) => offset < member.offset)
  const ownComma = removeCommaAfter(text, member)
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(endOf(member), endOf(member) + 200))
  const before = text.slice(0, member.offset)
  const start = endsLine ? before.trimEnd().length : before.replace(/[ \t]{0,200}$/, "").length
  return apply(text, [
    ...ownComma,
    [start, endOf(member), ""],
    ...(ownComma.length === 0 && previous ? removeCommaAfter(text, previous) : []),
  ])
}

/** A key whose list or object would be left empty goes too. */
const remove = (text: string, root: Node, path: DataPath): string => {
  const node = JsonEdit.nodeAt(root, path)
  const member = node?.parent?.type === "property" ? node.parent : node
  const container = member?.parent
  if (member === undefined || container === undefined) return text
  return container.children?.length === 1 && container.parent?.type === "property"
    ? remove(text, root, path.slice(0, -1))
    : removeMember(text, container, member)
}

const withRoom = (text: string): string => (Text.isBlank(text) ? `{${eolOf(text)}}${eolOf(text)}` : text)

/** Gives each member of a one-line list or object a line of its own, as a formatter would once it grew. */
const spread = (text: string, container: Node | undefined): string => {
  if (container?.children === undefined || text.slice(container.offset, endOf(container)).includes("\n")) return text
  const indent = eolOf(text) + /^[ \t]*/.exec(text.slice(startOfLine(text, container.offset)))?.[0]
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const breakAt = (offset: number, space: string): Splice => [text.slice(0, offset).trimEnd().length, offset, space]
  const members = container.children.map(({ offset }) => breakAt(offset, indent + unit))
  return apply(text, [breakAt(endOf(container) - 1, indent), ...members.reverse()])
}

/** A string is added to a list where it stands, as long as the line has room. */
const WIDTH = 80

const add = (original: string, { op, path, value }: Extract<Edit, { readonly value: unknown }>): string => {
  const list = op === "append" ? JsonEdit.nodeAt(JsonTree.of(original), path) : undefined
  const startsList = op === "append" && Predicate.isString(value) && !list?.children?.length
  const listEnd = list && endOf(list) - startOfLine(original, list.offset)
  const isRoomy = Predicate.isString(value) && (startsList || (listEnd ?? 0) + value.length + 5 <= WIDTH)
  const holders = [...path.keys(), ...(op === "append" && !isRoomy ? [path.length] : [])]
  const text = holders.reduce(
    (sofar, depth) => spread(sofar, JsonEdit.nodeAt(JsonTree.of(sofar), path.slice(0, depth))),
    original,
  )
  return Result.getOrThrow(
    op === "set" || startsList
      ? JsonEdit.set(text, path, print(startsList ? [value] : value))
      : JsonEdit.append(text, path, value),
  )
}

const edit = (text: string, change: Edit): string =>
  change.op === "remove"
    ? remove(text, JsonTree.of(text), change.path).replace(/^(\s*\{)\s+(?=\})/, "$1")
    : add(withRoom(text), change)

export const format: Format = {
  parse: (text) =>
    JsonText.toValue(withRoom(text)).pipe(
      Result.mapError((detail) => `it is not valid JSON at ${detail}`),
      Result.flatMap((value) => (isTable(value) ? Result.succeed(value) : Result.fail("it is not a JSON object"))),
    ),
  edit,
  commentsIn: (text) => {
    const comments: Array<string> = []
    visit(text, { onComment: (offset, length) => void comments.push(text.slice(offset, offset + length)) })
    return comments
  },
  printPair: (key, value) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
}
