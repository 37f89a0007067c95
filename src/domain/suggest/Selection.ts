/** Which suggestions to offer a team, and in what order. */
import * as Key from "../Key.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Pattern from "../rules/Pattern.ts"
import type { Recorded } from "../rules/Recorded.ts"
import * as Text from "../Text.ts"
import * as Deadlock from "./Deadlock.ts"
import { isKnownLockfile } from "./Generators.ts"
import type { Patterns } from "./Patterns.ts"
import * as Repeats from "./Repeats.ts"
import { isOneWay, mostly, type SuggestedRule, surenessOf } from "./SuggestedRule.ts"

/** One rule to record: suggestions that are set off by the same change, one for each partner. */
export type Proposal = readonly [SuggestedRule, ...ReadonlyArray<SuggestedRule>]

export interface SelectionInput {
  readonly tree: ReadonlySet<string>
  readonly patterns: Patterns
  readonly recorded: Recorded | undefined
  readonly isGenerated: (path: string) => boolean
}

/** Rejects a rule whose counts and overlap are both middling, though each passed its own limit. */
const LEAST_SURENESS = 0.55

/** Whether the team has already recorded a rule for these files, with any condition, or has dismissed the pair. */
const isSettled = ({ recorded, patterns: { membersOf } }: SelectionInput, suggestion: SuggestedRule): boolean => {
  if (recorded === undefined) return false
  const subjects = membersOf(suggestion.what).filter(Key.isKey)
  if (!isOneWay(suggestion)) return subjects.some((key) => recorded.generated(key) !== undefined)
  const { needs } = suggestion
  if (Key.isKey(needs) && subjects.some((key) => recorded.isDismissed(key, needs))) return true
  return mostly(subjects, (key) =>
    [
      ...recorded.needs(key).flatMap(({ partners }) => partners),
      ...recorded.groups(key).flatMap(({ files }) => files),
    ].some((partner) => partner !== key && membersOf(needs).some(Pattern.matcher(partner))),
  )
}

/** A rule is worth more the more surely it holds and the more often it is due. Few people edit a lockfile by hand. */
const worthOf = (suggestion: SuggestedRule): number => {
  const due = Math.log2(2 + suggestion.occasions.filter(({ isRecent }) => isRecent).length)
  if (!isOneWay(suggestion)) return isKnownLockfile(suggestion.what) ? 0 : due / 3
  return due * surenessOf(suggestion) ** 3
}

const triggerOf = (each: SuggestedRule): string =>
  [each.kind, each.what, each.kind === "if-added" ? each.text : ""].join("\0")

/** Leaves out each rule that could deadlock with a better one, or with one that is recorded. */
const withoutDeadlocks = (
  { tree, recorded, isGenerated }: SelectionInput,
  ranked: ReadonlyArray<SuggestedRule>,
): ReadonlyArray<SuggestedRule> => {
  const links = (recorded?.sections.needs.all() ?? [])
    .filter(({ ifNew }) => !ifNew)
    .flatMap(({ path, partners }) => partners.map((partner) => Deadlock.linkOf(tree, path, partner)))
  return ranked.filter((each) => {
    // These are asked for only once the change is whole, or ask for nothing.
    if (each.kind === "if-new" || each.kind === "generated-by") return true
    const link = Deadlock.linkOf(tree, each.what, each.needs)
    if (Deadlock.hidesGenerated(link, isGenerated) || Deadlock.closesCircle(link, links)) return false
    links.push(link)
    return true
  })
}

/** Best first. */
export const propose = (input: SelectionInput, found: ReadonlyArray<SuggestedRule>): ReadonlyArray<Proposal> => {
  const { patterns, isGenerated } = input
  // A generated file follows its source, and needs nothing itself.
  const sound = found
    .filter(isOneWay)
    .filter((each) => surenessOf(each) >= LEAST_SURENESS && !mostly(patterns.membersOf(each.what), isGenerated))
  const fresh = [...Repeats.without(patterns, sound), ...found.filter((each) => !isOneWay(each))]
    .filter((each) => !isSettled(input, each))
    .sort((left, right) => worthOf(right) - worthOf(left) || Text.byCodeUnit(left.what, right.what))
  return [...MultiMap.groupBy(withoutDeadlocks(input, fresh), triggerOf).values()].flatMap(([first, ...rest]) =>
    first === undefined ? [] : [[first, ...rest] satisfies Proposal],
  )
}
