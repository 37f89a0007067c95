/** `wjson audit` finds what past commits left behind, and is still there today. */
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as MultiMap from "../../../domain/MultiMap.ts"
import * as Text from "../../../domain/Text.ts"
import * as Excuses from "../../../services/assess/Excuses.ts"
import * as Audit from "../../../services/leftovers/Audit.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import * as Arguments from "../Arguments.ts"
import { data, type Line, type Lines, Output, print, section } from "../Output.ts"

/** The lines shown for one fact. */
const LINES_SHOWN = 8

const toJson = ({ rows, notes, commits }: Audit.Audit): object => ({
  leftovers: rows.map(({ name, line, text, why, commit }) => ({ path: name, line, text, why, commit: commit.id })),
  commits,
  notes,
})

const factLines = ([why, rows]: readonly [string, ReadonlyArray<Audit.AuditRow>]): Lines => [
  { indent: 2, text: `${why}:`, tone: "caution" },
  ...rows.slice(0, LINES_SHOWN).map(
    ({ name, line, text }): Line => ({
      indent: 4,
      ...data(`${Text.fileName(name)}:${line}  ${Text.excerpt(text, 140)}`),
    }),
  ),
  ...(rows.length > LINES_SHOWN ? [{ indent: 4, text: `and ${rows.length - LINES_SHOWN} more; --json has all` }] : []),
]

const summary = ({ rows, commits }: Audit.Audit): string => {
  const read = `the last ${Text.count(commits, "commit")}`
  const files = new Set(rows.map(({ name }) => name)).size
  if (commits === 0) return "There are no commits to read."
  return rows.length === 0
    ? `Found no line that ${read} left behind. A text search finds only some kinds of omission.`
    : `${Text.count(rows.length, "line")} in ${Text.count(files, "file")}, left behind by ${read}, ${rows.length === 1 ? "is" : "are"} still there at HEAD.`
}

const toLines = (audit: Audit.Audit): Lines => [
  ...[...MultiMap.groupBy(audit.rows, ({ commit }) => commit)].flatMap(([{ id, subject }, rows]) =>
    section(
      `${id.slice(0, 9)} ${Text.quote(subject, 100)}`,
      [...MultiMap.groupBy(rows, ({ why }) => why)].flatMap(factLines),
    ),
  ),
  "",
  ...audit.notes.map((text): Line => ({ text, tone: "quiet" })),
  { text: summary(audit), tone: "strong" },
]

export const audit = Command.make(
  "audit",
  {
    since: Arguments.text(
      "since",
      "rev",
      `Read the commits after this one (default: the last ${Audit.DEFAULT_COMMITS})`,
    ).pipe(Flag.optional),
    json: Arguments.toggle("json", "Print every line as JSON"),
  },
  Effect.fn("audit")(function* ({ since, json }) {
    const { progress } = yield* Output
    const checkout = yield* Checkout.current
    const found = yield* Audit.run(checkout, Option.getOrUndefined(since), progress)
    const audit = { ...found, rows: yield* Excuses.unexcused(checkout, found.rows) }
    yield* print(json ? [data(Text.printableJson(toJson(audit)))] : toLines(audit))
  }),
).pipe(Command.withDescription("List the lines that recent commits left behind, and that are still there"))
