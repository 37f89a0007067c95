/**
 * Finds keys that an artifact gives twice, as a careless merge leaves them. Parsing JSON keeps only the last of the
 * two, so this reads the text.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type { Node } from "jsonc-parser"
import * as JsonText from "../json/JsonText.ts"
import * as JsonTree from "../json/JsonTree.ts"
import { error, type Problem } from "../json/Problem.ts"
import * as MultiMap from "../MultiMap.ts"
import { NAMES_IN_MANUAL, SWITCHES } from "../rules/Recorded.ts"

/** Whether this is a list directly under `manual`, whose repeats `wholeManual` joins. */
const isJoined = ([top, section, deeper]: Problem["at"]): boolean =>
  top === "manual" && deeper === undefined && !SWITCHES.includes(String(section))

const repeatsUnder = (node: Node, at: Problem["at"]): ReadonlyArray<Problem> => {
  if (node.type === "array") return (node.children ?? []).flatMap((item, index) => repeatsUnder(item, [...at, index]))
  const seen = new Set<string>()
  return JsonTree.membersOf(node).flatMap(([name, value]) => {
    const here = [...at, name]
    const loss = isJoined(here) ? "other readers take only this one" : "only this one counts"
    const own = seen.has(name) ? [error(here, `is given twice, and ${loss}`, "Merge the two.")] : []
    seen.add(name)
    return value.type === "string" || (at.length > 0 && at[0] !== "manual")
      ? own
      : [...own, ...repeatsUnder(value, here)]
  })
}

/** Reports repeated keys anywhere in `manual`, but only at the top of the other sections, which can be huge. */
export const problemsIn = (text: string): ReadonlyArray<Problem> =>
  repeatsUnder(JsonTree.parseSection(text, "manual"), [])

const SECTION_NAME = new RegExp(String.raw`"(?:manual|${NAMES_IN_MANUAL.join("|")})"(?=\s*:)`, "g")

/**
 * Returns `manual` with the lists of each repeated section joined, so that no rule is lost. `parsed` is `manual` as
 * parsed.
 */
export const wholeManual = (text: string, parsed: unknown): unknown => {
  const names = text.match(SECTION_NAME) ?? []
  if (new Set(names).size === names.length || !Predicate.isObject(parsed)) return parsed
  const sections = JsonTree.membersOf(JsonTree.parseSection(text, "manual")).flatMap(([name, value]) =>
    name === "manual" ? JsonTree.membersOf(value) : [],
  )
  return Object.fromEntries(
    Array.from(
      MultiMap.groupBy(sections, ([name]) => name),
      ([name, same]) => {
        const values = same.map(([, node]) => Result.getOrUndefined(JsonText.toValue(JsonTree.textOf(text, node))))
        return [name, values.every(Array.isArray) ? values.flat() : values.at(-1)]
      },
    ),
  )
}
