/** Reads what our own miner stored under `generated.wjson`. A file's history is decoded when a change touches it. */
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Fields from "../json/Fields.ts"
import { error, field, type Problem, warning } from "../json/Problem.ts"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"
import * as Product from "../Product.ts"
import * as Evidence from "../rules/Evidence.ts"
import type { Fragility } from "../rules/kinds/Fragile.ts"
import * as Text from "../Text.ts"
import * as Exclusions from "./Exclusions.ts"
import { BULK_CHANGES, COMMITS_PER_FILE, type FileHistory, fromMask, LEAST_SUPPORT } from "./MinedModel.ts"
import type { MinedPair, MinedRules } from "./Workspace.ts"

export const KEY = "wjson"
export const VERSION = 1

const AT = ["generated", KEY]
const LEAST_SHARE_LISTED = 0.2
const MOST_LISTED = 10

const readers = once(() => {
  const Count = Schema.Number.check(Schema.makeFilter((value) => Number.isSafeInteger(value) && value >= 0))
  const Counts = Schema.Array(Count)
  const Run = Schema.Struct({
    commits: Count,
    budgetPerMille: Count,
    calibration: Schema.optionalKey(Schema.Struct({ threshold: Count, replayed: Count, alarms: Count })),
    excluded: Schema.Array(Schema.String),
  })
  const History = Schema.Tuple([Counts, Schema.Record(Schema.String, Count)]).check(
    Schema.makeFilter(
      ([sizes, masks]) =>
        sizes.length <= COMMITS_PER_FILE &&
        sizes.every((size) => size >= 1 && size <= BULK_CHANGES) &&
        Object.values(masks).every((mask) => mask < 2 ** sizes.length),
    ),
  )
  const expected = "what wjson mine writes"
  return {
    run: field(Run, expected),
    history: field(History, expected),
    repairCounts: field(Schema.Tuple([Count, Count, Count]), expected),
  }
})

/** The partners worth listing for a file with this history, strongest first. */
export const pairsIn = (file: Key.Key, history: FileHistory | undefined): ReadonlyArray<MinedPair> => {
  const outOf = history?.sizes.length ?? 0
  return [...(history?.partners ?? [])]
    .map(([partner, ages]) => ({ partner, together: ages.length }))
    .filter(({ together }) => together >= Math.max(LEAST_SUPPORT, LEAST_SHARE_LISTED * outOf))
    .sort((left, right) => right.together - left.together || Text.byCodeUnit(left.partner, right.partner))
    .slice(0, MOST_LISTED)
    .flatMap(({ partner, together }) => {
      const counts = `together in ${together} of its last ${Text.count(outOf, "commit")}`
      return Key.isKey(partner) ? [{ file, partner, together, outOf, counts }] : []
    })
}

/** A fragile file's recent commits, and how many of them were repairs. */
export interface RepairCounts {
  readonly path: string
  readonly changes: number
  readonly fixes: number
  readonly reverts: number
}

export interface FragileFile extends RepairCounts {
  readonly evidence: ReadonlyArray<Evidence.Evidence>
}

export const worstFirst = (left: RepairCounts, right: RepairCounts): number =>
  right.reverts - left.reverts ||
  right.fixes - left.fixes ||
  left.changes - right.changes ||
  Text.byCodeUnit(left.path, right.path)

export const describeRepairs = ({ changes, fixes, reverts }: RepairCounts): string => {
  const repairs = [
    ...(reverts > 0 ? [Text.count(reverts, "revert")] : []),
    ...(fixes > 0 ? [`${fixes} ${fixes === 1 ? "fix" : "fixes"}`] : []),
  ]
  return `${repairs.join(" and ")} in its last ${Text.count(changes, "commit")}`
}

/** The share of repairs, shrunk so that a few commits cannot give a perfect score. */
export const scoreOf = ({ changes, fixes, reverts }: RepairCounts): number =>
  Math.round((100 * (fixes + reverts)) / (changes + 2)) / 100

export const toFragility = (file: FragileFile): Fragility => ({
  origin: "mined",
  reason: describeRepairs(file),
  score: scoreOf(file),
  evidence: file.evidence,
})

