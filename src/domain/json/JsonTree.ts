/** jsonc-parser's syntax tree, for text that `JsonText.toValue` accepts. */
import { type Node, parseTree } from "jsonc-parser"
import * as JsonScan from "./JsonScan.ts"

export type JsonPath = ReadonlyArray<string | number>

const NO_VALUE: Node = { type: "null", offset: 0, length: 0 }

export const parse = (text: string): Node =>
  parseTree(JsonScan.forParser(text), [], { allowTrailingComma: true }) ?? NO_VALUE

/** An object's members in the order of the text, repeated names included. Any other node has none. */
export const membersOf = (node: Node | undefined): ReadonlyArray<readonly [name: string, value: Node]> =>
  node?.type !== "object"
    ? []
    : (node.children ?? []).flatMap(({ children: [name, value] = [] }) =>
        name && value ? [[String(name.value), value]] : [],
      )

export const endOf = ({ offset, length }: Node): number => offset + length

export const textOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node))

export const replace = (text: string, node: Node, replacement: string): string =>
  text.slice(0, node.offset) + replacement + text.slice(endOf(node))

/** Parses the text with these ranges left out. Each node still has its offset and length in the whole text. */
const parseWithout = (text: string, ranges: ReadonlyArray<JsonScan.TextRange>): Node => {
  const pieces = ranges.map(({ start }, index) => text.slice(ranges[index - 1]?.end, start))
  const shortened = pieces.join("") + text.slice(ranges.at(-1)?.end)
  let passed = 0
  let leftOut = 0
  // The walk below asks for offsets in rising order, so each range is counted once.
  const inWholeText = (offset: number): number => {
    for (let next = ranges[passed]; next !== undefined && next.start <= offset + leftOut; next = ranges[++passed])
      leftOut += next.end - next.start
    return offset + leftOut
  }
  const relocate = (node: Node, parent: Node | undefined): Node => {
    const moved = { ...node, parent, offset: inWholeText(node.offset) }
    moved.children = node.children?.map((child) => relocate(child, moved))
    moved.length = inWholeText(endOf(node) - 1) + 1 - moved.offset
    return moved
  }
  return relocate(parse(shortened), undefined)
}

/** The depth of the lists and objects that are members of a section, such as `generated.fileIndex`. */
const BELOW_SECTIONS = 3

/**
 * The tree with full detail only under the root's member `section`. In the other sections, each member that is a list
 * or an object has its true place but no children. A whole tree takes many times the memory of its text, and an
 * artifact's mined section can be large.
 */
export const parseSection = (text: string, section: string | number | undefined): Node => {
  const contents = JsonScan.contentsAt(text, BELOW_SECTIONS)
  const kept = membersOf(parseWithout(text, contents)).flatMap(([name, node]) => (name === section ? node : []))
  const skipped = contents.filter(({ start }) => !kept.some((node) => node.offset < start && start < endOf(node)))
  return parseWithout(text, skipped)
}

/** The node at a path below `root`. Of two equal keys the last counts, as it does for every reader of JSON. */
export const nodeAt = (root: Node | undefined, path: JsonPath): Node | undefined =>
  path.reduce<Node | undefined>((node, step) => {
    if (node?.type === "array") return typeof step === "number" ? node.children?.[step] : undefined
    return node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
  }, root)

/** The node at a path in a text. */
export const find = (text: string, path: JsonPath): Node | undefined => nodeAt(parseSection(text, path[0]), path)
