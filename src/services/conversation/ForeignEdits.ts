/** Collects the edits that other people made to some files, so that their lines are not taken for the agent's. */
import * as Effect from "effect/Effect"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Attribution from "../../domain/turn/Attribution.ts"
import type * as Work from "../../domain/turn/Work.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import * as Graph from "../git/Graph.ts"
import * as Log from "../system/Log.ts"
import type { Baseline } from "./Baseline.ts"
import type { NewCommits } from "./NewCommits.ts"
import type { Observation } from "./Observation.ts"

/** A turn in one checkout: how that stood before and stands now, and the commits that have appeared in between. */
export interface TurnSpan {
  readonly before: Baseline
  readonly now: Observation
  readonly commits: NewCommits
}

/** Looking through every branch is optional, and must leave time for the verdict in a repository with thousands. */
const OTHER_BRANCHES_MILLIS = 1_500

/**
 * Returns, by file name, the edits that the line's base commit lacks and that the agent did not make. They come from
 * commits that the turn merged or replayed, the user's own commits and stashes, every other branch, and the user's
 * uncommitted work.
 */
export const toFiles = Effect.fnUntraced(function* (
  { before, now, commits: { own, arrived } }: TurnSpan,
  { base, tip = now.status.head }: Work.LineOfWork,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyMap<string, ReadonlyArray<Attribution.ForeignPatch>>, GitError, Git> {
  const commitsUnder = (tips: ReadonlyArray<string | undefined>, millis?: number) =>
    Graph.patches(now.checkout, { from: tips.flatMap((id) => id ?? []), notFrom: base ? [base] : [] }, names, millis)
  const merged = own.flatMap(({ parents }) => parents.slice(1))
  const nowBeingApplied = now.beingApplied.filter((id) => !before.beingApplied.includes(id))
  const takenIn = yield* commitsUnder([...merged, ...nowBeingApplied])
  const byUser = yield* commitsUnder([before.head, ...before.stashes])
  // If this fails, a line from another branch may be taken for the agent's, but none of the agent's is missed.
  const onOtherBranches = yield* Effect.catchTag(
    commitsUnder([...before.tips, ...arrived], OTHER_BRANCHES_MILLIS),
    "GitError",
    Log.noting("other branches", []),
  )

  const madeHere = new Set([
    tip,
    ...own.map(({ id }) => id),
    ...now.reflog.filter(Reflog.madeItsCommit).map(({ commit }) => commit),
  ])
  const earlierTips = new Set(before.tips)
  const replayedOrigins = new Set(own.map(({ origin }) => origin))
  const edits = new Map<string, Array<Attribution.ForeignPatch>>()
  for (const commit of [...takenIn, ...byUser, ...onOtherBranches]) {
    if (madeHere.has(commit.id) && !earlierTips.has(commit.id)) continue
    const wasTakenIn = takenIn.includes(commit) || replayedOrigins.has(commit.origin)
    for (const { name, hunks, ...blobs } of commit.patches)
      MultiMap.add(edits, name, { ...blobs, wasTakenIn, lines: hunks && Attribution.changedLines(hunks) })
  }
  // The user's new, binary and large files are left out here, since their fingerprints tell whether they changed.
  for (const { name, isNew, lines } of before.dirty) if (!isNew && lines) MultiMap.add(edits, name, { lines })
  return edits
})
