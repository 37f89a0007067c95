/** One-way rules that file names alone show: a file, folder or glob that needs another, always or only when new. */
import * as MultiMap from "../MultiMap.ts"
import { describe } from "../mining/FileKind.ts"
import type { Patterns } from "./Patterns.ts"
import {
  type Counts,
  isNearCertain,
  isRecent,
  isTestFile,
  MOST_OCCASIONS,
  mostly,
  type Suggestion,
  shareOf,
  type Work,
} from "./Suggestion.ts"

/** A folder or glob that more of the other commits touch than this is met by chance. */
const MOST_USUAL_SHARE = 0.35

interface Rule extends Counts {
  readonly kind: "needs" | "if-new"
  readonly what: string
  readonly needs: string
  /** How often it was due in the whole history. */
  readonly reach: number
}

/** A rule that is due three times as often is worth as much as one that fails a tenth less. */
const weightOf = (rule: Rule): number => rule.reach * shareOf(rule) ** 10

const folderOf = (pattern: string): string => pattern.slice(0, pattern.lastIndexOf("/") + 1)

/** `works` are newest first. Of rules that say much the same, only the most telling is given. */
export const find = (
  works: ReadonlyArray<Work>,
  tree: ReadonlySet<string>,
  { matching, membersOf, isWithin }: Patterns,
): ReadonlyArray<Suggestion> => {
  const touched = new Map(works.map((work) => [work, matching(work.paths)]))
  const touches = (pattern: string) => (work: Work) => touched.get(work)?.has(pattern) === true
  const sizeOf = (pattern: string): number => membersOf(pattern).length
  const areTests = (pattern: string): boolean => mostly(membersOf(pattern), isTestFile)
  const areDocs = (pattern: string): boolean => mostly(membersOf(pattern), (path) => describe(path).kind === "doc")
  const recent = works.filter(isRecent)

  /** Whether a team could mean it. Tests and docs follow the code, say, and yet may well be changed alone. */
  const makesSense = ({ kind, what, needs, kept }: Rule): boolean => {
    if (tree.has(needs)) return kind === "if-new" || !(areTests(what) || isWithin(needs, what))
    if (areTests(what) || areDocs(what) || isWithin(what, needs) || isWithin(needs, what)) return false
    const others = recent.filter((work) => !touches(what)(work))
    if (others.filter(touches(needs)).length > MOST_USUAL_SHARE * others.length) return false
    if (mostly(kept, ({ added }) => matching(added).has(needs))) return true
    return !what.startsWith(folderOf(needs)) && !(tree.has(what) && areTests(needs))
  }

  const rulesOf = (kind: Rule["kind"], patternsIn: (work: Work) => Iterable<string>): ReadonlyArray<Rule> => {
    const occasionsOf = new Map<string, Array<Work>>()
    for (const work of works) for (const pattern of patternsIn(work)) MultiMap.add(occasionsOf, pattern, work)
    return [...occasionsOf].flatMap(([what, all]) => {
      const occasions = all.slice(0, MOST_OCCASIONS)
      const [newest] = occasions
      if (newest === undefined || !isNearCertain(occasions, occasions)) return []
      const holding = [...(touched.get(newest) ?? [])]
        .map((needs) => ({
          kind,
          what,
          needs,
          kept: occasions.filter(touches(needs)),
          outOf: occasions.length,
          reach: all.length,
        }))
        .filter((rule) => isNearCertain(rule.kept, occasions) && makesSense(rule))
      // Of partners that hold one another, the narrowest says most.
      return holding.filter(
        (rule) => !holding.some(({ needs }) => sizeOf(needs) < sizeOf(rule.needs) && isWithin(needs, rule.needs)),
      )
    })
  }

  const always = rulesOf("needs", (work) => touched.get(work) ?? [])
  const whenNew = rulesOf("if-new", ({ added }) => [...matching(added)].filter((pattern) => !tree.has(pattern)))
  const tellingFirst = (left: Rule, right: Rule): number =>
    weightOf(right) - weightOf(left) ||
    sizeOf(left.what) - sizeOf(right.what) ||
    sizeOf(left.needs) - sizeOf(right.needs)
  const overlap = (one: string, other: string): boolean => isWithin(one, other) || isWithin(other, one)
  const chosen: Array<Rule> = []
  for (const rule of [...always.toSorted(tellingFirst), ...whenNew.toSorted(tellingFirst)]) {
    const repeats = ({ kind, what, needs }: Rule): boolean =>
      overlap(needs, rule.needs) && (kind === rule.kind ? overlap : isWithin)(rule.what, what)
    if (!chosen.some(repeats)) chosen.push(rule)
  }
  return chosen.map(({ reach: _, ...rule }) => rule)
}
