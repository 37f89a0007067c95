/** Makes omissions out of real commits, for backtests and training. */
import type { Digest } from "./Digest.ts"
import { byWeight } from "./Subject.ts"

export const OMISSIONS_PER_COMMIT = 3

/**
 * The files that could have been forgotten: those that the commit edited, but not its main file, since an agent does
 * the task and forgets what goes with it. The commit's id decides which comes first.
 */
export const forgettable = (commit: string, digests: ReadonlyArray<Digest>): ReadonlyArray<Digest> => {
  const others = digests
    .toSorted(byWeight)
    .slice(1)
    .filter(({ status }) => status === "modified")
  const first = Number.parseInt(commit.slice(-6), 16) % Math.max(1, others.length)
  return [...others.slice(first), ...others.slice(0, first)]
}
