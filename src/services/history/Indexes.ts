/** Finds the index of a commit in the cache, or builds it there. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as EffectScope from "effect/Scope"
import * as Hash from "../../domain/Hash.ts"
import * as Key from "../../domain/Key.ts"
import * as Snapshot from "../../domain/ranker/index/Snapshot.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import type { GitError } from "../git/Git.ts"
import * as Indexer from "./Indexer.ts"
import { Objects, type Scope, type Tip } from "./Objects.ts"

/** With no more files and commits than this, an index is built in a fraction of a second. */
const SMALL = 500

export interface Index extends Snapshot.Snapshot {
  /** The commit that it was made from, unless that is known to be the one that was asked for. */
  readonly asOf?: string | undefined
  /** It was just built, and the cache could not take it. */
  readonly isUnsaved?: boolean
}

/** There is history, but no index of it yet, and building one would take too long for a hook. */
export const NOT_READY = "not ready"

/** Another root in the same repository, or other exclusions, make another index. */
const kindOf = ({ root, checkout, exclude }: Scope): string =>
  `ranker${Snapshot.VERSION}-${Hash.toName(JSON.stringify([Key.relativeTo(checkout, root), exclude]))}`

const make = Effect.gen(function* () {
  const cache = yield* RepositoryCache
  const objects = yield* Objects

  const read = (scope: Scope, id: string): Effect.Effect<Snapshot.Snapshot | undefined> =>
    Effect.map(
      cache.read(scope.checkout, kindOf(scope), id),
      (bytes) => bytes && Snapshot.open(Snapshot.readerOf(bytes)),
    )

  const usedLast = (scope: Scope): Effect.Effect<string | undefined> =>
    Effect.map(cache.ids(scope.checkout, kindOf(scope)), ([id]) => id)

  const readLast = (scope: Scope): Effect.Effect<Index | undefined> =>
    Effect.flatMap(usedLast(scope), (id) =>
      id === undefined ? Effect.undefined : Effect.map(read(scope, id), (stored) => stored && { ...stored, asOf: id }),
    )

  const readOrBuild = Effect.fn("Indexes.readOrBuild")(function* (scope: Scope, { commit, isShallow }: Tip) {
    // Deepening a shallow clone gives the same commit more history.
    const id = isShallow ? `${commit}-${(yield* objects.line(scope, commit, WINDOW + 1)).length}` : commit
    const stored = yield* read(scope, id)
    if (stored !== undefined) return stored
    const earlier = yield* readLast(scope)
    const bytes = yield* Effect.provideService(Indexer.build(scope, commit, isShallow, earlier), Objects, objects)
    const isSaved = yield* cache.write(scope.checkout, kindOf(scope), id, bytes)
    const built = Snapshot.open(Snapshot.readerOf(bytes))
    return built && { ...built, isUnsaved: !isSaved }
  })

  const at = (scope: Scope, revision: string): Effect.Effect<Index | undefined, GitError> =>
    Effect.flatMap(objects.resolve(scope, revision), (tip) => (tip ? readOrBuild(scope, tip) : Effect.undefined))

  const nearest = Effect.fnUntraced(function* (scope: Scope, revision: string) {
    const stored = yield* read(scope, revision)
    if (stored !== undefined) return stored
    const tip = yield* objects.resolve(scope, revision)
    if (tip === undefined) return undefined
    if (yield* objects.isWithin(scope, tip.commit, SMALL)) return yield* readOrBuild(scope, tip)
    return (yield* readLast(scope)) ?? NOT_READY
  })

  const glance = Effect.fnUntraced(function* (scope: Scope) {
    const id = yield* usedLast(scope)
    const readAt = id === undefined ? undefined : yield* cache.open(scope.checkout, kindOf(scope), id)
    return readAt && { ...Snapshot.open(readAt), asOf: id }
  })

  return Indexes.of({ at, nearest, glance })
})

export class Indexes extends Context.Service<
  Indexes,
  {
    /** The index of exactly this revision, built if need be. Undefined if there is no such commit. */
    readonly at: (scope: Scope, revision: string) => Effect.Effect<Index | undefined, GitError>
    /** This revision's index if it is ready or the repository is small, and otherwise the one used last. */
    readonly nearest: (scope: Scope, revision: string) => Effect.Effect<Index | typeof NOT_READY | undefined, GitError>
    /** The index used last, read piecemeal and so with no checksum. Starts no process. */
    readonly glance: (scope: Scope) => Effect.Effect<Index | undefined, never, EffectScope.Scope>
  }
>()("workspacejson-codex/services/Indexes") {
  static readonly layerNoDeps: Layer.Layer<Indexes, never, RepositoryCache | Objects> = Layer.effect(Indexes, make)
}
