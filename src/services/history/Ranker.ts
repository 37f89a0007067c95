/** Names the files that a change seems to have left out, from its diff, the tree and the history. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Key from "../../domain/Key.ts"
import * as Advice from "../../domain/ranker/Advice.ts"
import * as Sources from "../../domain/ranker/Sources.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import type { Rules, Suggestion } from "../../domain/verdict/Verdict.ts"
import type { RepositoryCache } from "../cache/RepositoryCache.ts"
import { type Change, isWhole, type ReadError } from "../change/Change.ts"
import type { Git } from "../git/Git.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Indexes, NOT_READY } from "./Indexes.ts"
import { Objects, type Scope } from "./Objects.ts"
import * as Reading from "./Reading.ts"

export interface Suggestions {
  /** Sure enough to be called missing. */
  readonly missing: ReadonlyArray<Suggestion>
  /** Further files worth a look, best first. */
  readonly leads: ReadonlyArray<Suggestion>
  /** History could not judge a turn: its index is not ready yet, and nothing mined knows the touched files. */
  readonly lacksHistory?: boolean
}

const NOTHING: Suggestions = { missing: [], leads: [] }

/** A change of more files is a reformat, an import or a release, and is not ranked. */
const MOST_FILES = 100

const scopeOf = ({ root, checkout, workspace }: Rules): Scope | undefined =>
  checkout === undefined ? undefined : { root, checkout, exclude: workspace.recorded.exclude() }

/** A folder whose name has a wildcard in it would be read as a glob. */
const isPlainFolder = (path: string): path is Pattern.Pattern => Pattern.isFolder(path) && Pattern.isPattern(path)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const indexes = yield* Indexes

  /** A hook takes what is ready. Anything else waits for the index of the commit that the change starts from. */
  const indexFor = (scope: Scope, { source, base }: Change) =>
    source === "edit"
      ? indexes.glance(scope)
      : source === "turn"
        ? indexes.nearest(scope, base ?? "HEAD")
        : indexes.at(scope, base ?? "HEAD")

  const rank = Effect.fnUntraced(
    function* (rules: Rules, change: Change, touched: ReadonlyArray<Key.Key>) {
      const { run, model } = rules.workspace.mined
      if (run === undefined || touched.length > 10 * MOST_FILES) return NOTHING
      const isExcluded = Exclusions.matcher(rules.workspace.recorded.exclude())
      const keys = touched.filter((key) => !isExcluded(key))
      if (keys.length === 0 || keys.length > MOST_FILES) return NOTHING

      const digests = yield* Reading.digests(rules.root, change, keys)
      if (Advice.needsNothing(digests)) return NOTHING
      const scope = scopeOf(rules)
      const index = scope && (yield* indexFor(scope, change))
      const subject = Sources.subjectOf(digests, index === NOT_READY ? undefined : index, model?.historyOf)
      const draft = Advice.draft(subject, { budgetPercent: run.budgetPerMille / 10, isWhole: isWhole(change) })
      const texts = new Map<string, string | undefined>()
      for (const key of draft.filesToRead.filter(Key.isKey))
        texts.set(key, yield* change.read(Key.toHost(rules.root, key), "after"))

      const suggestions: Array<Suggestion> = []
      for (const { file, partner, why, level, needsOwnEdit } of draft.check((path) => texts.get(path))) {
        if (!Key.isKey(file) || !(Key.isKey(partner) || isPlainFolder(partner))) continue
        const isGenerated = Key.isKey(partner) && (yield* Reading.isGenerated(disk, rules, partner, texts.get(partner)))
        suggestions.push({
          file,
          partner,
          why,
          isGenerated,
          needsOwnEdit,
          isStrong: level !== "lead",
          onlyWarns: level !== "may deny",
        })
      }
      const missing = isWhole(change) ? suggestions.filter(({ isStrong }) => isStrong) : []
      const lacksHistory = index === NOT_READY && keys.every((key) => model?.historyOf(key) === undefined)
      return { missing, leads: suggestions.slice(missing.length), lacksHistory }
    },
    Effect.scoped,
    // An edit reads the index with no checksum, so damage to it can show as anything.
    (ranking, _rules, change) =>
      change.source === "edit"
        ? Effect.catchDefect(ranking, (defect) => Log.noting("ranking", NOTHING)({ message: String(defect) }))
        : ranking,
  )

  return Ranker.of({
    rank,
    prepare: (rules) => {
      const scope = scopeOf(rules)
      return (scope === undefined ? Effect.undefined : indexes.at(scope, "HEAD")).pipe(
        // No verdict depends on this: whoever needs the index builds it again, and then reports the failure.
        Effect.catchTag("GitError", Log.noting("the ranker's index", undefined)),
        Effect.map((index) => ({ isUnsaved: index?.isUnsaved === true })),
      )
    },
  })
})

export class Ranker extends Context.Service<
  Ranker,
  {
    /** `touched` holds the keys of the change's files that these rules own. An edit gets only strong leads. */
    readonly rank: (
      rules: Rules,
      change: Change,
      touched: ReadonlyArray<Key.Key>,
    ) => Effect.Effect<Suggestions, ReadError>
    /** Brings the index up to HEAD, and says if the cache could not take it. */
    readonly prepare: (rules: Rules) => Effect.Effect<{ readonly isUnsaved: boolean }>
  }
>()("workspacejson-codex/services/Ranker") {
  static readonly layerNoDeps: Layer.Layer<Ranker, never, Disk | Git | RepositoryCache> = Layer.effect(
    Ranker,
    make,
  ).pipe(Layer.provide(Indexes.layerNoDeps), Layer.provide(Objects.layerNoDeps))
}
