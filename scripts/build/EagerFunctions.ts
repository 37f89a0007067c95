/**
 * Most of the hook's time goes on parsing. V8 skims every function once, and parses it again when it is first called,
 * unless it is a `function` in parentheses. So the functions that every edit runs are written that way. They are
 * listed by digest in eager-functions.txt (`npm run bench:profile`); a stale list costs time and nothing else.
 */
import { createHash } from "node:crypto"
import * as Path from "node:path"
import type { Plugin } from "rolldown"
import { parseAst } from "rolldown/parseAst"

export const LIST: string = Path.join(import.meta.dirname, "eager-functions.txt")

/** The parts of ESTree that matter here. */
interface Node {
  readonly type: string
  readonly start: number
  readonly end: number
  readonly name?: string
  readonly async?: boolean
  readonly id?: Node
  readonly params?: ReadonlyArray<Node>
  readonly body?: Node
}

const isNode = (value: unknown): value is Node =>
  typeof value === "object" && value !== null && "type" in value && "start" in value

const childrenOf = (node: Node): ReadonlyArray<Node> =>
  Object.values(node)
    .flat()
    .filter(isNode)
    .sort((left, right) => left.start - right.start)

/** An arrow that borrows these from around it would change its meaning as a `function`. */
const borrows = (node: Node): boolean =>
  ["ThisExpression", "Super", "MetaProperty"].includes(node.type) ||
  node.name === "arguments" ||
  (!node.type.startsWith("Function") && childrenOf(node).some(borrows))

/** Blind to the numbers that the bundler adds to clashing names, so that an edit elsewhere does not change it. */
export const digest = (source: string): string =>
  createHash("sha1")
    .update(source.replace(/\$\d+|\s+/g, ""))
    .digest("base64url")
    .slice(0, 7)

const rewrite = (code: string, eager: ReadonlySet<string>): string => {
  const hoisted: Array<string> = []

  const withChildren = (node: Node): string => {
    let [text, at] = ["", node.start]
    for (const child of childrenOf(node)) {
      // A shorthand property lists one identifier twice.
      if (child.start < at) continue
      text += code.slice(at, child.start) + print(child, node)
      at = child.end
    }
    return text + code.slice(at, node.end)
  }

  const print = (node: Node, parent: Node): string => {
    const { type, params = [], body } = node
    if (!type.includes("Function") || body === undefined || !eager.has(digest(code.slice(node.start, node.end))))
      return withChildren(node)
    if (type === "ArrowFunctionExpression" && !node.async && !borrows(node)) {
      const block = body.type === "BlockStatement" ? print(body, node) : `{return (${print(body, node)})}`
      return `(function(${params.map((each) => print(each, node)).join()})${block})`
    }
    if (type === "FunctionExpression" && code.startsWith("function", node.start)) return `(${withChildren(node)})`
    if (type !== "FunctionDeclaration" || parent.type !== "Program") return withChildren(node)
    hoisted.push(`var ${node.id?.name} = (${withChildren(node)});\n`)
    return ""
  }

  const program: unknown = parseAst(code)
  const rest = isNode(program) ? withChildren(program) : code
  return `"use strict";\n${hoisted.join("")}${rest}`
}

export const eagerFunctions = (digests: ReadonlyArray<string>): Plugin => ({
  name: "eager-functions",
  renderChunk: (code) => rewrite(code, new Set(digests)),
})
