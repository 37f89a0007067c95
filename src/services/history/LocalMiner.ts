/**
 * Mines into the user's cache folder, and writes nothing into the repository. LocalRules.ts says where that is wanted.
 */

import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Local from "../../domain/artifact/Local.ts"
import * as Hash from "../../domain/Hash.ts"
import * as Findings from "../../domain/mining/Findings.ts"
import { budgetFor } from "../../domain/mining/WarningBudget.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import * as CommitLog from "../git/CommitLog.ts"
import type { Git } from "../git/Git.ts"
import type { Repository } from "../git/Repository.ts"
import { Settings } from "../system/Settings.ts"
import * as LocalChoice from "../workspace/LocalChoice.ts"
import * as LocalRules from "../workspace/LocalRules.ts"
import type { OnProgress } from "./CommitReader.ts"
import { History, NoHistory } from "./History.ts"
import * as IndexCache from "./IndexCache.ts"
import { frameworksIn } from "./MiningInput.ts"
import { type Scope, scopeAt } from "./Scope.ts"

export type MinerServices = LocalRules.LocalRulesServices | Git | Repository | History

export class CacheUnwritable extends Data.TaggedError("CacheUnwritable")<{ readonly folder: string }> {
  readonly remedy = "Make it writable, or set XDG_CACHE_HOME."

  override get message(): string {
    return `Cannot write to the cache folder ${Text.fileName(this.folder)}. ${this.remedy}`
  }
}

/** The id of a summary in the cache: that of its index, then a digest of all else that it depends on. */
const idFor = Effect.fnUntraced(function* ({ checkout, root, found }: LocalRules.Wanted, tip: CommitLog.Tip) {
  const scope = scopeAt(checkout, root, found)
  return `${yield* IndexCache.idFor(scope, tip)}-${Hash.toName(JSON.stringify([Product.version, scope.exclude]))}`
})

/** Tells this worktree's hooks which summary to read. */
const pointTo = Effect.fnUntraced(function* (wanted: LocalRules.Wanted, id: string) {
  const cache = yield* RepositoryCache
  const pointer = LocalRules.pointerOf(wanted)
  if ((yield* cache.read(wanted.checkout, ...pointer))?.toString() !== id)
    yield* cache.write(wanted.checkout, ...pointer, Buffer.from(id))
})

/** Summarises the history at HEAD, and keeps the summary if the cache can be written. */
const mine = Effect.fn("LocalMiner.mine")(function* (wanted: LocalRules.Wanted, onProgress?: OnProgress) {
  const cache = yield* RepositoryCache
  const history = yield* History
  const { checkout, root, found, kind } = wanted
  const past = yield* history.read(scopeAt(checkout, root, found), onProgress)
  const findings = Findings.inHistory(past)
  const seconds = yield* CommitLog.timeOf(checkout, past.head)
  const summary: Local.LocalSummary = {
    basis: past.head,
    generatedAt: new Date(seconds * 1000).toISOString(),
    fragile: findings.fragile,
    frameworks: yield* frameworksIn(root, past),
    tree: () => past.tree,
    histories: () => findings.histories,
  }
  const id = yield* idFor(wanted, { commit: past.head, isShallow: past.isShallow })
  const isSaved = yield* cache.write(checkout, kind, id, Local.encode(summary))
  if (isSaved) yield* pointTo(wanted, id)
  return { findings, summary, isSaved, notes: past.notes, budgetPercent: wanted.budgetPercent }
})

/** Builds the index of HEAD alone, and says whether the cache took it. */
const buildIndex = Effect.fnUntraced(function* (scope: Scope, onProgress: OnProgress | undefined) {
  const history = yield* History
  const index = yield* history.indexAt(scope, "HEAD", onProgress)
  return index === undefined ? yield* NoHistory.beforeFirstCommit() : !index.isUnsaved
})

/**
 * Switches local mining on for a repository, and mines its HEAD. If the artifact that was found has mined data of its
 * own, only the index is built, and the result is undefined.
 */
export const switchOn = Effect.fn("LocalMiner.switchOn")(function* (
  checkout: string,
  found: RuleSet | undefined,
  budgetPercent: number | undefined,
  onProgress?: OnProgress,
) {
  const settings = yield* Settings
  const earlier = yield* LocalChoice.read(checkout)
  const choice = {
    budgetPercent: budgetPercent === undefined ? earlier?.budgetPercent : budgetFor(undefined, budgetPercent),
  }
  const wanted = yield* LocalRules.wantedBy(choice, checkout, found)
  const mined = wanted && (yield* mine(wanted, onProgress))
  const isSaved = mined?.isSaved ?? (yield* buildIndex(scopeAt(checkout, found?.root ?? checkout, found), onProgress))
  if (!isSaved) return yield* new CacheUnwritable({ folder: settings.cacheFolder() })
  yield* LocalChoice.write(checkout, choice)
  return mined
})

/** For commands and MCP tools: mines what the cache lacks. Where git cannot give the history, the rules say why. */
export const layerNoDeps: Layer.Layer<LocalRules.LocalRules, never, MinerServices> = Layer.effect(
  LocalRules.LocalRules,
  Effect.gen(function* () {
    const context = yield* Effect.context<MinerServices>()
    const read = yield* LocalRules.makeReader

    const summaryAtHead = Effect.fn("LocalMiner.summaryAtHead")(function* (wanted: LocalRules.Wanted) {
      const tip = yield* CommitLog.tipAt(wanted.checkout, "HEAD")
      if (tip === undefined) return undefined
      const id = yield* idFor(wanted, tip)
      const cached = yield* read(wanted, id)
      if (cached === undefined) return (yield* mine(wanted)).summary
      yield* pointTo(wanted, id)
      return cached
    })

    const addTo = Effect.fnUntraced(function* (checkout: string, found: RuleSet | undefined) {
      const wanted = yield* LocalRules.wantedIn(checkout, found)
      if (wanted === undefined) return found
      const outcome: Omit<Local.LocalMining, "budgetPercent"> = yield* summaryAtHead(wanted).pipe(
        Effect.map((summary) => ({ summary })),
        Effect.catchTag(["GitError", "HistoryIncomplete", "NoHistory"], ({ message }) =>
          Effect.succeed({ failure: `Nothing could be mined. ${message}` }),
        ),
      )
      return LocalRules.rulesFrom(wanted, outcome)
    }, Effect.provideContext(context))
    return { addTo }
  }),
)
