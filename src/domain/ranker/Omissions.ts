/** Makes omissions out of real commits, for backtests and training. */
import type { Digest } from "./Digest.ts"
import { byWeight } from "./JudgedChange.ts"

/**
 * The files that could have been forgotten: those that the commit edited, but not its main file, since an agent does
 * the task and forgets what goes with it. The commit's id decides which comes first.
 */
export const forgettable = (commit: string, digests: ReadonlyArray<Digest>): ReadonlyArray<Digest> => {
  const others = digests
    .toSorted(byWeight)
    .slice(1)
    .filter(({ status, from }) => status === "modified" && from === undefined)
  const first = Number.parseInt(commit.slice(-6), 16) % Math.max(1, others.length)
  return [...others.slice(first), ...others.slice(0, first)]
}

/** Two, three or all of those files, as the commit's id decides. None if the commit has fewer than two. */
export const several = (commit: string, others: ReadonlyArray<Digest>): ReadonlyArray<Digest> => {
  const count = [2, 3, others.length][Number.parseInt(commit.slice(0, 4), 16) % 3]
  return others.length < 2 ? [] : others.slice(0, count)
}
