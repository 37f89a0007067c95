/**
 * Sorts the commits that appeared during a turn into those that it made and those that came from someone else. A commit
 * that is neither, such as a tool's snapshot of the working tree, says nothing about whose work it holds.
 */
import * as Effect from "effect/Effect"
import * as Reflog from "../../domain/git/Reflog.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import * as Graph from "../git/Graph.ts"
import type { Baseline } from "./Baseline.ts"
import type { Observation } from "./Observation.ts"

export interface NewCommits {
  /** The commits that the turn made, and that HEAD or a branch still reaches. */
  readonly own: ReadonlyArray<Graph.GraphCommit>
  /** The tips of the work that came from another repository or another worktree. */
  readonly arrived: ReadonlyArray<string>
}

/**
 * Finds the tips of other people's work that appeared during the turn. A branch that has moved counts if another
 * worktree has it checked out, or if its reflog shows a fetch, or a commit that was not made here. A remote's branch
 * counts unless its reflog shows our own push.
 */
const arrivedTips = Effect.fnUntraced(function* (
  { checkout, refs, reflog }: Observation,
  known: ReadonlySet<string>,
  madeHere: ReadonlySet<string>,
) {
  const moved = refs.filter(({ id, name }) => !known.has(id) && name !== "refs/stash")
  const entries = yield* Graph.reflogsOf(
    checkout,
    moved.filter(({ name }) => /^refs\/(heads|remotes)\//.test(name)).map(({ name }) => name),
  )
  const pushed = new Set(entries.filter(({ action }) => action === "update by push").map(({ commit }) => commit))
  const isElsewhere = ({ id, name, worktree }: Graph.Ref): boolean =>
    name.startsWith("refs/remotes/") ? !pushed.has(id) : worktree !== "" && worktree !== checkout
  const cameIn = (entry: Reflog.ReflogEntry): boolean =>
    Reflog.receivedItsCommit(entry) || (Reflog.madeItsCommit(entry) && reflog.length > 0 && !madeHere.has(entry.commit))
  const tips = [
    ...moved.filter(isElsewhere).map(({ id }) => id),
    ...[...entries, ...reflog].filter(cameIn).map(({ commit }) => commit),
  ]
  return [...new Set(tips)].filter((id) => !known.has(id)).concat("FETCH_HEAD")
})

/**
 * HEAD's reflog names most of the turn's commits. Tools such as jj move HEAD without git's usual words, and the reflog
 * may be off, so any other commit under HEAD is the turn's too, unless it came from elsewhere or is older than the turn.
 */
export const since = Effect.fnUntraced(function* (
  before: Baseline,
  now: Observation,
): Effect.fn.Return<NewCommits, GitError, Git> {
  const { checkout, status, refs, reflog } = now
  const known = new Set(before.tips)
  const madeHere = new Set(reflog.filter(Reflog.madeItsCommit).map(({ commit }) => commit))
  const arrived = yield* arrivedTips(now, known, madeHere)
  const head = status.head === undefined ? [] : [status.head]
  const branches = refs.filter(({ name }) => name.startsWith("refs/heads/")).map(({ id }) => id)
  const from = [...head, ...branches].filter((id) => !known.has(id))
  const fresh = yield* Graph.commits(checkout, { from, notFrom: before.tips })
  if (fresh.some(({ id }) => !madeHere.has(id))) {
    const turnBeganSeconds = Math.floor((before.takenAt ?? 0) / 1000)
    const underHead = yield* Graph.commits(checkout, { from: head, notFrom: [...before.tips, ...arrived] })
    for (const { id, committed } of underHead) if (committed >= turnBeganSeconds) madeHere.add(id)
  }
  return { own: fresh.filter(({ id }) => madeHere.has(id)), arrived }
})
