/**
 * Writes JSON as Prettier and Biome would. When it writes over existing JSON, every unchanged value keeps its bytes. So
 * a formatter has nothing to change after us, and we have nothing to change after a formatter.
 */
import * as Predicate from "effect/Predicate"
import type { Node } from "jsonc-parser"
import * as JsonTree from "./JsonTree.ts"

export interface Style {
  /** One level of indentation. */
  readonly unit: string
  readonly width: number
  readonly eol: string
}

export const PRETTIER: Style = { unit: "  ", width: 80, eol: "\n" }

/** Both formatters count a tab, and an East Asian character, as two columns. */
export const widthOf = (text: string): number =>
  text.length + (text.match(/[\t\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0)

const isContainer = (value: unknown): boolean => Predicate.isObjectOrArray(value)

const withoutSpace = (json: string): string => json.replace(/\s+/g, "")

/** Joins the items into rows that are each as long as `room` allows, as both formatters do with a list of numbers. */
const fill = (items: ReadonlyArray<string>, room: number): ReadonlyArray<string> => {
  const rows: Array<string> = []
  items.forEach((item, index) => {
    const longer = `${rows.at(-1)}, ${item}`
    if (index > 0 && longer.length + (index < items.length - 1 ? 1 : 0) <= room) rows[rows.length - 1] = longer
    else rows.push(item)
  })
  return rows
}

const definedIn = (value: object): ReadonlyArray<readonly [string, unknown]> =>
  Object.entries(value).filter(([, member]) => member !== undefined)

/** Whether a node stands for exactly this value. */
export const holds = (node: Node | undefined, value: unknown): boolean => {
  if (Array.isArray(value)) {
    const items = node?.type === "array" ? node.children : undefined
    return items?.length === value.length && value.every((item, index) => holds(items[index], item))
  }
  if (!Predicate.isObject(value)) return node !== undefined && node.children === undefined && node.value === value
  if (node?.type !== "object") return false
  const old = new Map(JsonTree.membersOf(node))
  const members = definedIn(value)
  return node.children?.length === members.length && members.every(([name, member]) => holds(old.get(name), member))
}

/** `old` is the node that the value replaces, and `taken` the width of whatever else is on the value's line. */
type Renderer = (value: unknown, old: Node | undefined, indent: string, taken: number) => string

/** Objects are always spread over lines, which a formatter keeps at every width. */
const renderer = (text: string, { unit, width, eol }: Style): Renderer => {
  const textOf = (node: Node): string => JsonTree.textOf(text, node)
  const render: Renderer = (value, old, indent, taken) => {
    if (old !== undefined && holds(old, value)) return textOf(old)
    const inner = indent + unit
    const spread = (open: string, rows: ReadonlyArray<string>, close: string): string =>
      rows.length === 0 ? open + close : `${open}${eol}${inner}${rows.join(`,${eol}${inner}`)}${eol}${indent}${close}`
    const commaAfter = (index: number, { length }: ReadonlyArray<unknown>): number => (index < length - 1 ? 1 : 0)
    if (Array.isArray(value)) {
      const olds = old?.type === "array" ? (old.children ?? []) : []
      // An item that has only moved is known by its text.
      const moved = new Map(value.some(isContainer) ? olds.map((each) => [withoutSpace(textOf(each)), each]) : [])
      const items = value.map((item, index) => {
        const same = isContainer(item) ? (moved.get(withoutSpace(JSON.stringify(item))) ?? olds[index]) : undefined
        return render(item, same, inner, widthOf(inner) + commaAfter(index, value))
      })
      const flat = `[${items.join(", ")}]`
      if (!flat.includes("\n") && taken + widthOf(flat) <= width) return flat
      return spread("[", value.every(Predicate.isNumber) ? fill(items, width - widthOf(inner)) : items, "]")
    }
    if (!Predicate.isObject(value)) return JSON.stringify(value)
    const olds = new Map(JsonTree.membersOf(old))
    const members = definedIn(value)
    // A formatter may have sorted the keys.
    const ordered = members.every(([name]) => olds.has(name))
      ? members.toSorted(([left], [right]) => (olds.get(left)?.offset ?? 0) - (olds.get(right)?.offset ?? 0))
      : members
    const rows = ordered.map(([name, member], index) => {
      const label = `${JSON.stringify(name)}: `
      return label + render(member, olds.get(name), inner, widthOf(inner + label) + commaAfter(index, members))
    })
    return spread("{", rows, "}")
  }
  return render
}

/** A new value for a line that starts with `indent`, and on which `taken` further columns are in use. */
export const print = (value: unknown, style: Style, indent: string, taken = 0): string =>
  renderer("", style)(value, undefined, indent, widthOf(indent) + taken)

/** A new value for the root's member `old` in this text. Each part that is the same keeps its bytes. */
export const printOver = (text: string, old: Node | undefined, value: unknown, style: Style): string =>
  renderer(text, style)(value, old, style.unit, 0)

/**
 * Infers a text's style. Its line width can be told only from where its lists of numbers wrap. `usual` fills in
 * whatever the text does not show.
 */
export const styleOf = (text: string, usual: Style): Style => {
  let least = 0
  let most = Number.POSITIVE_INFINITY
  for (const [, row = "", next = ""] of text.matchAll(/^([ \t]+(?:\d+, )*\d+,)\r?\n(?=[ \t]+(\d+,?))/gm)) {
    if (row.includes(", ")) least = Math.max(least, widthOf(row))
    most = Math.min(most, widthOf(row) + next.length)
  }
  return {
    unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? usual.unit,
    width: Math.max(least, Math.min(usual.width, most)),
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  }
}
