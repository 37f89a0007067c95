import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Compile from "../../../domain/report/Compile.ts"
import { DATA_ID } from "../../../domain/report/Report.ts"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { Disk, orAbsent } from "../../../services/system/Disk.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import * as Mining from "../Mining.ts"
import { print } from "../Output.ts"

/** A slip in --out must not cost the user a file. */
const refuseOverwriting = Effect.fn("report.refuseOverwriting")(function* (file: string) {
  const disk = yield* Disk
  const entry = yield* disk.stat(file)
  if (entry === undefined || (entry.kind === "file" && (entry.size === 0 || /\.html?$/i.test(file)))) return
  if ((yield* Effect.orElseSucceed(disk.readText(file), () => "")).includes(`id="${DATA_ID}"`)) return
  return yield* new Refusal({ message: `${Text.fileName(file)} exists and is not a page. Give --out another name.` })
})

export const report = Command.make(
  "report",
  {
    out: Arguments.text("out", "file", "Where to write the page (default: wjson-report.html)").pipe(
      Flag.withDefault("wjson-report.html"),
    ),
  },
  Effect.fn("report")(function* ({ out }) {
    const disk = yield* Disk
    const { cwd, runtimeFolder } = yield* Settings
    const template = yield* orAbsent(disk.readText(Path.join(runtimeFolder, Runtime.REPORT_PAGE)))
    if (template === undefined) {
      return yield* new Refusal({
        message: "The report is not part of the copy in .codex/. Run wjson report from the full package.",
      })
    }
    if (/[\\/]$/.test(out))
      return yield* new Refusal({ message: "--out names a folder. Give the page's file name too." })
    const file = Path.resolve(cwd, out)
    yield* refuseOverwriting(file)
    const rulebook = yield* Rulebook
    const rules = yield* rulebook.requireRules(rulebook.start)
    const { workspace, root } = rules
    const past = yield* Mining.readHere.pipe(
      Effect.map(({ past }) => past),
      Effect.catchTag(["GitError", "NoHistory", "HistoryIncomplete"], ({ message }) =>
        Effect.succeed({ commits: [], tree: new Set<string>(), notes: [`The map shows no churn. ${message}`] }),
      ),
    )
    const canBacktest = workspace.mined.run?.calibration !== undefined && past.commits.length >= Mining.LEAST_BACKTESTED
    const backtest = canBacktest ? yield* Mining.backtest(root, past, Mining.budgetFor(rules)) : undefined
    const notes = [...Assessment.notesOn(rules, yield* (yield* Assessor).freshnessOf(rules)), ...past.notes]
    const compiled = Compile.compile({
      ...past,
      name: Path.basename(root),
      workspace,
      backtest,
      notes,
      now: yield* Clock.currentTimeMillis,
    })
    yield* disk.write(file, Compile.toPage(template, compiled))
    yield* print([`Wrote ${Text.fileName(out)}. Open it in a browser; it needs no network.`])
  }),
).pipe(Command.withDescription("Write the whole repository's history as one HTML page"))
