/** `wjson backtest` replays past commits, to measure how well the mined findings would have done. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { type Example, LABELS, LEAST_CASES } from "../../../domain/mining/Backtest.ts"
import * as Text from "../../../domain/Text.ts"
import * as Backtester from "../../../services/history/Backtester.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import * as Mining from "../Mining.ts"
import { data, type Line, type Lines, Output, print, printAside } from "../Output.ts"

const exampleLines = (heading: string, examples: ReadonlyArray<Example>): Lines => [
  ...(examples.length > 0 ? ["", { text: heading, tone: "strong" } as const] : []),
  ...examples.flatMap(
    ({ commit, subject, file, partner, counts, borneOutBy }): Lines => [
      { indent: 2, label: commit.slice(0, 7), tone: "quiet", text: Text.quote(subject, 70) },
      { indent: 10, text: `${Text.fileName(file)} without ${Text.fileName(partner)} (${counts})` },
      ...(borneOutBy === undefined
        ? []
        : [
            {
              indent: 10,
              text: `then changed in ${borneOutBy.commit.slice(0, 7)} ${Text.quote(borneOutBy.subject, 70)}`,
            },
          ]),
    ],
  ),
]

const toLines = (outcome: Backtester.BacktestOutcome): Lines => [
  `Replayed the newest ${outcome.tested} of ${Text.count(outcome.commits, "commit")}, each against the files and history before it (budget ${outcome.budgetPercent}%).`,
  "",
  ...LABELS.map(([name, label]): Line => {
    const { count, of } = outcome[name]
    return {
      indent: 2,
      label: (of < LEAST_CASES ? "few" : Text.percent(count, of)).padStart(6),
      tone: "strong",
      text: `${label} (${count} of ${of})`,
    }
  }),
  ...exampleLines("Omissions that would have been caught", outcome.examples.caught),
  ...exampleLines("Warnings that a later commit bore out", outcome.examples.borneOut),
  ...exampleLines("Other commits that would have drawn a warning", outcome.examples.warned),
  ...exampleLines("Commits that would have been denied", outcome.examples.denied),
  "",
  {
    tone: "quiet",
    text: `A merged branch counts as one commit. An omission is a real commit with an edited file put back, never its main one. A warning that no later commit bore out may be a false alarm, or an omission that is still there. Under ${LEAST_CASES} cases are too few for a percentage. Recorded rules are not replayed.`,
  },
]

export const backtest = Command.make(
  "backtest",
  { json: Arguments.toggle("json", "Print the figures as JSON"), budget: Mining.budgetFlag },
  Effect.fn("backtest")(function* ({ json, budget }) {
    const { target, scope, past } = yield* Mining.readHere
    if (past.unfolded.commits.length < Mining.LEAST_BACKTESTED) {
      return yield* new Refusal({
        problem: `Too little history: a backtest takes ${Mining.LEAST_BACKTESTED} commits, and there are ${past.unfolded.commits.length}.`,
      })
    }
    const { progress } = yield* Output
    const outcome = yield* Backtester.run(scope, past, {
      budgetPercent: Mining.budgetFor(target.rules, budget),
      onProgress: (done, total) => progress(`Replaying: ${done} of ${Text.count(total, "commit")}`),
    })
    yield* printAside(past.notes)
    yield* print(json ? [data(Text.printableJson(outcome))] : toLines(outcome))
  }),
).pipe(Command.withDescription("Measure how mined rules would have done on this repository's past"))
