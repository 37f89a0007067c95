/** The one reader of commits. The index and the replay both get their history here. */
import * as Effect from "effect/Effect"
import type { Commit, FileChange, RenameDetection } from "../../domain/git/LogParser.ts"
import type { IndexedCommits } from "../../domain/ranker/index/Snapshot.ts"
import * as CommitLog from "../git/CommitLog.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import { isPartialClone, isRefusal } from "../git/Objects.ts"
import { pathFilter, type Scope } from "./Scope.ts"

/** Is told how many commits have been read. */
export type OnProgress = (commits: number) => void

const TREELESS: IndexedCommits = { commits: [], renames: "exact", isTreeless: true }

/** The change as it looks from inside the scope. A rename across its border is an addition or a deletion. */
const withinScope = (change: FileChange, isKept: (path: string) => boolean): ReadonlyArray<FileChange> => {
  const { path, from } = change
  if (from === undefined) return isKept(path) ? [change] : []
  if (!isKept(from)) return isKept(path) ? [{ status: "added", path }] : []
  return [isKept(path) ? change : { status: "deleted", path: from }]
}

/**
 * The ids of the newest `most` commits on the first-parent line, oldest first. A shallow clone's oldest commit only
 * seems to add every file, so it is dropped.
 */
export const lineOf = Effect.fnUntraced(function* (
  scope: Scope,
  { commit, isShallow }: CommitLog.Tip,
  most: number,
): Effect.fn.Return<ReadonlyArray<string>, GitError, Git> {
  const ids = yield* CommitLog.firstParents(scope, commit, most + 1)
  return isShallow || ids.length > most ? ids.slice(1) : ids
})

/**
 * Reads what each of these commits changed, asking git only for those that `earlier` lacks. It follows renames with
 * edits too, unless the clone lacks the old blobs for that.
 */
export const read = Effect.fnUntraced(function* (
  scope: Scope,
  ids: ReadonlyArray<string>,
  earlier?: IndexedCommits,
  onProgress?: OnProgress,
): Effect.fn.Return<IndexedCommits, GitError, Git> {
  const isKept = pathFilter(scope)
  const readWith = Effect.fnUntraced(function* (renames: RenameDetection) {
    const reusable = earlier?.renames === renames ? earlier.commits : []
    const known = new Map(reusable.map((commit): [string, Commit] => [commit.id, commit]))
    const unknown = ids.filter((id) => !known.has(id))
    yield* CommitLog.readEach(scope, unknown, renames, (commit) => {
      known.set(commit.id, { ...commit, changes: commit.changes.flatMap((change) => withinScope(change, isKept)) })
      if (known.size % 100 === 0) onProgress?.(known.size)
    })
    return { renames, commits: ids.flatMap((id) => known.get(id) ?? []) }
  })
  return yield* readWith(earlier?.renames ?? "edited").pipe(
    Effect.catchIf(isRefusal, () => readWith("exact")),
    Effect.catchIf(isRefusal, (refusal) =>
      Effect.flatMap(isPartialClone(scope.root), (isPartial) => (isPartial ? Effect.succeed(TREELESS) : refusal)),
    ),
  )
})
