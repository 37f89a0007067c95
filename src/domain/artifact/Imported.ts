/** Reads the standard's `coChange` and `fragility` when another tool wrote them. Such rules advise and never deny. */
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Fields from "../json/Fields.ts"
import { error, field, type Problem } from "../json/Problem.ts"
import type { Key } from "../Key.ts"
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"
import type { Fragility } from "../rules/kinds/Fragile.ts"
import * as Text from "../Text.ts"
import type { MinedPair, MinedRules } from "./Workspace.ts"

/** The counts do not say which file needs the other, so a pair warns only if it nearly always changes together. */
const STRONG_SHARE = 0.7
const STRONG_COMMITS = 5
const FRAGILE_SCORE = 0.5

const REMEDY = "Run the tool that wrote it again, or wjson mine."

const readers = once(() => {
  const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))
  const files = Schema.Tuple([Schema.String, Schema.String])
  const absent = Schema.optionalKey(Schema.Never)
  const Observed = Schema.Struct({
    files,
    support: Count,
    occurrences: Count,
    rate: absent,
    generated: Schema.optionalKey(Schema.Boolean),
  }).check(Schema.makeFilter(({ support, occurrences }) => occurrences >= Math.max(1, support)))
  const Legacy = Schema.Struct({
    files,
    support: absent,
    occurrences: Count,
    rate: Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 })),
    generated: Schema.Boolean,
  })
  const Fragile = Schema.Struct({
    file: Schema.String,
    changeCount: Count,
    revertCount: Count,
    fragilityScore: Schema.Finite,
    excluded: Schema.optionalKey(Schema.Boolean),
  })
  return {
    pair: field(
      Schema.Union([Observed, Legacy]),
      "two files with either whole counts (support at most occurrences, occurrences at least 1) or a rate and a generated flag",
    ),
    fragile: field(Fragile, "a file with its changeCount, revertCount and fragilityScore"),
  }
})

type ImportedPair = MinedPair & { readonly isStrong: boolean }

const readPairs = (
  generated: Fields.Members,
  problems: Array<Problem>,
): ReadonlyMap<Key, ReadonlyArray<ImportedPair>> => {
  const section = ["generated", "coChange"]
  const pairs = new Map<string, ImportedPair>()
  const forms = new Set<"counts" | "rate">()
  Fields.list(generated.coChange, section, problems)?.forEach((raw, index) => {
    const at = [...section, index]
    const entry = readers().pair(raw, at, problems)
    if (entry === undefined) return
    const [left, right] = entry.files.map((file, side) => Fields.storedKey(file, [...at, "files", side], problems))
    forms.add(entry.rate === undefined ? "counts" : "rate")
    const outOf = entry.occurrences
    const together = entry.support ?? Math.round(entry.rate * outOf)
    if (left === undefined || right === undefined || left === right || together === 0) return
    const counts =
      entry.rate === undefined
        ? `together in ${together} of the ${outOf} commits that touched either`
        : `a rate of ${entry.rate} over ${Text.count(outOf, "occurrence")}`
    const isStrong = entry.generated !== true && together >= STRONG_COMMITS && together / outOf >= STRONG_SHARE
    pairs.set(`${left}\0${right}`, { file: left, partner: right, together, outOf, counts, isStrong })
    pairs.set(`${right}\0${left}`, { file: right, partner: left, together, outOf, counts, isStrong })
  })
  if (forms.size > 1) problems.push(error(section, "mixes counts with legacy rates", REMEDY))
  const basis = generated.basisRevision
  if (forms.has("counts") && !(Predicate.isString(basis) && isCommitId(basis))) {
    problems.push(error(["generated", "basisRevision"], "must be a full commit id when coChange has counts", REMEDY))
  }
  const strongestFirst = [...pairs.values()].sort((a, b) => b.together / b.outOf - a.together / a.outOf)
  return MultiMap.groupBy(strongestFirst, ({ file }) => file)
}

const readFragility = (generated: Fields.Members, problems: Array<Problem>): ReadonlyMap<Key, Fragility> => {
  const section = ["generated", "fragility"]
  const fragile = new Map<Key, Fragility>()
  Fields.list(generated.fragility, section, problems)?.forEach((raw, index) => {
    const entry = readers().fragile(raw, [...section, index], problems)
    const key = entry && Fields.storedKey(entry.file, [...section, index, "file"], problems)
    if (!entry || !key || entry.excluded || (entry.revertCount === 0 && entry.fragilityScore < FRAGILE_SCORE)) return
    const reason = `${Text.count(entry.revertCount, "revert")} in ${Text.count(entry.changeCount, "change")}`
    fragile.set(key, { origin: "imported", reason, score: entry.fragilityScore, evidence: [] })
  })
  return fragile
}

export const isCommitId = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text)

export const read = (generated: Fields.Members): MinedRules => {
  const problems: Array<Problem> = []
  const pairs = once(() => readPairs(generated, problems))
  const fragile = once(() => readFragility(generated, problems))
  return {
    origin: "imported",
    fragile,
    pairs: (key) => pairs().get(key) ?? [],
    predict: (touched) =>
      pairs().size === 0 ? [] : touched.flatMap((key) => pairs().get(key) ?? []).filter(({ isStrong }) => isStrong),
    pairedFiles: () => [...pairs().keys()],
    problems: () => {
      pairs()
      fragile()
      return problems
    },
  }
}
