/** `wjson report` writes the history as one HTML page. */
import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Text from "../../../domain/Text.ts"
import { Journal } from "../../../services/journal/Journal.ts"
import { Reporter } from "../../../services/report/Reporter.ts"
import { Settings } from "../../../services/system/Settings.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { Output, print } from "../Output.ts"

export const report = Command.make(
  "report",
  {
    out: Arguments.text("out", "file", "Where to write the page (default: wjson-report.html)").pipe(
      Flag.withDefault("wjson-report.html"),
    ),
    journal: Arguments.toggle("journal", "Add the totals of your own journal (see wjson log)"),
  },
  Effect.fn("report")(function* ({ out, journal }) {
    if (/[\\/]$/.test(out)) {
      return yield* new Refusal({ problem: "--out names a folder.", remedy: "Give the page's file name too." })
    }
    const reporter = yield* Reporter
    const rulebook = yield* Rulebook
    const { cwd } = yield* Settings
    const { progress } = yield* Output
    const rules = yield* rulebook.requireRules(rulebook.start)
    yield* reporter.write({ rules, file: Path.resolve(cwd, out), withJournal: journal, onProgress: progress })
    yield* print([`Wrote ${Text.fileName(out)}. Open it in a browser; it needs no network.`])
  }),
).pipe(
  Command.withDescription("Write the whole repository's history as one HTML page"),
  Command.provide(Layer.provide(Reporter.layerNoDeps, Journal.layerNoDeps)),
)
