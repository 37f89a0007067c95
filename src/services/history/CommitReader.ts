/** The one reader of commits. The index and the replay both get their history here. */

import * as Effect from "effect/Effect"
import type { Commit, FileChange, RenameDetection } from "../../domain/git/LogParser.ts"
import * as Branches from "../../domain/mining/Branches.ts"
import type { IndexedCommits } from "../../domain/ranker/index/Snapshot.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import * as CommitLog from "../git/CommitLog.ts"
import type { Git } from "../git/Git.ts"
import { type GitError, isRefusal } from "../git/GitError.ts"
import { isPartialClone } from "../git/Objects.ts"
import * as Log from "../system/Log.ts"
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

/** Reads what each of these commits changed inside the scope, asking git only for those that `reusable` lacks. */
const readById = Effect.fnUntraced(function* (
  scope: Scope,
  ids: ReadonlyArray<string>,
  renames: RenameDetection,
  reusable: ReadonlyArray<Commit>,
  onProgress?: OnProgress,
): Effect.fn.Return<ReadonlyMap<string, Commit>, GitError, Git> {
  const isKept = pathFilter(scope)
  const known = new Map(reusable.map((commit): [string, Commit] => [commit.id, commit]))
  const unknown = ids.filter((id) => !known.has(id))
  yield* CommitLog.readEach(scope, unknown, renames, (commit) => {
    known.set(commit.id, { ...commit, changes: commit.changes.flatMap((change) => withinScope(change, isKept)) })
    if (known.size % 100 === 0) onProgress?.(known.size)
  })
  return known
})

/**
 * Reads a first-parent line, reusing the commits of `earlier`. It follows renames with edits too, unless the clone
 * lacks the old blobs for that. It tries that every time, since a partial clone may have been completed.
 */
export const read = Effect.fnUntraced(function* (
  scope: Scope,
  ids: ReadonlyArray<string>,
  earlier?: IndexedCommits,
  onProgress?: OnProgress,
): Effect.fn.Return<IndexedCommits, GitError, Git> {
  const readWith = Effect.fnUntraced(function* (renames: RenameDetection) {
    const known = yield* readById(scope, ids, renames, earlier?.renames === renames ? earlier.commits : [], onProgress)
    return { renames, commits: ids.flatMap((id) => known.get(id) ?? []) }
  })
  return yield* readWith("edited").pipe(
    Effect.catchIf(isRefusal, () => readWith("exact")),
    Effect.catchIf(isRefusal, (refusal) =>
      Effect.flatMap(isPartialClone(scope.root), (isPartial) => (isPartial ? Effect.succeed(TREELESS) : refusal)),
    ),
  )
})

/** Merged branches are read among this many of the newest commits: those that make a file fragile, and more for a backtest. */
const MOST_COMMITS_WITH_BRANCHES = 3_000

/** Returns the commits that each recent merge among `line` brought in, reusing those of `earlier`. */
const readBranches = Effect.fnUntraced(function* (
  scope: Scope,
  { commit: tip, isShallow }: CommitLog.Tip,
  line: ReadonlyArray<string>,
  earlier: IndexedCommits | undefined,
): Effect.fn.Return<(merge: string) => ReadonlyArray<Commit> | undefined, GitError, Git> {
  const parents = yield* CommitLog.parentsUnder(scope.root, tip, MOST_COMMITS_WITH_BRANCHES)
  const branches = Branches.broughtIn(tip, parents)
  // Where a shallow clone ends, a commit only seems to add every file.
  const isReadable = (id: string): boolean => !isShallow || parents.get(id)?.length !== 0
  const ids = line.flatMap((id) => branches.get(id) ?? []).filter(isReadable)
  const reusable = earlier?.commits.flatMap(({ branch = [] }) => branch) ?? []
  // The merge says how each file was renamed, so no old blob is needed here.
  const known = yield* Effect.catchIf(
    readById(scope, ids, "exact", reusable),
    isRefusal,
    Log.noting("the commits of merged branches", new Map<string, Commit>()),
  )
  return (merge) => branches.get(merge)?.flatMap((id) => known.get(id) ?? [])
})

/** Reads what an index holds: the newest commits of the first-parent line, and the branches of its recent merges. */
export const readWithBranches = Effect.fnUntraced(function* (
  scope: Scope,
  tip: CommitLog.Tip,
  earlier?: IndexedCommits,
  onProgress?: OnProgress,
): Effect.fn.Return<IndexedCommits, GitError, Git> {
  const ids = yield* lineOf(scope, tip, WINDOW)
  const { line, branchOf } = yield* Effect.all(
    { line: read(scope, ids, earlier, onProgress), branchOf: readBranches(scope, tip, ids, earlier) },
    { concurrency: 2 },
  )
  return { ...line, commits: line.commits.map((commit) => ({ ...commit, branch: branchOf(commit.id) })) }
})
