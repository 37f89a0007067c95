/**
 * Mined rules that are kept in the user's cache folder, for a repository that commits none. They apply only where
 * someone asked for them: the user, by `wjson setup` or `wjson mine --local`, or the team, by `manual.minedFindings`.
 */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Local from "../../domain/artifact/Local.ts"
import * as Location from "../../domain/artifact/Location.ts"
import { DEFAULT_BUDGET_PERCENT } from "../../domain/artifact/MinedModel.ts"
import * as Hash from "../../domain/Hash.ts"
import * as Key from "../../domain/Key.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import type { Disk } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"
import * as LocalChoice from "./LocalChoice.ts"

export class LocalRules extends Context.Service<
  LocalRules,
  {
    /**
     * Takes the artifact that was found in a checkout, if any, and adds the locally mined rules where they are wanted.
     */
    readonly addTo: (checkout: string, found: RuleSet | undefined) => Effect.Effect<RuleSet | undefined>
  }
>()("workspacejson-codex/services/LocalRules") {}

/** Adds nothing. For the commands that write or check the artifact itself. */
export const layerNone: Layer.Layer<LocalRules> = Layer.succeed(LocalRules, {
  addTo: (_checkout, found) => Effect.succeed(found),
})

export type LocalRulesServices = RepositoryCache | Disk | Settings

/** What is to be mined locally. */
export interface Wanted {
  readonly checkout: string
  readonly root: string
  readonly found: RuleSet | undefined
  readonly budgetPercent: number
  /** The kind of its cache entries, which is the same in every worktree. */
  readonly kind: string
}

/** The cache entry that holds the id of the mined entry for this worktree's HEAD. */
export const pointerOf = ({ root }: Wanted): readonly [kind: string, id: string] => ["current", Hash.toName(root)]

/** What is to be mined locally, given the user's choice for this repository, if any. Undefined if nothing is. */
export const wantedBy = Effect.fnUntraced(function* (
  choice: LocalChoice.LocalChoice | undefined,
  checkout: string,
  found: RuleSet | undefined,
): Effect.fn.Return<Wanted | undefined, never, Settings> {
  const settings = yield* Settings
  if (found?.workspace.mined.run !== undefined) return undefined
  if (choice === undefined && !found?.workspace.recorded.wantsMined && !settings.isSetUp()) return undefined
  const root = found?.root ?? checkout
  const kind = `mined2-${Hash.toName(Key.relativeTo(checkout, root))}`
  return { checkout, root, found, kind, budgetPercent: choice?.budgetPercent ?? DEFAULT_BUDGET_PERCENT }
})

/** The same for the choice that is stored. It is not read where the artifact has mined data of its own. */
export const wantedIn = (
  checkout: string,
  found: RuleSet | undefined,
): Effect.Effect<Wanted | undefined, never, LocalRulesServices> =>
  found?.workspace.mined.run === undefined
    ? Effect.flatMap(LocalChoice.read(checkout), (choice) => wantedBy(choice, checkout, found))
    : Effect.undefined

export const rulesFrom = (
  { checkout, root, found, budgetPercent }: Wanted,
  outcome: Omit<Local.LocalMining, "budgetPercent">,
): RuleSet => ({
  file: found?.file ?? Key.toHost(root, Location.CANONICAL),
  root,
  checkout,
  workspace: Local.combine(found?.workspace, { ...outcome, budgetPercent }),
})

/** A server may see many repositories. */
const MOST_REMEMBERED = 8

/** Reads entries, and parses each only once. An id says all that an entry depends on, so it never goes out of date. */
export const makeReader = Effect.gen(function* () {
  const cache = yield* RepositoryCache
  const remembered = new Map<string, Local.LocalSummary>()
  return Effect.fnUntraced(function* ({ checkout, kind }: Wanted, id: string) {
    const known = remembered.get(kind + id)
    if (known !== undefined) return known
    const stored = yield* cache.read(checkout, kind, id)
    if (stored === undefined) return undefined
    const mined = Local.decode(stored)
    if (remembered.size >= MOST_REMEMBERED) remembered.clear()
    remembered.set(kind + id, mined)
    return mined
  })
})

/** For hooks: takes what the cache holds, starts no git and waits for nothing. */
export const layerCached: Layer.Layer<LocalRules, never, LocalRulesServices> = Layer.effect(
  LocalRules,
  Effect.gen(function* () {
    const context = yield* Effect.context<LocalRulesServices>()
    const cache = yield* RepositoryCache
    const read = yield* makeReader
    const addTo = Effect.fnUntraced(function* (checkout: string, found: RuleSet | undefined) {
      const wanted = yield* Effect.provideContext(wantedIn(checkout, found), context)
      if (wanted === undefined) return found
      const readAny = (id: string | undefined) => (id ? read(wanted, id) : Effect.undefined)
      const own = yield* readAny((yield* cache.read(checkout, ...pointerOf(wanted)))?.toString())
      // A worktree whose own entry is not mined yet, or was pruned, makes do with another's.
      return rulesFrom(wanted, { summary: own ?? (yield* readAny((yield* cache.ids(checkout, wanted.kind))[0])) })
    })
    return { addTo }
  }),
)
