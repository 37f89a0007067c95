/** What the user had changed or stashed is still their work when a turn commits it, rebases it or brings it back. */
import * as Effect from "effect/Effect"
import type { Edit } from "../../domain/git/Edits.ts"
import type { Stretch } from "../../domain/git/Reflog.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { GitError } from "../git/Git.ts"
import { type Commit, Repository } from "../git/Repository.ts"
import type { Snapshot } from "./Conversation.ts"

export interface Course {
  readonly head: Commit
  readonly commits: Stretch["commits"]
  /** HEAD did more than gain the turn's own commits. */
  readonly hasMoved: boolean
}

/** Those of `names` to which the turn made no edit that the user had not made before it. */
export const among = Effect.fnUntraced(function* (
  { checkout, dirty, edits, stashes }: Snapshot,
  { head, commits, hasMoved }: Course,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>, GitError, Repository> {
  if (names.length === 0) return []
  const repository = yield* Repository
  const stashed = yield* repository.stashedEdits(checkout, stashes, names)
  const earlier = MultiMap.groupBy([...(hasMoved ? edits : []), ...stashed], ({ name }) => name)
  // An untracked file has no edit to recognise, so once git has had a hand in it, its content proves nothing.
  const wasDirty = new Set(hasMoved ? dirty.map(([name]) => name) : [])
  const unknown = names.filter((name) => wasDirty.has(name) && !earlier.has(name))
  const suspects = names.filter((name) => earlier.has(name))
  if (suspects.length === 0) return unknown

  const steps: Array<ReadonlyArray<Edit>> = [yield* repository.edits(checkout, head, "working tree", suspects)]
  for (const { from, to } of commits) steps.push(yield* repository.edits(checkout, from, to, suspects))
  const made = MultiMap.groupBy(steps.flat(), ({ name }) => name)
  const isEarlier = ({ name, print }: Edit): boolean => earlier.get(name)?.some((edit) => edit.print === print) ?? false
  return [...unknown, ...suspects.filter((name) => made.get(name)?.every(isEarlier))]
})
