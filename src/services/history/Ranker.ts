/** Names the files that a change seems to have left out, from its diff, the tree and the history. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Key from "../../domain/Key.ts"
import * as Advice from "../../domain/ranker/Advice.ts"
import * as Sources from "../../domain/ranker/Sources.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import type { Prediction, RuleSet, Unchecked } from "../../domain/verdict/Verdict.ts"
import { type Change, isWhole, type ReadError } from "../change/Change.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { readDigests } from "./ChangeDigests.ts"
import { History } from "./History.ts"
import { NOT_READY } from "./IndexCache.ts"
import { isGenerated } from "./IsGenerated.ts"
import { type Scope, scopeOf } from "./Scope.ts"

export interface Predictions {
  /** Sure enough to be called missing. */
  readonly missing: ReadonlyArray<Prediction>
  /** Further files worth a look, best first. */
  readonly leads: ReadonlyArray<Prediction>
  /** What history could not tell about the change. */
  readonly unchecked?: ReadonlyArray<Unchecked>
}

const NOTHING: Predictions = { missing: [], leads: [] }

/** A change of more files is a reformat, an import or a release, and is not ranked. */
const MOST_FILES = 100

const HISTORY_NOT_READY: Unchecked = {
  message: "History could not judge this turn yet, since its index is still being built. Later turns will have it.",
  atWorst: "warn",
}

const CURRENT: Freshness.Freshness = { _tag: "Behind", commits: 0 }

/** A folder whose name has a wildcard in it would be read as a glob. */
const isPlainFolder = (path: string): path is Pattern.Pattern => Pattern.isFolder(path) && Pattern.isPattern(path)

const make = Effect.gen(function* () {
  const withDisk = Effect.provideService(Disk, yield* Disk)
  const history = yield* History
  const repository = yield* Repository

  /** A hook takes what is ready. Anything else waits for the index of the commit that the change starts from. */
  const indexFor = (scope: Scope, { source, base }: Change) => {
    if (source === "edit") return history.indexUsedLast(scope)
    return source === "turn" ? history.nearestIndex(scope, base ?? "HEAD") : history.indexAt(scope, base ?? "HEAD")
  }

  const rank = Effect.fnUntraced(
    function* (rules: RuleSet, change: Change, touched: ReadonlyArray<Key.Key>) {
      const { budgetPercent, storedHistory } = rules.workspace.mined
      if (budgetPercent === undefined || touched.length > 10 * MOST_FILES) return NOTHING
      const isExcluded = Exclusions.matcher(rules.workspace.recorded.exclude())
      const keys = touched.filter((key) => !isExcluded(key))
      if (keys.length === 0 || keys.length > MOST_FILES) return NOTHING

      const digests = yield* readDigests(rules.root, change, keys)
      if (Advice.needsNothing(digests)) return NOTHING
      const scope = scopeOf(rules)
      const found = scope && (yield* indexFor(scope, change))
      const index = found === NOT_READY ? undefined : found
      const judged = Sources.prepare(digests, index, storedHistory)
      const draft = Advice.draft(judged, { budgetPercent, isWhole: isWhole(change) })
      const texts = new Map<string, string | undefined>()
      for (const key of draft.filesToRead.filter(Key.isKey))
        texts.set(key, yield* change.read(Key.toHost(rules.root, key), "after"))

      const advice = draft.check((path) => texts.get(path))

      // The end of a turn may have to use an older index. Its age matters only to a finding that could deny.
      const mayDeny = isWhole(change) && advice.some(({ level }) => level === "may deny")
      const indexAge =
        mayDeny && scope && index?.asOf ? yield* repository.freshness(scope.checkout, index.asOf) : CURRENT

      const predictions: Array<Prediction> = []
      for (const { file, partner, why, level, needsOwnEdit } of advice) {
        if (!Key.isKey(file) || !(Key.isKey(partner) || isPlainFolder(partner))) continue
        const seemsGenerated = Key.isKey(partner) && (yield* withDisk(isGenerated(rules, partner, texts.get(partner))))
        const isFromIndex = index !== undefined && !Sources.usesStoredHistory(judged, file)
        const onlyWarns = level !== "may deny" || (isFromIndex && !Freshness.mayDeny(indexAge))
        predictions.push({
          file,
          partner,
          why,
          isGenerated: seemsGenerated,
          needsOwnEdit,
          isStrong: level !== "lead",
          onlyWarns,
          isFromIndex,
        })
      }

      const unchecked: Array<Unchecked> = []
      if (found === NOT_READY && keys.every((key) => storedHistory?.(key) === undefined))
        unchecked.push(HISTORY_NOT_READY)
      if (indexAge._tag === "Unknown") unchecked.push({ message: Freshness.describe(indexAge), atWorst: "deny" })
      const missing = isWhole(change) ? predictions.filter(({ isStrong }) => isStrong) : []
      return { missing, leads: predictions.slice(missing.length), unchecked }
    },
    Effect.scoped,
    // An edit reads the index with no checksum, so damage to it can show as anything.
    (ranking, _rules, change) =>
      change.source === "edit"
        ? Effect.catchDefect(ranking, (defect) => Log.noting("ranking", NOTHING)({ message: String(defect) }))
        : ranking,
  )

  return Ranker.of({ rank })
})

export class Ranker extends Context.Service<
  Ranker,
  {
    /** `touched` holds the keys of the change's files that these rules own. An edit gets only strong leads. */
    readonly rank: (
      rules: RuleSet,
      change: Change,
      touched: ReadonlyArray<Key.Key>,
    ) => Effect.Effect<Predictions, ReadError>
  }
>()("workspacejson-codex/services/Ranker") {
  static readonly layerNoDeps: Layer.Layer<Ranker, never, Disk | History | Repository> = Layer.effect(Ranker, make)
}
