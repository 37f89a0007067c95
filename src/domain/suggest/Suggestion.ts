/** A rule that the history bears out, and how well it must have been kept to be offered. */
import { isRoutine } from "../mining/Intent.ts"
import type { Coverage } from "./Coverage.ts"
import type { Work } from "./Works.ts"

/** `needs` is a file, a folder with its closing slash, or a glob. */
export type Claim =
  | { readonly kind: "needs" | "if-new"; readonly needs: string }
  | { readonly kind: "if-added"; readonly needs: string; readonly text: string }
  | { readonly kind: "generated-by"; readonly command: string; readonly source: string }

export interface Counts {
  /** The commits that would have set the rule off, newest first. */
  readonly occasions: ReadonlyArray<Work>
  /** Those of them that kept it. */
  readonly kept: ReadonlyArray<Work>
}

export type Suggestion = Claim &
  Counts & {
    /** A file, a folder with its closing slash, or a glob. */
    readonly what: string
    /** Set where today's files show why the rule holds. */
    readonly coverage?: Coverage | undefined
  }

export type OneWay = Exclude<Suggestion, { readonly kind: "generated-by" }>

export const isOneWay = (suggestion: Suggestion): suggestion is OneWay => suggestion.kind !== "generated-by"

export const mostly = <A>(items: ReadonlyArray<A>, holds: (item: A) => boolean): boolean =>
  2 * items.filter(holds).length > items.length

/** Every recent occasion counts. Older ones are added only to make up this many. */
const WANTED_OCCASIONS = 20

/** `due` are all the commits that would have set a rule off, newest first. */
export const occasionsAmong = (due: ReadonlyArray<Work>): ReadonlyArray<Work> =>
  due.filter(({ isRecent }, index) => isRecent || index < WANTED_OCCASIONS)

/** Counts one more failure than there was, so that a short run of commits proves less than a long one. */
export const shareOf = ({ kept, occasions }: Counts): number => kept.length / (occasions.length + 1)

/** From 0 to 1: how well the commits kept the rule, and how well today's files do. */
export const surenessOf = (rule: Suggestion): number =>
  shareOf(rule) * (rule.coverage === undefined ? 1 : rule.coverage.held / (rule.coverage.outOf + 1))

const recentlyKept = ({ kept }: Counts): number => kept.filter(({ isRecent }) => isRecent).length

/** Enough where today's files show the link too. The least is 3 of 3. */
export const isUsual = (counts: Counts): boolean =>
  counts.kept.length >= 3 && shareOf(counts) >= 0.6 && recentlyKept(counts) >= 1

/** Enough with no other sign of a link. The least is 8 of 8. Releases do not make a habit, since scripts write them. */
export const isNearCertain = (counts: Counts): boolean =>
  shareOf(counts) >= 0.88 && recentlyKept(counts) >= 3 && mostly(counts.kept, ({ commit }) => !isRoutine(commit))
