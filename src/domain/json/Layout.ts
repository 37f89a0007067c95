/**
 * Writes JSON as Prettier and Biome would leave it, and over existing JSON keeps the bytes of whatever has the same
 * value. So a formatter has nothing to change after us, and we have nothing to change after a formatter.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type { Node } from "jsonc-parser"
import * as JsonEdit from "./JsonEdit.ts"
import * as JsonTree from "./JsonTree.ts"

export interface Style {
  /** One level of indentation. */
  readonly unit: string
  readonly width: number
  readonly eol: string
}

export const PRETTIER: Style = { unit: "  ", width: 80, eol: "\n" }

/** Both formatters count a tab, and an East Asian character, as two columns. */
const widthOf = (text: string): number => text.length + (text.match(/[\t\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0)

const isContainer = (value: unknown): boolean => Predicate.isObjectOrArray(value)

const withoutSpace = (json: string): string => json.replace(/\s+/g, "")

const fill = (items: ReadonlyArray<string>, room: number): ReadonlyArray<string> => {
  const rows: Array<string> = []
  items.forEach((item, index) => {
    const longer = `${rows.at(-1)}, ${item}`
    if (index > 0 && longer.length + (index < items.length - 1 ? 1 : 0) <= room) rows[rows.length - 1] = longer
    else rows.push(item)
  })
  return rows
}

const membersOf = (node: Node): ReadonlyMap<string, Node | undefined> =>
  new Map(node.children?.map(({ children = [] }) => [children[0]?.value, children[1]]))

const definedIn = (value: object): ReadonlyArray<readonly [string, unknown]> =>
  Object.entries(value).filter(([, member]) => member !== undefined)

const holds = (node: Node | undefined, value: unknown): boolean => {
  if (Array.isArray(value)) {
    const items = node?.type === "array" ? node.children : undefined
    return items?.length === value.length && value.every((item, index) => holds(items[index], item))
  }
  if (!Predicate.isObject(value)) return node !== undefined && node.children === undefined && node.value === value
  if (node?.type !== "object") return false
  const [old, members] = [membersOf(node), definedIn(value)]
  return node.children?.length === members.length && members.every(([name, member]) => holds(old.get(name), member))
}

/** `taken` is the width of what shares the value's line. Objects are always spread out, which fits every width. */
const printer = (text: string, { unit, width, eol }: Style) => {
  const textOf = ({ offset, length }: Node): string => text.slice(offset, offset + length)
  const render = (value: unknown, old: Node | undefined, indent: string, taken: number): string => {
    if (old !== undefined && holds(old, value)) return textOf(old)
    const inner = indent + unit
    const spread = (open: string, rows: ReadonlyArray<string>, close: string): string =>
      rows.length === 0 ? open + close : `${open}${eol}${inner}${rows.join(`,${eol}${inner}`)}${eol}${indent}${close}`
    const after = (index: number, { length }: ReadonlyArray<unknown>): number => (index < length - 1 ? 1 : 0)
    if (Array.isArray(value)) {
      const olds = old?.type === "array" ? (old.children ?? []) : []
      // An item that has only moved is known by its text.
      const moved = new Map(value.some(isContainer) ? olds.map((each) => [withoutSpace(textOf(each)), each]) : [])
      const items = value.map((item, index) => {
        const same = isContainer(item) ? (moved.get(withoutSpace(JSON.stringify(item))) ?? olds[index]) : undefined
        return render(item, same, inner, widthOf(inner) + after(index, value))
      })
      const flat = `[${items.join(", ")}]`
      if (!flat.includes("\n") && taken + widthOf(flat) <= width) return flat
      return spread("[", value.every(Predicate.isNumber) ? fill(items, width - widthOf(inner)) : items, "]")
    }
    if (!Predicate.isObject(value)) return JSON.stringify(value)
    const olds = old?.type === "object" ? membersOf(old) : new Map<string, Node>()
    const members = definedIn(value)
    // A formatter may have sorted the keys.
    const ordered = members.every(([name]) => olds.has(name))
      ? members.toSorted(([left], [right]) => (olds.get(left)?.offset ?? 0) - (olds.get(right)?.offset ?? 0))
      : members
    const rows = ordered.map(([name, member], index) => {
      const label = `${JSON.stringify(name)}: `
      return label + render(member, olds.get(name), inner, widthOf(inner + label) + after(index, members))
    })
    return spread("{", rows, "}")
  }
  return render
}

/** A new value for a line that starts with `indent`, and on which `taken` further columns are in use. */
export const print = (value: unknown, style: Style, indent: string, taken = 0): string =>
  printer("", style)(value, undefined, indent, widthOf(indent) + taken)

/** The style that a text is in. Its wrapped lists of numbers show its width; `usual` settles what they leave open. */
export const styleOf = (text: string, usual: Style): Style => {
  let [least, most] = [0, Number.POSITIVE_INFINITY]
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

/** Sets a member of the root. With `isAfresh`, a change to any of it lays all of it out anew. */
export const update =
  (name: string, value: unknown, style: Style, isAfresh = false): JsonEdit.TextEdit =>
  (text) => {
    const old = JsonEdit.nodeAt(JsonTree.of(text), [name])
    if (old === undefined) return JsonEdit.inTurn(text, [JsonEdit.setTo([name], {}), update(name, value, style)])
    if (holds(old, value)) return Result.succeed(text)
    const printed = printer(text, style)(value, isAfresh ? undefined : old, style.unit, 0)
    return Result.succeed(text.slice(0, old.offset) + printed + text.slice(old.offset + old.length))
  }
