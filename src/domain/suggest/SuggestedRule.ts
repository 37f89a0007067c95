/** A rule that the history bears out, and how well it must have been kept to be offered. */
import { isRoutine } from "../mining/Intent.ts"
import type { CountedCommit } from "./CountedCommits.ts"
import type { Overlap } from "./Overlap.ts"

/** `needs` is a file, a folder with its closing slash, or a glob. */
export type Claim =
  | { readonly kind: "needs" | "if-new"; readonly needs: string }
  | { readonly kind: "if-added"; readonly needs: string; readonly text: string }
  | { readonly kind: "generated-by"; readonly command: string; readonly source: string }

export interface RuleCounts {
  /** The commits that would have set the rule off, newest first. */
  readonly occasions: ReadonlyArray<CountedCommit>
  /** Those of them that kept it. */
  readonly kept: ReadonlyArray<CountedCommit>
}

export type SuggestedRule = Claim &
  RuleCounts & {
    /** A file, a folder with its closing slash, or a glob. */
    readonly what: string
    /** Set where today's files show why the rule holds. */
    readonly overlap?: Overlap | undefined
  }

export type OneWay = Exclude<SuggestedRule, { readonly kind: "generated-by" }>

export const isOneWay = (suggestion: SuggestedRule): suggestion is OneWay => suggestion.kind !== "generated-by"

export const mostly = <A>(items: ReadonlyArray<A>, holds: (item: A) => boolean): boolean =>
  2 * items.filter(holds).length > items.length

/** Every recent occasion counts. Older ones are added only to make up this many. */
const WANTED_OCCASIONS = 20

/** Picks the commits to count a rule in. `due` are all that would have set it off, newest first. */
export const occasionsAmong = (due: ReadonlyArray<CountedCommit>): ReadonlyArray<CountedCommit> =>
  due.filter(({ isRecent }, index) => isRecent || index < WANTED_OCCASIONS)

/**
 * The share of commits that kept the rule. It counts one extra failure, so that a short run proves less than a long
 * one.
 */
export const shareOf = ({ kept, occasions }: RuleCounts): number => kept.length / (occasions.length + 1)

/** From 0 to 1: how well the commits kept the rule, and how well today's files do. */
export const surenessOf = (rule: SuggestedRule): number =>
  shareOf(rule) * (rule.overlap === undefined ? 1 : rule.overlap.held / (rule.overlap.outOf + 1))

const recentlyKept = ({ kept }: RuleCounts): number => kept.filter(({ isRecent }) => isRecent).length

/** Whether a rule was kept often enough to offer, if today's files show the link too. That takes at least 3 of 3. */
export const isUsual = (counts: RuleCounts): boolean =>
  counts.kept.length >= 3 && shareOf(counts) >= 0.6 && recentlyKept(counts) >= 1

/**
 * Whether a rule was kept often enough to offer on its counts alone: at least 8 of 8, and not just in releases, which
 * scripts write.
 */
export const isNearCertain = (counts: RuleCounts): boolean =>
  shareOf(counts) >= 0.88 && recentlyKept(counts) >= 3 && mostly(counts.kept, ({ commit }) => !isRoutine(commit))
