/** Writes the `generated` section: one line for each file or pair, in path order, so that a refresh is a small diff. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as JsonEdit from "../artifact/JsonEdit.ts"
import * as JsonText from "../artifact/JsonText.ts"
import * as Stored from "../artifact/Mined.ts"
import { KNOWN_VERSIONS } from "../artifact/Normalize.ts"
import * as Product from "../Product.ts"
import * as Text from "../Text.ts"
import type { Framework } from "./Frameworks.ts"
import type { Mined } from "./Mine.ts"
import { toMask } from "./Model.ts"

export interface Section {
  readonly mined: Mined
  readonly basis: string
  /** The basis's own time, so that the same history gives the same bytes. */
  readonly seconds: number
  readonly tree: ReadonlySet<string>
  readonly excluded: ReadonlyArray<string>
  readonly frameworks: ReadonlyArray<Framework>
}

const SPEC_VERSION = "0.4"

type Member = readonly [name: string, json: string]

const print = ({ mined, basis, seconds, tree, excluded, frameworks }: Section, unit: string): string => {
  const json = (value: unknown): string => JSON.stringify(value)
  const block = (open: string, lines: ReadonlyArray<string>, close: string): string =>
    lines.length === 0 ? open + close : `${open}${`\n${lines.join(",\n")}`.replaceAll("\n", `\n${unit}`)}\n${close}`
  const object = (members: ReadonlyArray<Member>): string =>
    block(
      "{",
      members.map(([name, value]) => `${json(name)}: ${value}`),
      "}",
    )
  const list = (items: ReadonlyArray<unknown>): string => block("[", items.map(json), "]")
  const byName = <A>(entries: Iterable<readonly [string, A]>): ReadonlyArray<readonly [string, A]> =>
    [...entries].sort(([left], [right]) => Text.byCodeUnit(left, right))

  const fragile = new Map(
    byName(
      mined.fragile.map((file) => [
        file.path,
        { ...file, score: Stored.scoreOf(file.changes, file.fixes, file.reverts) },
      ]),
    ),
  )
  const indexEntry = (path: string): string => {
    const file = fragile.get(path)
    return file === undefined
      ? "{}"
      : object([
          ["fragility", json(file.score)],
          ["evidence", list(file.evidence)],
        ])
  }
  const run = {
    commits: mined.commits,
    budgetPerMille: Math.round(mined.budgetPercent * 10),
    calibration: mined.calibration,
    excluded,
  }
  return object([
    ["specVersion", json(SPEC_VERSION)],
    ["generatedAt", json(new Date(seconds * 1000).toISOString())],
    ["by", json({ name: Product.name, version: Product.version })],
    ["basisRevision", json(basis)],
    ["frameworkManifest", list(frameworks)],
    ["coChange", list(byName(mined.pairs.map((pair) => [pair.files.join("\0"), pair])).map(([, pair]) => pair))],
    [
      "fragility",
      list(
        [...fragile.values()].map(({ path, changes, reverts, score }) => ({
          file: path,
          changeCount: changes,
          revertCount: reverts,
          revertRate: Math.round((100 * reverts) / changes) / 100,
          fragilityScore: score,
          excluded: false,
        })),
      ),
    ],
    ["fileIndex", object([...tree].sort().map((path) => [path, indexEntry(path)]))],
    [
      Stored.KEY,
      object([
        ["version", json(Stored.VERSION)],
        ["run", json(run)],
        ["shapes", json(Object.fromEntries([...mined.shapes].filter(([, row]) => row.some(Boolean))))],
        [
          "fragile",
          object([...fragile].map(([path, { changes, fixes, reverts }]) => [path, json([changes, fixes, reverts])])),
        ],
        [
          "files",
          object(
            [...mined.histories].map(([path, { sizes, partners }]) => [
              path,
              json([sizes, Object.fromEntries(byName(partners).map(([partner, ages]) => [partner, toMask(ages)]))]),
            ]),
          ),
        ],
      ]),
    ],
  ])
}

const memberAt = (root: unknown, ...path: ReadonlyArray<string>): unknown =>
  path.reduce((value, name) => (Predicate.isObject(value) ? value[name] : undefined), root)

/** Replaces the sections that a producer owns. `manual` is never touched. */
export const write =
  (section: Section): JsonEdit.Edit =>
  (text) =>
    Result.flatMap(JsonText.toValue(text), (root) => {
      const [spec = SPEC_VERSION, own] = [
        memberAt(root, "generated", "specVersion"),
        memberAt(root, "generated", Stored.KEY, "version"),
      ]
      if (!KNOWN_VERSIONS.includes(String(spec)) || Number(own) > Stored.VERSION) {
        return Result.fail("it was written in a version that this wjson does not know")
      }
      const { commits, calibration, fragile } = section.mined
      const health = {
        intelligenceState: calibration ? "OBSERVING" : "INSUFFICIENT_DATA",
        observationCount: commits,
        fragileFileCount: fragile.length,
      }
      // The large section goes in last, so that the other edits need not parse it.
      return JsonEdit.inTurn(text, [
        ...(memberAt(root, "version") === undefined ? [] : [JsonEdit.setTo(["version"], SPEC_VERSION)]),
        JsonEdit.setTo(["generated"], {}),
        ...["manual", "agents"].flatMap((name) =>
          memberAt(root, name) === undefined ? [JsonEdit.setTo([name], {})] : [],
        ),
        JsonEdit.setTo(["health"], health),
        (sofar) => JsonEdit.set(sofar, ["generated"], (unit) => print(section, unit)),
      ])
    })
