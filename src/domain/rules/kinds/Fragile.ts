/**
 * A fragile file: every change to it draws a notice. If it has evidence, a change that leaves out a partner is denied.
 */
import * as Predicate from "effect/Predicate"
import * as Fields from "../../json/Fields.ts"
import { warning } from "../../json/Problem.ts"
import type { Key } from "../../Key.ts"
import * as MultiMap from "../../MultiMap.ts"
import * as Text from "../../Text.ts"
import * as Evidence from "../Evidence.ts"
import { ownPath, type RuleKind } from "../RuleKind.ts"

/** Where a rule comes from: a person `recorded` it, wjson `mined` it, or it was `imported` from another tool's data. */
export type Origin = "recorded" | "mined" | "imported"

/** Why a file is fragile, by history and by the person who recorded it. */
export interface BothReasons {
  readonly mined: string
  readonly recorded: string
}

export interface Fragility extends Evidence.Grounds {
  /** The two parts of `reason`, if it joins a mined reason and a recorded one. */
  readonly bothReasons?: BothReasons
  readonly origin: Origin
  readonly score: number | undefined
}

export interface Fragile extends Fragility {
  readonly key: Key
}

export const SHORTHAND = "is read, but the standard's schema allows only an object here"

/** Merges several entries for one file: all their reasons, all their evidence, and the highest score. */
export const merge = (entries: ReadonlyArray<Fragility>): Fragility | undefined => {
  if (entries.length < 2) return entries[0]
  const scores = entries.map(({ score }) => score).filter(Predicate.isNotUndefined)
  const reasons = new Set(entries.map(({ reason }) => reason).filter(Predicate.isNotUndefined))
  const evidence = new Map(entries.flatMap((entry) => entry.evidence).map((record) => [JSON.stringify(record), record]))
  return {
    origin: "recorded",
    reason: [...reasons].join("; ") || undefined,
    score: scores.length === 0 ? undefined : scores.reduce((left, right) => Math.max(left, right)),
    evidence: [...evidence.values()],
  }
}

export const kind: RuleKind<Fragile> = {
  section: "fragileFiles",
  noun: "fragile file",
  role: "rule",
  takesPatterns: false,
  subjectsIn: ownPath,

  read: (raw, at, problems) => {
    const entry: Fields.Members = Predicate.isObject(raw) ? raw : { path: raw }
    const key = Fields.typedKey(entry.path ?? entry.file, at, problems)
    if (key === undefined) return undefined
    if (entry !== raw) problems.push(warning(at, SHORTHAND, 'Write {"path": "...", "reason": "..."}.'))
    const { reason, evidence } = Evidence.groundsIn(entry, at, problems)
    const score = Fields.number(entry.score ?? entry.fragility, [...at, "score"], problems)
    return { key, origin: "recorded", reason, score, evidence }
  },

  outline: ({ key, reason, evidence }) => ({ subjects: [key], partners: [], reason, evidence }),

  describe: ({ key }, show) => `${show(key)} is fragile`,

  weakened: (earlier, later, nameNow) =>
    [...MultiMap.groupBy(earlier.all(), ({ key }) => key)].flatMap(([key, before]) => {
      const after = later.about(nameNow(key))
      if (after.length === 0) return `${Text.fileName(key)} is no longer recorded as fragile`
      const lostEvidence = before.some(Evidence.isEvidenced) && !after.some(Evidence.isEvidenced)
      return lostEvidence ? `${Text.fileName(key)} lost its evidence` : []
    }),
}
