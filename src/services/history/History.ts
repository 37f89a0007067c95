/**
 * A repository's history. It is read from git once, into one index in the user's cache. The ranker, mining, `explain`,
 * `suggest` and the report all count in that index, so they give the same numbers.
 */

import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as EffectScope from "effect/Scope"
import * as Past from "../../domain/mining/Past.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import * as CommitLog from "../git/CommitLog.ts"
import { Git } from "../git/Git.ts"
import { type GitError, isRefusal } from "../git/GitError.ts"
import * as Objects from "../git/Objects.ts"
import type { OnProgress } from "./CommitReader.ts"
import * as IndexCache from "./IndexCache.ts"
import type { Scope } from "./Scope.ts"

export class HistoryIncomplete extends Data.TaggedError("HistoryIncomplete")<{
  /** A whole sentence. */
  readonly detail: string
}> {
  readonly remedy = "Mine in a full clone (--filter=blob:none is enough), or look for damage with git fsck."

  override get message(): string {
    return `Part of the history is missing from this clone, and wjson never fetches: ${this.detail} ${this.remedy}`
  }
}

export class NoHistory extends Data.TaggedError("NoHistory")<{ readonly message: string }> {
  static beforeFirstCommit(): NoHistory {
    return new NoHistory({ message: "The repository has no commits yet, so there is nothing to mine." })
  }
}

export type HistoryError = GitError | HistoryIncomplete | NoHistory

/** An index of a partial clone is built again for mining, since the clone may have been completed since. */
const wasReadWhole = (index: IndexCache.CachedIndex): boolean => index.input().renames === "edited"

const readAt = Effect.fn("History.readAt")(
  function* (scope: Scope, tip: CommitLog.Tip, onProgress: OnProgress | undefined) {
    const { index, ignoreRevs = "" } = yield* Effect.all(
      {
        index: IndexCache.at(scope, tip, onProgress, wasReadWhole),
        ignoreRevs: Objects.textAt(scope.checkout, tip.commit, ".git-blame-ignore-revs"),
      },
      { concurrency: 2 },
    )
    const input = index.input()
    if (input.isTreeless) return yield* new HistoryIncomplete({ detail: "It lacks the folders of old commits." })
    return Past.fromIndex(tip.commit, input, tip.isShallow, ignoreRevs)
  },
  Effect.catchTag("GitError", (error) =>
    Effect.fail(isRefusal(error) ? new HistoryIncomplete({ detail: error.message }) : error),
  ),
)

const make = Effect.gen(function* () {
  const services = Context.pick(Git, RepositoryCache)(yield* Effect.context<Git | RepositoryCache>())
  /** A server is asked for the same history many times. */
  let readLast: { readonly key: string; readonly past: Past.Past } | undefined

  const read = Effect.fnUntraced(function* (scope: Scope, onProgress?: OnProgress) {
    const tip = yield* CommitLog.tipAt(scope.root, "HEAD")
    if (tip === undefined) return yield* NoHistory.beforeFirstCommit()
    // A shallow clone can be deepened while HEAD stands still.
    if (tip.isShallow) return yield* readAt(scope, tip, onProgress)
    const key = JSON.stringify([scope.root, scope.exclude, tip.commit])
    const known = readLast?.key === key ? readLast : { key, past: yield* readAt(scope, tip, onProgress) }
    readLast = known
    return known.past
  }, Effect.provideContext(services))

  const indexAt = Effect.fnUntraced(function* (scope: Scope, revision: string, onProgress?: OnProgress) {
    const tip = yield* CommitLog.tipAt(scope.root, revision)
    return tip && (yield* IndexCache.at(scope, tip, onProgress))
  }, Effect.provideContext(services))

  const openUsedLast = IndexCache.makeOpener()

  return History.of({
    read,
    indexAt,
    nearestIndex: (scope, revision) => Effect.provideContext(IndexCache.nearest(scope, revision), services),
    indexUsedLast: (scope) => Effect.provideContext(openUsedLast(scope), services),
  })
})

export class History extends Context.Service<
  History,
  {
    /** The commits and files in HEAD's index, which is built if need be. A shallow clone gives what it has. */
    readonly read: (scope: Scope, onProgress?: OnProgress) => Effect.Effect<Past.Past, HistoryError>
    /** The index of exactly this revision, built if need be. Undefined if there is no such commit. */
    readonly indexAt: (
      scope: Scope,
      revision: string,
      onProgress?: OnProgress,
    ) => Effect.Effect<IndexCache.CachedIndex | undefined, GitError>
    /** For the end of a turn: this revision's index if it is ready or quick to build, and otherwise an older one. */
    readonly nearestIndex: (
      scope: Scope,
      revision: string,
    ) => Effect.Effect<IndexCache.CachedIndex | typeof IndexCache.NOT_READY | undefined, GitError>
    /** For an edit: whichever index was used last. It starts no process, and checks no checksum. */
    readonly indexUsedLast: (
      scope: Scope,
    ) => Effect.Effect<IndexCache.CachedIndex | undefined, never, EffectScope.Scope>
  }
>()("workspacejson-codex/services/History") {
  static readonly layerNoDeps: Layer.Layer<History, never, Git | RepositoryCache> = Layer.effect(History, make)
}