/** Reads the fragile files, worst first. Their counts are under our key, and their evidence is in the file index. */
const readFragile = (
  stored: Fields.Members,
  index: unknown,
  problems: Array<Problem>,
): ReadonlyArray<readonly [Key.Key, Fragility]> =>
  Object.entries(Fields.object(stored.fragile, [...AT, "fragile"], problems) ?? {})
    .flatMap(([name, raw]) => {
      const at = [...AT, "fragile", name]
      const path = Fields.storedKey(name, at, problems)
      const counts = readers().repairCounts(raw, at, problems)
      if (path === undefined || counts === undefined) return []
      const [changes, fixes, reverts] = counts
      return [{ path, changes, fixes, reverts }]
    })
    .sort(worstFirst)
    .map((file) => {
      const indexed = Predicate.isObject(index) ? index[file.path] : undefined
      const raw = Predicate.isObject(indexed) ? indexed.evidence : undefined
      const evidence = Evidence.list(raw, ["generated", "fileIndex", file.path, "evidence"], problems) ?? []
      return [file.path, toFragility({ ...file, evidence })]
    })

/** The standard's own generator, under its two names. It writes `generated` anew, without our data. */
const GENERATORS: ReadonlyArray<unknown> = ["@workspacejson/cli", "agents-audit"]

const producerOf = ({ by }: Fields.Members): unknown => (Predicate.isObject(by) ? by.name : undefined)

/** Returns a warning if another tool has written over the section, and so switched our mined findings off. */
export const droppedIn = (generated: Fields.Members): ReadonlyArray<Problem> => {
  const producer = producerOf(generated)
  if (producer === Product.name || !(GENERATORS.includes(producer) || KEY in generated)) return []
  const message = `was last written by ${Text.quote(String(producer), 40)}, which drops wjson's mined data, so wjson's mined findings are off`
  const remedy = 'Run wjson mine after that tool, or set "minedFindings": true in "manual" to mine outside this file.'
  return [warning(["generated"], message, remedy)]
}

/**
 * Reads our mined data, or returns undefined if another tool wrote the section or its version is unknown. Flaws in its
 * outline are added to `structural` now. Those in single entries are found only when `problems` is called.
 */
export const read = (
  generated: Fields.Members,
  exclude: ReadonlyArray<string>,
  structural: Array<Problem>,
): MinedRules | undefined => {
  const stored = producerOf(generated) === Product.name ? Fields.object(generated[KEY], AT, structural) : undefined
  if (stored === undefined) return undefined
  if (stored.version !== VERSION) {
    structural.push(
      error([...AT, "version"], `is not ${VERSION}, so only the standard's own fields are read`, "Upgrade wjson."),
    )
    return undefined
  }
  const run = readers().run(stored.run ?? {}, [...AT, "run"], structural)
  if (run === undefined) return undefined
  const histories = Fields.object(stored.files, [...AT, "files"], structural) ?? {}
  const isExcluded = Exclusions.matcher(exclude)

  const decode = (path: string, problems: Array<Problem>): FileHistory | undefined => {
    const history = Object.hasOwn(histories, path)
      ? readers().history(histories[path], [...AT, "files", path], problems)
      : undefined
    if (history === undefined) return undefined
    const [sizes, masks] = history
    const kept = Object.entries(masks).filter(([partner]) => !isExcluded(partner))
    return { sizes, partners: new Map(kept.map(([partner, mask]) => [partner, fromMask(mask)])) }
  }
  const decoded = new Map<string, FileHistory | undefined>()
  const historyOf = (path: string): FileHistory | undefined => {
    if (Object.hasOwn(histories, path) && !decoded.has(path))
      decoded.set(path, isExcluded(path) ? undefined : decode(path, []))
    return decoded.get(path)
  }

  return {
    origin: "mined",
    run,
    budgetPercent: run.budgetPerMille / 10,
    storedHistory: historyOf,
    fragile: once(() => new Map(readFragile(stored, generated.fileIndex, []).filter(([key]) => !isExcluded(key)))),
    pairs: (key) => pairsIn(key, historyOf(key)),
    predict: () => [],
    pairedFiles: () => Object.keys(histories).filter(Key.isKey),
    problems: once(() => {
      const problems: Array<Problem> = []
      readFragile(stored, generated.fileIndex, problems)
      for (const [path, raw] of Object.entries(histories)) readers().history(raw, [...AT, "files", path], problems)
      return problems.map((problem) => ({ ...problem, remedy: "Run wjson mine." }))
    }),
  }
}
