/** Edits a JSON config, which may have comments and trailing commas, in the layout that formatters leave alone. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { createScanner, type Node, visit } from "jsonc-parser"
import * as JsonEdit from "../artifact/JsonEdit.ts"
import * as JsonText from "../artifact/JsonText.ts"
import * as Text from "../Text.ts"
import type { Format } from "./Format.ts"
import { apply, eolOf, type Splice } from "./Splice.ts"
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

/** Opens an empty document out, so that what is added to it gets lines of its own. */
const withRoom = (text: string): string => {
  const eol = eolOf(text)
  return Text.isBlank(text) ? `{${eol}}${eol}` : text.replace(/^(\s*\{)[ \t]*(?=\})/, `$1${eol}`)
}

const edit = (original: string, change: Edit): string => {
  const text = withRoom(original)
  const root = Result.getOrThrow(JsonText.toTree(text))
  if (change.op === "remove") return remove(text, root, change.path).replace(/^(\s*\{)\s+(?=\})/, "$1")
  const startsList = Predicate.isString(change.value) && !JsonEdit.nodeAt(root, change.path)?.children?.length
  return Result.getOrThrow(
    change.op === "set" || startsList
      ? JsonEdit.set(text, change.path, print(change.op === "set" ? change.value : [change.value]))
      : JsonEdit.append(text, change.path, change.value),
  )
}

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
