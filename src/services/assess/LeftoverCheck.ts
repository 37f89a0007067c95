/** Runs the search for leftovers on a change, and reconciles what it finds with the ranker's predictions. */

import * as Effect from "effect/Effect"
import { hasFindingsOn } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Sweep from "../../domain/leftovers/Sweep.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Text from "../../domain/Text.ts"
import type { Leftover, Prediction, RuleSet, Touched } from "../../domain/verdict/Verdict.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { type Change, pathsOf, READ_FAILURES } from "../change/Change.ts"
import { WORKING_TREE } from "../git/Sides.ts"
import { isGenerated } from "../history/IsGenerated.ts"
import type { Predictions } from "../history/Ranker.ts"
import { Leftovers } from "../leftovers/Leftovers.ts"
import type { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { UncheckedParts } from "./UncheckedParts.ts"

export interface LeftoverCheck {
  /** Returns the lines that a touched file's edit left behind. */
  readonly leftoversOf: (path: string) => ReadonlyArray<Leftover>
  /**
   * Drops the predictions that the search has answered: a file with a leftover is already named by its line, and a
   * lockfile needs no edit if nothing that it records has changed. Adds a lead for each line that the change replaced
   * and another file still has.
   */
  readonly refine: (rules: RuleSet, predictions: Predictions) => Predictions
}

/** More would fill any message, and any page of annotations. */
const MOST_LEFTOVERS = 500

/** How many files with a leftover are read to see whether they are generated. A message seldom names more. */
const MOST_FILES_EXAMINED = 20

/** Says how to regenerate the file, if it is generated. Returns undefined for any other file. */
const remedyFor = Effect.fnUntraced(
  function* (change: Change, rules: RuleSet | undefined, path: string) {
    const key = rules && Key.fromHost(rules.root, path)
    if (rules === undefined || key === undefined) return undefined
    const seemsGenerated = yield* isGenerated(rules, key, yield* change.read(path, "after"))
    return Wording.regenerate(rules, key, seemsGenerated) || undefined
  },
  Effect.catchTag(READ_FAILURES, Log.noting("whether a file is generated", undefined)),
)

/**
 * Orders the ranker's leads and the search's, and names each partner once. The search's best lead comes second: it is
 * right less often than the ranker's best, and more often than the ranker's others.
 */
const mergeLeads = (
  ranked: ReadonlyArray<Prediction>,
  searched: ReadonlyArray<Prediction>,
): ReadonlyArray<Prediction> => {
  const all = [...ranked.slice(0, 1), ...searched.slice(0, 1), ...ranked.slice(1), ...searched]
  return [...MultiMap.groupBy(all, ({ partner }) => partner).values()].flatMap((same) => same.slice(0, 1))
}

/** Searches each checkout of a change whose artifact has findings on. A search that fails is added to `unchecked`. */
export const run = Effect.fnUntraced(function* (
  change: Change,
  touched: ReadonlyMap<RuleSet, ReadonlyArray<Touched>>,
  unchecked: UncheckedParts,
): Effect.fn.Return<LeftoverCheck, never, Disk | Leftovers> {
  const leftovers = yield* Leftovers
  const searched = change.spans.length === 0 ? [] : [...touched].filter(([{ workspace }]) => hasFindingsOn(workspace))
  const causes = new Map(searched.flatMap(([, files]) => files.map((file) => [file.path, file] as const)))
  const changed = new Set(causes.size === 0 ? [] : pathsOf(change))
  const byCause = new Map<string, Array<Leftover>>()
  const leads = new Map<RuleSet, Array<Prediction>>()
  const remedies = new Map<string, string | undefined>()
  const answered = new Set<string>()

  for (const span of change.spans) {
    // Work that a turn has left on another branch is not in the files that the agent now sees.
    if (change.source === "turn" && span.after !== WORKING_TREE) continue
    const toPath = (name: string): string => Key.toHost(span.checkout, name)
    if (![...span.statuses.keys()].some((name) => causes.has(toPath(name)))) continue
    const found = yield* Effect.catchTag(
      leftovers.search(span, {
        millis: change.source === "turn" ? Limits.searchInHookMillis : undefined,
        earlierLinesIn: (name) => change.earlierWork?.linesIn(toPath(name)),
      }),
      ["DiskError", "GitError", "SearchTooLarge"],
      unchecked.noting("Leftovers", () => "warn", undefined),
    )
    if (found === undefined) continue
    for (const path of found.unaffectedLockfiles) answered.add(path)
    if (found.skipped.length > 0) unchecked.add({ message: Sweep.skippedFiles(found.skipped), atWorst: "none" })
    const proven = found.sightings.filter(({ isLead }) => !isLead)
    if (proven.length > MOST_LEFTOVERS)
      unchecked.add({
        message: `Only ${MOST_LEFTOVERS} of ${Text.count(proven.length, "leftover")} are listed.`,
        atWorst: "none",
      })

    for (const { cause, name, line, text, why, stale } of proven.slice(0, MOST_LEFTOVERS)) {
      const path = toPath(name)
      if (!remedies.has(path) && remedies.size < MOST_FILES_EXAMINED)
        remedies.set(path, yield* remedyFor(change, causes.get(toPath(cause))?.rules, path))
      const remedy = remedies.get(path)
      MultiMap.add(byCause, toPath(cause), { path, line, text, why, stale, isInTouchedFile: changed.has(path), remedy })
      answered.add(path)
    }
    for (const { cause, name, line, text, why } of found.sightings.filter(({ isLead }) => isLead)) {
      const file = causes.get(toPath(cause))
      const partner = file && Key.fromHost(file.rules.root, toPath(name))
      if (file === undefined || partner === undefined || changed.has(toPath(name))) continue
      const fact = `${Text.fileName(partner)}:${line} still says ${Text.quote(text, 100)}, though ${why}`
      MultiMap.add(leads, file.rules, { file: file.key, partner, why: fact, isStrong: false, isGenerated: false })
    }
  }

  return {
    leftoversOf: (path) => (causes.has(path) ? byCause.get(path) : undefined) ?? [],
    refine: (rules, predictions) => {
      const isOpen = ({ partner }: Pick<Prediction, "partner">): boolean =>
        !answered.has(Key.toHost(rules.root, partner))
      return {
        ...predictions,
        missing: predictions.missing.filter(isOpen),
        leads: mergeLeads(predictions.leads, leads.get(rules) ?? []).filter(isOpen),
      }
    },
  }
})
