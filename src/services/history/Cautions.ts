/** Says when an edit to a mined fragile file meets the very lines that its cited fixes and reverts changed. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { isCommitId } from "../../domain/artifact/Imported.ts"
import * as Hash from "../../domain/Hash.ts"
import * as Key from "../../domain/Key.ts"
import * as Repair from "../../domain/mining/Repair.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import type { Change } from "../change/Change.ts"
import * as CommitLog from "../git/CommitLog.ts"
import { Git } from "../git/Git.ts"
import * as Log from "../system/Log.ts"

const MOST_COMMITS = 5
const LIMITS = { millis: 1_000, bytes: 4 * 1024 * 1024 }
/** A longer hunk is a rewrite, which no edit undoes and nearly every edit touches. */
const MOST_HUNK_LINES = 400

/**
 * Takes the file's hunks from a commit. If it had another name then, it cannot be picked out, so all hunks are kept.
 */
const toRepair = (key: string, { commit, title, isMerge, patches }: CommitLog.PatchedCommit): Repair.Repair => {
  const own = patches.filter(({ name }) => name === key)
  const hunks = (own.length > 0 ? own : patches).flatMap(({ hunks = [] }) => hunks.map(({ lines }) => lines))
  return { commit, subject: title, isMerge, hunks: hunks.filter(({ length }) => length <= MOST_HUNK_LINES) }
}

const make = Effect.gen(function* () {
  const cache = yield* RepositoryCache
  const git = yield* Git

  /** Asks git once for each file, and the cache from then on. */
  const repairsOf = Effect.fnUntraced(function* (root: string, checkout: string, key: Key.Key, ids: Array<string>) {
    const kind = `repairs1-${Hash.toName(key)}`
    const id = Hash.toName(ids.join())
    const cached = yield* cache.read(checkout, kind, id)
    if (cached !== undefined) {
      const repairs: ReadonlyArray<Repair.Repair> = JSON.parse(cached.toString())
      return repairs
    }
    const commits = yield* Effect.provideService(CommitLog.patchesOf(root, ids, [], LIMITS), Git, git)
    const repairs = commits.map((commit) => toRepair(key, commit))
    // A shallow clone may get the missing commits later.
    if (repairs.length === ids.length) yield* cache.write(checkout, kind, id, Buffer.from(JSON.stringify(repairs)))
    return repairs
  })

  const forEdit = Effect.fnUntraced(
    function* ({ root, checkout, workspace }: RuleSet, change: Change, key: Key.Key) {
      const evidence = workspace.mined.fragile().get(key)?.evidence ?? []
      const ids = evidence.flatMap(({ output = "" }) => (isCommitId(output) ? output : [])).slice(0, MOST_COMMITS)
      if (checkout === undefined || ids.length === 0) return undefined
      const path = Key.toHost(root, key)
      const hunks = yield* change.hunks(path)
      const before = yield* change.read(path, "before")
      if (hunks === undefined || before === undefined) return undefined
      return Repair.caution(key, { before, hunks }, yield* repairsOf(root, checkout, key, ids))
    },
    Effect.catchTag(["DiskError", "GitError"], Log.noting("the repairs of a fragile file", undefined)),
  )

  return Cautions.of({ forEdit })
})

export class Cautions extends Context.Service<
  Cautions,
  {
    /** One sentence that names the commit, or undefined if the edit is elsewhere in the file. */
    readonly forEdit: (rules: RuleSet, change: Change, key: Key.Key) => Effect.Effect<string | undefined>
  }
>()("workspacejson-codex/services/Cautions") {
  static readonly layerNoDeps: Layer.Layer<Cautions, never, Git | RepositoryCache> = Layer.effect(Cautions, make)
}
