import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { describeRepairs } from "../../../domain/artifact/Mined.ts"
import * as Key from "../../../domain/Key.ts"
import { DEFAULT_BUDGET_PERCENT, LEAST_COMMITS } from "../../../domain/mining/Calibration.ts"
import type { Mined } from "../../../domain/mining/Mine.ts"
import * as Text from "../../../domain/Text.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import { Assessor } from "../../../services/assess/Assessor.ts"
import * as LocalMiner from "../../../services/history/LocalMiner.ts"
import * as Refresh from "../../../services/history/Refresh.ts"
import * as Upkeep from "../../../services/history/Upkeep.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as WriteTarget from "../../../services/workspace/WriteTarget.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import * as Mining from "../Mining.ts"
import { type Lines, print, printAside } from "../Output.ts"

const SHOWN = 3

const findings = ({ commits, calibration, budgetPercent, histories, fragile, pairs }: Mined): Lines => {
  if (calibration === undefined) {
    return [
      `Too little history for mined pairs and fragile files: ${Text.count(commits, "commit")}, and they take ${LEAST_COMMITS} that are not bulk changes. Until then, add rules with wjson record.`,
    ]
  }
  const examples = [
    ...pairs
      .slice(0, SHOWN)
      .map(
        ({ files, support, occurrences }) =>
          `${files.map(Text.fileName).join(" and ")}: together in ${support} of the ${occurrences} commits to either`,
      ),
    ...fragile.slice(0, SHOWN).map((file) => `${Text.fileName(file.path)}: ${describeRepairs(file)}`),
  ]
  const usual = budgetPercent === DEFAULT_BUDGET_PERCENT ? "" : ` (--budget; the default is ${DEFAULT_BUDGET_PERCENT})`
  return [
    `Mined ${Text.count(commits, "commit")}: ${Text.count(histories.size, "file")} with possible partners, ${Text.count(fragile.length, "fragile file")}.`,
    ...examples.map((text) => ({ indent: 2, label: "-", text })),
    `It aims to warn on at most ${budgetPercent}% of complete changes${usual}.${commits < Mining.LEAST_BACKTESTED ? "" : " wjson backtest measures that here, and wjson suggest proposes rules."}`,
  ]
}

export const mineAndWrite = Effect.fn("mine.mineAndWrite")(function* (budget: Option.Option<number>) {
  const [{ start }, { cwd }] = [yield* Rulebook, yield* Settings]
  const checkout = yield* Checkout.containing(start)
  const target = yield* Effect.catchTag(WriteTarget.at(start), "ArtifactMalformed", (malformed) =>
    Refresh.throughConflict(checkout, malformed),
  )
  const onProgress = yield* Mining.showProgress
  const { generated, notes, isChanged } = yield* Refresh.run(
    checkout,
    target,
    Option.getOrUndefined(budget),
    onProgress,
  )
  const name = Text.fileName(Key.relativeTo(cwd, target.file))
  yield* printAside(notes)
  yield* print([
    ...findings(generated.mined),
    isChanged ? `Wrote ${name}, at ${generated.basis.slice(0, 7)}.` : `${name} is already up to date.`,
  ])
})

const inView = Effect.gen(function* () {
  const { start, rulesAt } = yield* Rulebook
  return { checkout: yield* Checkout.containing(start), found: yield* rulesAt(start) }
})

const mineLocally = Effect.fn("mine.mineLocally")(function* (budget: Option.Option<number>) {
  const { checkout, found } = yield* inView
  const mined = yield* LocalMiner.request(checkout, found, Option.getOrUndefined(budget), yield* Mining.showProgress)
  yield* printAside(mined?.notes ?? [])
  yield* print([
    ...(mined ? findings(mined.generated.mined) : ["The artifact has mined data of its own, which goes on applying."]),
    "Indexed this repository in your cache folder, and wrote nothing into it.",
  ])
})

const checkFreshness = Effect.gen(function* () {
  const [assessor, rulebook] = [yield* Assessor, yield* Rulebook]
  const rules = yield* rulebook.requireRules(rulebook.start)
  const age = yield* assessor.freshnessOf(rules)
  if (age === undefined) return yield* new Refusal({ message: "Nothing has been mined yet. Run wjson mine." })
  const due = Refresh.whyDue(rules.workspace, age)
  yield* print([due ?? `${Freshness.describe(age)} No refresh is due.`])
  if (due !== undefined) return yield* new Unsuccessful({ exitCode: 1 })
})

export const mine = Command.make(
  "mine",
  {
    budget: Mining.budgetFlag,
    check: Arguments.toggle("check", "Write nothing, and exit 1 if a refresh is due"),
    local: Arguments.toggle("local", "Mine into your cache folder, and write nothing into the repository"),
    background: Flag.withHidden(Arguments.toggle("background", "The job that the hook starts")),
  },
  Effect.fn("mine")(function* ({ budget, check, local, background }) {
    if (check && Option.isSome(budget)) return yield* new Refusal({ message: "--check takes no --budget." })
    if (check && local)
      return yield* new Refusal({ message: "--check is for the artifact: local mining refreshes itself." })
    if (check) return yield* checkFreshness
    if (local) return yield* mineLocally(budget)
    if (!background) return yield* mineAndWrite(budget)
    const { checkout, found } = yield* inView
    yield* Effect.provide(Upkeep.run(checkout, found), LocalMiner.layerNoDeps)
  }),
).pipe(Command.withDescription("Derive partners and fragile files from git history"))
