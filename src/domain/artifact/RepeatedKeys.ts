/** JSON keeps only the last of two equal keys, as a careless merge leaves them, so the text alone shows the loss. */
import * as Result from "effect/Result"
import type { Node } from "jsonc-parser"
import * as JsonText from "./JsonText.ts"
import { error, type Problem } from "./Problem.ts"

export const under = (node: Node, at: Problem["at"] = []): ReadonlyArray<Problem> => {
  if (node.type === "array") return (node.children ?? []).flatMap((item, index) => under(item, [...at, index]))
  const seen = new Set<string>()
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) => {
    const name = String(key?.value)
    const own = seen.has(name)
      ? [error([...at, name], "is given twice, and only this one counts", "Merge the two.")]
      : []
    seen.add(name)
    return value === undefined ? own : [...own, ...under(value, [...at, name])]
  })
}

export const within = (text: string): ReadonlyArray<Problem> =>
  Result.match(JsonText.toTree(text), { onSuccess: (tree) => under(tree), onFailure: () => [] })
