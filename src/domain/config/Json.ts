/** Edits a JSON config, which may have comments and trailing commas, in the layout that formatters leave alone. */
import * as Result from "effect/Result"
import { createScanner, type Node, visit } from "jsonc-parser"
import * as JsonEdit from "../json/JsonEdit.ts"
import * as JsonText from "../json/JsonText.ts"
import * as JsonTree from "../json/JsonTree.ts"
import * as Text from "../Text.ts"
import type { ConfigFormat } from "./ConfigFormat.ts"
import { apply, eolOf, type Splice } from "./Splice.ts"
import { type DataPath, isTable } from "./Values.ts"

const removeCommaAfter = (text: string, node: Node): ReadonlyArray<Splice> => {
  const scanner = createScanner(text, true)
  scanner.setPosition(JsonTree.endOf(node))
  scanner.scan()
  const at = scanner.getTokenOffset()
  return text[at] === "," ? [[at, at + 1, ""]] : []
}

/** Removes a member with its comma, and its line too if nothing else is on it. */
const removeMember = (text: string, container: Node, member: Node): string => {
  const previous = container.children?.findLast(({ offset }) => offset < member.offset)
  const ownComma = removeCommaAfter(text, member)
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(JsonTree.endOf(member), JsonTree.endOf(member) + 200))
  const before = text.slice(0, member.offset)
  const start = endsLine ? before.trimEnd().length : before.replace(/[ \t]{0,200}$/, "").length
  return apply(text, [
    ...ownComma,
    [start, JsonTree.endOf(member), ""],
    ...(ownComma.length === 0 && previous ? removeCommaAfter(text, previous) : []),
  ])
}

/** Removes the value at a path. If that would leave a list or object empty, its key goes too. */
const remove = (text: string, root: Node, path: DataPath): string => {
  const node = JsonTree.nodeAt(root, path)
  const member = node?.parent?.type === "property" ? node.parent : node
  const container = member?.parent
  if (member === undefined || container === undefined) return text
  return container.children?.length === 1 && container.parent?.type === "property"
    ? remove(text, root, path.slice(0, -1))
    : removeMember(text, container, member)
}

const orEmptyObject = (text: string): string => (Text.isBlank(text) ? `{${eolOf(text)}}${eolOf(text)}` : text)

const edit: ConfigFormat["edit"] = (text, change, usual) => {
  if (change.op === "remove") return remove(text, JsonTree.parse(text), change.path).replace(/^(\s*\{)\s+(?=\})/, "$1")
  const write = change.op === "set" ? JsonEdit.setTo : JsonEdit.appendTo
  return Result.getOrThrow(write(change.path, change.value, usual)(orEmptyObject(text)))
}

export const format: ConfigFormat = {
  parse: (text) =>
    JsonText.toValue(orEmptyObject(text)).pipe(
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
