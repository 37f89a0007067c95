/** Asks git how a checkout stands now. A `Baseline` is made from one observation, and later compared with another. */
import * as Effect from "effect/Effect"
import type * as Porcelain from "../../domain/git/Porcelain.ts"
import type * as Reflog from "../../domain/git/Reflog.ts"
import * as Limits from "../../domain/Limits.ts"
import { TooManyPaths } from "../assess/Assessor.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import * as Graph from "../git/Graph.ts"
import { Repository } from "../git/Repository.ts"

export interface Observation {
  readonly checkout: string
  readonly status: Porcelain.CheckoutStatus
  readonly refs: ReadonlyArray<Graph.Ref>
  /** HEAD's reflog, oldest first. */
  readonly reflog: ReadonlyArray<Reflog.ReflogEntry>
  readonly stashes: ReadonlyArray<string>
  /** The commits of a merge, rebase or cherry-pick that is under way. */
  readonly beingApplied: ReadonlyArray<string>
  /** The status was taken without untracked and ignored files. */
  readonly skipsUntracked: boolean
}

/** Adds the refs, the reflog and the stashes to a status that the caller has just taken. */
export const observe = Effect.fnUntraced(function* (
  checkout: string,
  status: Porcelain.CheckoutStatus,
  skipsUntracked: boolean,
): Effect.fn.Return<Observation, GitError | TooManyPaths, Git | Repository> {
  const repository = yield* Repository
  if (status.entries.length > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: status.entries.length })
  const refs = yield* Graph.refs(checkout)
  const stashes = refs.some(({ name }) => name === "refs/stash") ? yield* Graph.stashes(checkout) : []
  const reflog = yield* repository.reflog(checkout)
  const beingApplied = yield* Graph.beingApplied(checkout)
  return { checkout, status, refs, reflog, stashes, beingApplied, skipsUntracked }
})
