import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { describeRepairs } from "../../../domain/artifact/Mined.ts"
import type { Workspace } from "../../../domain/artifact/Workspace.ts"
import * as Key from "../../../domain/Key.ts"
import { LEAST_COMMITS } from "../../../domain/mining/Calibration.ts"
import * as Exclusions from "../../../domain/mining/Exclusions.ts"
import * as Frameworks from "../../../domain/mining/Frameworks.ts"
import { type Mined, mine as mineCommits } from "../../../domain/mining/Mine.ts"
import * as Section from "../../../domain/mining/Section.ts"
import * as Text from "../../../domain/Text.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import type { Rules } from "../../../domain/verdict/Verdict.ts"
import { Git } from "../../../services/git/Git.ts"
import { Repository } from "../../../services/git/Repository.ts"
import type { Scope } from "../../../services/mining/History.ts"
import { ArtifactWriter } from "../../../services/rules/ArtifactWriter.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import * as Mining from "../Mining.ts"
import { type Line, type Lines, Output, print, printAside } from "../Output.ts"

const SHOWN = 3

const findings = ({ commits, calibration, budgetPercent, histories, fragile, pairs }: Mined): Lines => {
  if (calibration === undefined) {
    return [
      `Too little history for mined rules: ${Text.count(commits, "commit")}, and measuring false alarms takes ${LEAST_COMMITS} that are not bulk changes. Until then, add rules with wjson record.`,
    ]
  }
  const item = (text: string): Line => ({ indent: 2, label: "-", text })
  return [
    `Mined ${Text.count(commits, "commit")}: ${Text.count(histories.size, "file")} with possible partners, ${Text.count(fragile.length, "fragile file")}.`,
    ...pairs
      .toSorted((left, right) => right.support - left.support)
      .slice(0, SHOWN)
      .map(({ files, support, occurrences }) =>
        item(
          `${files.map(Text.fileName).join(" and ")}: together in ${support} of the ${occurrences} commits to either`,
        ),
      ),
    ...fragile
      .slice(0, SHOWN)
      .map(({ path, reverts, fixes, changes }) =>
        item(`${Text.fileName(path)}: ${describeRepairs(changes, fixes, reverts)}`),
      ),
    `Replayed on the last ${Text.count(calibration.replayed, "commit")}, it warns on ${Text.percent(calibration.alarms, calibration.replayed)} of them (budget ${budgetPercent}%).${commits < Mining.LEAST_BACKTESTED ? "" : " wjson backtest shows what it would have caught."}`,
  ]
}

const frameworksAt = Effect.fn("mine.frameworksAt")(function* ({ root, commit }: Scope, tree: ReadonlySet<string>) {
  const repository = yield* Repository
  const texts = yield* Effect.forEach(
    Frameworks.MANIFESTS.filter((name) => tree.has(name)),
    (name) =>
      repository.fileAt(root, commit, `./${name}`).pipe(
        Effect.orElseSucceed(() => ""),
        Effect.map((text) => [name, text ?? ""] as const),
      ),
    { concurrency: "unbounded" },
  )
  return Frameworks.detect(new Map(texts))
})

/** Committing the artifact moves HEAD. That alone must not change the artifact again. */
const basisFor = Effect.fn("mine.basisFor")(function* ({ checkout, commit }: Scope, rules: Rules | undefined) {
  const earlier = rules?.workspace.basis
  if (rules === undefined || earlier === undefined || (yield* (yield* Assessor).freshnessOf(rules))?._tag !== "Behind")
    return commit
  const since = yield* (yield* Repository).names(checkout, [
    "log",
    "--format=",
    "--name-only",
    "--no-renames",
    `${earlier}..${commit}`,
    "--",
  ])
  return since.every(Exclusions.matcher([])) ? earlier : commit
})

export const mineAndWrite = Effect.fn("mine.mineAndWrite")(function* (budget: Option.Option<number>) {
  const { target, scope, past } = yield* Mining.readHere
  const { progress } = yield* Output
  progress("Calibrating")
  const mined = mineCommits(past.commits, past.tree, Mining.budgetFor(target.rules, budget))
  const basis = yield* basisFor(scope, target.rules)
  const seconds = Number(yield* (yield* Git).run(scope.checkout, ["log", "-1", "--format=%ct", basis, "--"]))
  const section = {
    mined,
    basis,
    seconds,
    tree: past.tree,
    excluded: scope.exclude,
    frameworks: yield* frameworksAt(scope, past.tree),
  }
  const isChanged = yield* (yield* ArtifactWriter).amend(target.file, [Section.write(section)])
  const name = Text.fileName(Key.relativeTo((yield* Settings).cwd, target.file))
  yield* printAside(past.notes)
  yield* print([
    ...findings(mined),
    isChanged ? `Wrote ${name}, at ${basis.slice(0, 7)}.` : `${name} is already up to date.`,
  ])
})

const whyDue = ({ mined: { run }, recorded }: Workspace, age: Freshness.Freshness): string | undefined => {
  if (run === undefined) return "Another tool mined this artifact. Run wjson mine."
  if (age._tag !== "Behind" || Freshness.isRefreshDue(age)) return Freshness.describe(age)
  const due = "so a refresh is due (wjson mine)."
  if (run.excluded.join("\0") !== recorded.exclude().join("\0")) return `excludeFromMining has changed, ${due}`
  const hasGrownEnough = run.commits < LEAST_COMMITS && run.commits + age.commits > LEAST_COMMITS
  return hasGrownEnough ? `There may now be enough history for mined rules, ${due}` : undefined
}

const checkFreshness = Effect.gen(function* () {
  const rulebook = yield* Rulebook
  const rules = yield* rulebook.requireRules(rulebook.start)
  const age = yield* (yield* Assessor).freshnessOf(rules)
  if (age === undefined) return yield* new Refusal({ message: "Nothing has been mined yet. Run wjson mine." })
  const due = whyDue(rules.workspace, age)
  yield* print([due ?? `${Freshness.describe(age)} No refresh is due.`])
  if (due !== undefined) return yield* new Unsuccessful({ exitCode: 1 })
})

export const mine = Command.make(
  "mine",
  { budget: Mining.budgetFlag, check: Arguments.toggle("check", "Write nothing, and exit 1 if a refresh is due") },
  Effect.fn("mine")(function* ({ budget, check }) {
    if (check && Option.isSome(budget)) return yield* new Refusal({ message: "--check takes no --budget." })
    if (check) return yield* checkFreshness
    yield* mineAndWrite(budget)
  }),
).pipe(Command.withDescription("Derive partners and fragile files from git history"))
