/**
 * Exports a history as the artifact's `generated` section. Lists and maps are in path order, so that a refresh is a
 * small diff.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Amend from "../artifact/Amend.ts"
import * as Stored from "../artifact/Mined.ts"
import { toMask } from "../artifact/MinedModel.ts"
import { KNOWN_VERSIONS } from "../artifact/Normalize.ts"
import * as JsonEdit from "../json/JsonEdit.ts"
import * as JsonText from "../json/JsonText.ts"
import * as Layout from "../json/Layout.ts"
import * as Product from "../Product.ts"
import * as Text from "../Text.ts"
import { forFirstRelease } from "./compatibility/Calibration.ts"
import type { Findings } from "./Findings.ts"
import type { Framework } from "./Frameworks.ts"
import type { Past } from "./Past.ts"

export interface ExportInput {
  readonly past: Past
  /** The commit that the export is said to be of. */
  readonly basis: string
  readonly findings: Findings
  readonly budgetPercent: number
  /** The time of that commit. The clock's would give other bytes for the same history. */
  readonly seconds: number
  readonly excluded: ReadonlyArray<string>
  readonly frameworks: ReadonlyArray<Framework>
}

const SPEC_VERSION = "0.4"

/** Marks the layout of the first release, with a long line for each file, which no formatter accepts. */
const UNFORMATTED = '"run": {"commits":'

const sortedBy = <A>(items: Iterable<A>, nameOf: (item: A) => string): ReadonlyArray<A> =>
  [...items].sort((left, right) => Text.byCodeUnit(nameOf(left), nameOf(right)))

const record = <A, B>(entries: Iterable<readonly [string, A]>, convert: (value: A) => B): Record<string, B> =>
  Object.fromEntries(sortedBy(entries, ([name]) => name).map(([name, value]) => [name, convert(value)]))

const toJson = ({ past, basis, findings, budgetPercent, seconds, excluded, frameworks }: ExportInput): object => {
  const { calibration, shapes, histories } = forFirstRelease(past, budgetPercent)
  const fragile = new Map(sortedBy(findings.fragile, ({ path }) => path).map((file) => [file.path, file]))
  return {
    specVersion: SPEC_VERSION,
    generatedAt: new Date(seconds * 1000).toISOString(),
    by: { name: Product.name, version: Product.version },
    basisRevision: basis,
    frameworkManifest: frameworks,
    coChange: sortedBy(findings.pairs, ({ files }) => files.join("\0")),
    fragility: [...fragile.values()].map((file) => ({
      file: file.path,
      changeCount: file.changes,
      revertCount: file.reverts,
      revertRate: Math.round((100 * file.reverts) / file.changes) / 100,
      fragilityScore: Stored.scoreOf(file),
      excluded: false,
    })),
    fileIndex: record(
      [...past.tree].map((path) => [path, fragile.get(path)]),
      (file) => (file === undefined ? {} : { fragility: Stored.scoreOf(file), evidence: file.evidence }),
    ),
    [Stored.KEY]: {
      version: Stored.VERSION,
      run: {
        commits: findings.commits,
        budgetPerMille: Math.round(budgetPercent * 10),
        calibration,
        excluded,
      },
      shapes: Object.fromEntries([...shapes].filter(([, row]) => row.some(Boolean))),
      fragile: record(fragile, ({ changes, fixes, reverts }) => [changes, fixes, reverts]),
      files: record(histories, ({ sizes, partners }) => [sizes, record(partners, toMask)]),
    },
  }
}

const memberAt = (root: unknown, ...path: ReadonlyArray<string>): unknown =>
  path.reduce((value, name) => (Predicate.isObject(value) ? value[name] : undefined), root)

/** Replaces the sections that a producer owns, and never touches `manual`. `usual` is the style for a new artifact. */
export const write =
  (input: ExportInput, usual: Layout.Style = Layout.PRETTIER): JsonEdit.TextEdit =>
  (found) =>
    Result.flatMap(JsonText.toValue(found), (root) => {
      const spec = memberAt(root, "generated", "specVersion") ?? SPEC_VERSION
      const own = memberAt(root, "generated", Stored.KEY, "version")
      if (!KNOWN_VERSIONS.includes(String(spec)) || Number(own) > Stored.VERSION) {
        return Result.fail("it was written in a version that this wjson does not know")
      }
      const text = Result.getOrElse(Amend.indentBlank(usual)(found), () => found)
      const style = Layout.styleOf(text, usual)
      const { commits, isLongEnough, fragile } = input.findings
      const health = {
        intelligenceState: isLongEnough ? "OBSERVING" : "INSUFFICIENT_DATA",
        observationCount: commits,
        fragileFileCount: fragile.length,
      }
      return JsonEdit.inTurn(text, [
        ...(memberAt(root, "version") === undefined ? [] : [JsonEdit.setTo(["version"], SPEC_VERSION)]),
        ...["generated", "manual", "agents"].flatMap((name) =>
          memberAt(root, name) === undefined ? [JsonEdit.setTo([name], {})] : [],
        ),
        JsonEdit.update("health", health, style),
        JsonEdit.update("generated", toJson(input), style, text.includes(UNFORMATTED)),
      ])
    })
