/** Mines into the user's cache folder, and writes nothing into the repository. LocalRules.ts says where that is wanted. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Local from "../../domain/artifact/Local.ts"
import * as Hash from "../../domain/Hash.ts"
import * as Anchor from "../../domain/mining/Anchor.ts"
import * as Generated from "../../domain/mining/Generated.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { Settings } from "../system/Settings.ts"
import * as LocalRules from "../workspace/LocalRules.ts"
import { History, type OnProgress } from "./History.ts"
import { budgetFor, Miner } from "./Miner.ts"
import { Ranker } from "./Ranker.ts"

export type Services = LocalRules.Services | Git | Repository | History | Miner

const excludedIn = ({ found }: LocalRules.Wanted): ReadonlyArray<string> => found?.workspace.recorded.exclude() ?? []

/** Gives the id of the entry for a commit. */
const idsFor = Effect.fnUntraced(function* (wanted: LocalRules.Wanted) {
  const repository = yield* Repository
  const terms = [
    Product.version,
    wanted.budgetPercent,
    excludedIn(wanted),
    yield* repository.isShallow(wanted.checkout),
  ]
  return (commit: string): string => `${commit}-${Hash.toName(JSON.stringify(terms))}`
})

const pointTo = Effect.fnUntraced(function* (wanted: LocalRules.Wanted, id: string) {
  const cache = yield* RepositoryCache
  const pointer = LocalRules.pointerOf(wanted)
  if ((yield* cache.read(wanted.checkout, ...pointer))?.toString() !== id)
    yield* cache.write(wanted.checkout, ...pointer, Buffer.from(id))
})

/** Mines at this commit, and keeps the result if the cache can be written. A shallow clone gives what it has. */
const mineAt = Effect.fn("LocalMiner.mineAt")(function* (
  wanted: LocalRules.Wanted,
  commit: string,
  onProgress?: OnProgress,
) {
  const [cache, history, miner] = [yield* RepositoryCache, yield* History, yield* Miner]
  const { checkout, root, kind, budgetPercent } = wanted
  const scope = { checkout, root, commit, exclude: excludedIn(wanted) }
  const past = yield* history.read(scope, onProgress)
  const generated = yield* miner.generate(scope, past, budgetPercent)
  const fragileFiles = new Set(generated.mined.fragile.map(({ path }) => path))
  const stored = Local.encode(Generated.toJson({ ...generated, tree: fragileFiles }), past.tree)
  const idOf = yield* idsFor(wanted)
  if (yield* cache.write(checkout, kind, idOf(commit), stored)) yield* pointTo(wanted, idOf(commit))
  return { generated, notes: past.notes, stored }
})

export class CacheUnwritable extends Data.TaggedError("CacheUnwritable")<{ readonly folder: string }> {
  override get message(): string {
    return `Cannot write to the cache folder ${Text.fileName(this.folder)}. Make it writable, or set XDG_CACHE_HOME.`
  }
}

/**
 * Switches local mining on for a repository, and mines its HEAD. Undefined if the artifact that was found has mined
 * data of its own, and then only the ranker's index is built.
 */
export const request = Effect.fn("LocalMiner.request")(function* (
  checkout: string,
  found: Rules | undefined,
  budgetPercent: number | undefined,
  onProgress?: OnProgress,
) {
  const [cache, miner, ranker, settings] = [yield* RepositoryCache, yield* Miner, yield* Ranker, yield* Settings]
  const { commit } = yield* miner.scopeAtHead(checkout, checkout)
  const earlier = yield* cache.read(checkout, ...LocalRules.REQUEST)
  const budget = budgetPercent === undefined ? earlier : Buffer.from(String(budgetFor(undefined, budgetPercent)))
  if (!(yield* cache.write(checkout, ...LocalRules.REQUEST, budget ?? Buffer.alloc(0))))
    return yield* new CacheUnwritable({ folder: settings.cacheFolder() })
  const wanted = yield* LocalRules.wantedIn(checkout, found)
  const rules = wanted === undefined ? found : LocalRules.rulesFrom(wanted, undefined)
  const [mined] = yield* Effect.all(
    [wanted ? mineAt(wanted, commit, onProgress) : Effect.undefined, rules ? ranker.prepare(rules) : Effect.void],
    { concurrency: 2 },
  )
  return mined
})

/** For commands and MCP tools: mines what the cache lacks. Where git cannot give the history, the rules say why. */
export const layerNoDeps: Layer.Layer<LocalRules.LocalRules, never, Services> = Layer.effect(
  LocalRules.LocalRules,
  Effect.gen(function* () {
    const context = yield* Effect.context<Services>()
    const git = yield* Git
    const read = yield* LocalRules.makeReader

    const current = Effect.fn("LocalMiner.current")(function* (wanted: LocalRules.Wanted) {
      // Before the first commit there is no HEAD, and the list is then empty.
      const args = ["rev-list", "--parents", "--ignore-missing", `--max-count=${Anchor.SHORT_HISTORY}`, "HEAD", "--"]
      const commits = Anchor.pathFromHead(yield* git.run(wanted.checkout, args))
      const idOf = yield* idsFor(wanted)
      // Only `mine --local` leaves an entry that is newer than the anchor.
      for (const id of commits.map(idOf)) {
        const mined = yield* read(wanted, id)
        if (mined !== undefined) return yield* Effect.as(pointTo(wanted, id), mined)
      }
      const anchor = commits.at(-1)
      return anchor === undefined ? undefined : Local.decode((yield* mineAt(wanted, anchor)).stored)
    })

    const addTo = Effect.fnUntraced(function* (checkout: string, found: Rules | undefined) {
      const wanted = yield* LocalRules.wantedIn(checkout, found)
      if (wanted === undefined) return found
      const mined = yield* Effect.catchTag(current(wanted), ["GitError", "HistoryIncomplete"], ({ message }) => {
        const failure = `Nothing could be mined. ${message}`
        return Effect.succeed({ ...Local.nothingYet(wanted.budgetPercent), failure, notes: [failure] })
      })
      return LocalRules.rulesFrom(wanted, mined)
    }, Effect.provideContext(context))
    return { addTo }
  }),
)
