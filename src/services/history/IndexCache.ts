/** Finds the index of a commit in the cache, or builds it there from the one that was used last. */

import * as Effect from "effect/Effect"
import type * as EffectScope from "effect/Scope"
import * as Hash from "../../domain/Hash.ts"
import * as Key from "../../domain/Key.ts"
import { type CorpusMemory, emptyMemory } from "../../domain/ranker/Corpus.ts"
import * as Snapshot from "../../domain/ranker/index/Snapshot.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import type * as Sources from "../../domain/ranker/Sources.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import * as CommitLog from "../git/CommitLog.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import * as Objects from "../git/Objects.ts"
import * as CommitReader from "./CommitReader.ts"
import type { Scope } from "./Scope.ts"
import * as TreeReader from "./TreeReader.ts"

/** With no more files and commits than this, an index is built in a fraction of a second. */
const SMALL = 500

export interface CachedIndex extends Snapshot.Snapshot, Sources.Index {
  /** It was just built, and the cache could not take it. */
  readonly isUnsaved?: boolean
}

/** There is history, but no index of it yet, and building one would take too long for a hook. */
export const NOT_READY = "not ready"

/** Another root in the same repository, or other exclusions, make another index. */
const kindOf = ({ root, checkout, exclude }: Scope): string =>
  `ranker${Snapshot.VERSION}-${Hash.toName(JSON.stringify([Key.relativeTo(checkout, root), exclude]))}`

/** An entry's id is its commit. In a shallow clone the depth follows, since deepening gives a commit more history. */
export const idFor = (scope: Scope, { commit, isShallow }: CommitLog.Tip): Effect.Effect<string, GitError, Git> =>
  isShallow
    ? Effect.map(CommitLog.firstParents(scope, commit, WINDOW + 1), ({ length }) => `${commit}-${length}`)
    : Effect.succeed(commit)

const commitIn = (id: string): string => id.replace(/-\d+$/, "")

const read = Effect.fnUntraced(function* (scope: Scope, id: string) {
  const cache = yield* RepositoryCache
  const bytes = yield* cache.read(scope.checkout, kindOf(scope), id)
  return bytes && Snapshot.open(Snapshot.readerOf(bytes))
})

const readUsedLast = Effect.fnUntraced(function* (scope: Scope) {
  const cache = yield* RepositoryCache
  const [id] = yield* cache.ids(scope.checkout, kindOf(scope))
  if (id === undefined) return undefined
  const stored = yield* read(scope, id)
  return stored && { ...stored, asOf: commitIn(id) }
})

const build = Effect.fn("IndexCache.build")(function* (
  scope: Scope,
  tip: CommitLog.Tip,
  onProgress: CommitReader.OnProgress | undefined,
) {
  const usedLast = yield* readUsedLast(scope)
  const earlier = usedLast && { ...usedLast.input(), names: usedLast.names() }
  const readCommits = CommitReader.readWithBranches(scope, tip, earlier, onProgress)
  const { tree, commits } = yield* Effect.all(
    { tree: TreeReader.read(scope, tip.commit, earlier), commits: readCommits },
    { concurrency: 2 },
  )
  return Snapshot.encode(tree.names, { files: tree.files, unnameable: tree.unnameable, ...commits }, tip.isShallow)
})

/** The index of exactly this commit. It is built if the cache lacks it, or if `isUsable` rejects the one that is there. */
export const at = Effect.fn("IndexCache.at")(function* (
  scope: Scope,
  tip: CommitLog.Tip,
  onProgress?: CommitReader.OnProgress,
  isUsable: (stored: CachedIndex) => boolean = () => true,
): Effect.fn.Return<CachedIndex, GitError, Git | RepositoryCache> {
  const cache = yield* RepositoryCache
  const id = yield* idFor(scope, tip)
  const stored = yield* read(scope, id)
  if (stored !== undefined && isUsable(stored)) return stored
  const bytes = yield* build(scope, tip, onProgress)
  const isSaved = yield* cache.write(scope.checkout, kindOf(scope), id, bytes)
  return { ...Snapshot.open(Snapshot.readerOf(bytes)), isUnsaved: !isSaved }
})

/** This revision's index if it is ready or the repository is small, and otherwise the one that was used last. */
export const nearest = Effect.fnUntraced(function* (
  scope: Scope,
  revision: string,
): Effect.fn.Return<CachedIndex | typeof NOT_READY | undefined, GitError, Git | RepositoryCache> {
  const stored = yield* read(scope, revision)
  if (stored !== undefined) return stored
  const tip = yield* CommitLog.tipAt(scope.root, revision)
  if (tip === undefined) return undefined
  const isSmall =
    (yield* CommitLog.hasFewCommits(scope.root, tip.commit, SMALL)) &&
    (yield* Objects.hasFewFiles(scope.root, tip.commit, SMALL))
  return isSmall ? yield* at(scope, tip) : ((yield* readUsedLast(scope)) ?? NOT_READY)
})

/**
 * Makes a function that opens the index that was used last. That is read a part at a time, and so with no checksum.
 * What was read is remembered for as long as the same file is opened, since a server is asked about many edits.
 */
export const makeOpener = () => {
  let last: { readonly stamp: string; readonly memory: CorpusMemory } | undefined
  return Effect.fnUntraced(function* (
    scope: Scope,
  ): Effect.fn.Return<CachedIndex | undefined, never, RepositoryCache | EffectScope.Scope> {
    const cache = yield* RepositoryCache
    const opened = yield* cache.openUsedLast(scope.checkout, kindOf(scope))
    if (opened === undefined) return undefined
    const { id, stamp, readAt } = opened
    if (last?.stamp !== stamp) last = { stamp, memory: emptyMemory() }
    return { ...Snapshot.open(readAt), asOf: commitIn(id), memory: last.memory }
  })
}
