/** `wjson mine` derives partners and fragile files from history, into the artifact or the user's cache. */
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { describeRepairs } from "../../../domain/artifact/Mined.ts"
import { DEFAULT_BUDGET_PERCENT, LEAST_COMMITS } from "../../../domain/artifact/MinedModel.ts"
import * as Key from "../../../domain/Key.ts"
import type { Findings } from "../../../domain/mining/Findings.ts"
import * as Text from "../../../domain/Text.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import { Assessor } from "../../../services/assess/Assessor.ts"
import * as Exporter from "../../../services/history/Exporter.ts"
import * as LocalMiner from "../../../services/history/LocalMiner.ts"
import * as Upkeep from "../../../services/history/Upkeep.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import * as LocalChoice from "../../../services/workspace/LocalChoice.ts"
import * as LocalRules from "../../../services/workspace/LocalRules.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as WriteTarget from "../../../services/workspace/WriteTarget.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import * as Mining from "../Mining.ts"
import { type Lines, print, printAside } from "../Output.ts"

const SHOWN = 3

const summaryLines = ({ commits, isLongEnough, histories, fragile, pairs }: Findings, budgetPercent: number): Lines => {
  if (!isLongEnough) {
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
  const { start } = yield* Rulebook
  const { cwd } = yield* Settings
  const checkout = yield* Checkout.containing(start)
  const target = yield* Effect.catchTag(WriteTarget.at(start), "ArtifactMalformed", (malformed) =>
    Exporter.throughConflict(checkout, malformed),
  )
  const onProgress = yield* Mining.showProgress
  const { findings, budgetPercent, basis, notes, isChanged } = yield* Exporter.run(
    checkout,
    target,
    Option.getOrUndefined(budget),
    onProgress,
  )
  const name = Text.fileName(Key.relativeTo(cwd, target.file))
  yield* printAside(notes)
  yield* print([
    ...summaryLines(findings, budgetPercent),
    isChanged ? `Wrote ${name}, at ${basis.slice(0, 7)}.` : `${name} is already up to date.`,
  ])
})

const inView = Effect.gen(function* () {
  const { start, rulesAt } = yield* Rulebook
  return { checkout: yield* Checkout.containing(start), found: yield* rulesAt(start) }
})

const mineLocally = Effect.fn("mine.mineLocally")(function* (budget: Option.Option<number>) {
  const { checkout, found } = yield* inView
  const mined = yield* LocalMiner.switchOn(checkout, found, Option.getOrUndefined(budget), yield* Mining.showProgress)
  yield* printAside(mined?.notes ?? [])
  yield* print([
    ...(mined
      ? summaryLines(mined.findings, mined.budgetPercent)
      : [
          `The artifact has mined data of its own, which goes on applying${Option.isSome(budget) ? " with its own budget" : ""}.`,
        ]),
    "Indexed this repository in your cache folder, and wrote nothing into it.",
  ])
})

const stopMiningLocally = Effect.gen(function* () {
  const { checkout, found } = yield* inView
  const wasChosen = (yield* LocalChoice.read(checkout)) !== undefined
  yield* LocalChoice.remove(checkout)
  const isStillWanted = (yield* LocalRules.wantedIn(checkout, found)) !== undefined
  const asker = found?.workspace.recorded.wantsMined ? "minedFindings in the artifact" : "wjson setup"
  yield* print([
    wasChosen ? "Undid wjson mine --local for this repository." : "wjson mine --local was not in effect here.",
    ...(isStillWanted ? [`It is still mined into your cache folder, since ${asker} asks for that.`] : []),
  ])
})

const checkFreshness = Effect.gen(function* () {
  const assessor = yield* Assessor
  const rulebook = yield* Rulebook
  const rules = yield* rulebook.requireRules(rulebook.start)
  const age = yield* assessor.freshnessOf(rules)
  if (age === undefined)
    return yield* new Refusal({ problem: "Nothing has been mined yet.", remedy: "Run wjson mine." })
  const due = Exporter.whyDue(rules.workspace, age)
  yield* print([due ?? `${Freshness.describe(age)} No refresh is due.`])
  if (due !== undefined) return yield* new Unsuccessful({ exitCode: 1 })
})

export const mine = Command.make(
  "mine",
  {
    budget: Mining.budgetFlag,
    check: Arguments.toggle("check", "Write nothing, and exit 1 if a refresh is due"),
    local: Arguments.toggle("local", "Mine into your cache folder, and write nothing into the repository"),
    remove: Arguments.toggle("remove", "With --local: undo it for this repository"),
    background: Flag.withHidden(Arguments.toggle("background", "The job that the hook starts")),
  },
  Effect.fn("mine")(function* ({ budget, check, local, remove, background }) {
    if (check && Option.isSome(budget)) return yield* new Refusal({ problem: "--check takes no --budget." })
    if (check && local)
      return yield* new Refusal({ problem: "--check is for the artifact: local mining refreshes itself." })
    if (remove && (!local || Option.isSome(budget)))
      return yield* new Refusal({ problem: "--remove goes with --local alone: wjson mine --local --remove." })
    if (remove) return yield* stopMiningLocally
    if (check) return yield* checkFreshness
    if (local) return yield* mineLocally(budget)
    if (!background) return yield* mineAndWrite(budget)
    const { checkout, found } = yield* inView
    yield* Effect.provide(Upkeep.run(checkout, found), LocalMiner.layerNoDeps)
  }),
).pipe(Command.withDescription("Derive partners and fragile files from git history"))
