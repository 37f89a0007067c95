/**
 * The syntax tree of valid JSON with comments, in jsonc-parser's shape. A node finds its children only when asked, since
 * a whole tree takes 40 times the memory of its text and an edit needs just one path through it.
 */
import type { Node, NodeType } from "jsonc-parser"
import * as JsonScan from "./JsonScan.ts"

const TYPES: Readonly<Record<string, NodeType>> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
}

/** A smaller list or object is scanned again each time, so that a walk over a large file keeps little of it. */
const LEAST_KEPT_CHARACTERS = 4096

class LazyNode implements Node {
  readonly type: NodeType
  readonly offset: number
  readonly parent: Node | undefined
  readonly #text: string
  #end: number | undefined
  #kept: Array<Node> | undefined

  constructor(text: string, offset: number, parent?: Node, isProperty = false) {
    this.type = isProperty ? "property" : (TYPES[text.charAt(offset)] ?? "number")
    this.offset = offset
    this.parent = parent
    this.#text = text
  }

  /** For a property, where the value after its name starts. */
  get #valueStart(): number {
    if (this.type !== "property") return this.offset
    return JsonScan.nextToken(this.#text, JsonScan.endOfValue(this.#text, this.offset))
  }

  get length(): number {
    this.#end ??= JsonScan.endOfValue(this.#text, this.#valueStart)
    return this.#end - this.offset
  }

  get #isScalar(): boolean {
    return this.type !== "object" && this.type !== "array" && this.type !== "property"
  }

  get value(): unknown {
    return this.#isScalar ? JSON.parse(this.#text.slice(this.offset, this.offset + this.length)) : undefined
  }

  get children(): Array<Node> | undefined {
    if (this.#kept !== undefined || this.#isScalar) return this.#kept
    const text = this.#text
    const children: Array<Node> = []
    if (this.type === "property") {
      const value = new LazyNode(text, this.#valueStart, this)
      value.#end = this.#end
      children.push(new LazyNode(text, this.offset, this), value)
    } else {
      let at = JsonScan.nextToken(text, this.offset + 1)
      while (at < text.length && text[at] !== "]" && text[at] !== "}") {
        const child = new LazyNode(text, at, this, this.type === "object")
        children.push(child)
        at = JsonScan.nextToken(text, at + child.length)
      }
      this.#end = at + 1
    }
    if (this.length >= LEAST_KEPT_CHARACTERS) this.#kept = children
    return children
  }
}

/** For text that `JsonText.toValue` accepts. */
export const of = (text: string): Node => new LazyNode(text, JsonScan.nextToken(text, 0))

export const membersOf = (node: Node | undefined): ReadonlyArray<readonly [name: string, value: Node]> =>
  node?.type !== "object"
    ? []
    : (node.children ?? []).flatMap(({ children: [name, value] = [] }) =>
        name && value ? [[String(name.value), value]] : [],
      )

export const textOf = (text: string, { offset, length }: Node): string => text.slice(offset, offset + length)
