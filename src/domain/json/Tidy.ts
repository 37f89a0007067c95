/** Edits to an artifact that leave it as Prettier or Biome would, so that a formatter has nothing to change after us. */
import * as Result from "effect/Result"
import { type Node, stripComments } from "jsonc-parser"
import * as JsonEdit from "./JsonEdit.ts"
import * as JsonText from "./JsonText.ts"
import * as JsonTree from "./JsonTree.ts"
import * as Layout from "./Layout.ts"

const lineOf = (text: string, { offset, length }: Node): { readonly before: string; readonly after: string } => ({
  before: text.slice(text.lastIndexOf("\n", offset) + 1, offset),
  after: /^.*/.exec(text.slice(offset + length))?.[0] ?? "",
})

/** The shortest start of the path that leads to nothing yet, or to something that stands on one line. */
const smallPart = (text: string, path: JsonEdit.JsonPath): JsonEdit.JsonPath => {
  let node: Node | undefined = JsonTree.of(text)
  for (const [index, step] of path.entries()) {
    if (node === undefined || !JsonTree.textOf(text, node).includes("\n")) return path.slice(0, index)
    node = JsonEdit.nodeAt(node, [step])
  }
  return path
}

/**
 * Makes an edit at a path, and then lays out again what is new, together with any one-line list or object that it went
 * into. A comment there, or a whole file on one line, is left as it is. With `onlyIfLong`, so is a line that still fits.
 */
export const after =
  (edit: JsonEdit.TextEdit, path: JsonEdit.JsonPath, usual: Layout.Style, onlyIfLong = false): JsonEdit.TextEdit =>
  (original) =>
    Result.flatMap(edit(original), (text) => {
      const part = smallPart(original, path)
      const node = part.length === 0 ? undefined : JsonEdit.nodeAt(JsonTree.of(text), part)
      if (node === undefined) return Result.succeed(text)
      const style = Layout.styleOf(original, usual)
      const [own, { before, after }] = [JsonTree.textOf(text, node), lineOf(text, node)]
      const fits = before.length + own.length + after.length <= style.width
      if ((onlyIfLong && fits) || stripComments(own) !== own) return Result.succeed(text)
      const label = before.trimStart()
      const indent = before.slice(0, before.length - label.length)
      return Result.map(JsonText.toValue(own), (value) => {
        const printed = Layout.print(value, style, indent, label.length + Number(after.startsWith(",")))
        return text.slice(0, node.offset) + printed + text.slice(node.offset + node.length)
      })
    })

export const set = (path: JsonEdit.JsonPath, value: unknown, usual: Layout.Style): JsonEdit.TextEdit =>
  after(JsonEdit.setTo(path, value), path, usual)

export const append =
  (path: JsonEdit.JsonPath, value: unknown, usual: Layout.Style): JsonEdit.TextEdit =>
  (text) => {
    const position = JsonEdit.nodeAt(JsonTree.of(text), path)?.children?.length ?? 0
    return after((text) => JsonEdit.append(text, path, value), [...path, position], usual)(text)
  }
