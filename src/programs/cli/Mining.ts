/** What the commands that read history share. */
import * as Flag from "effect/cli/Flag"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { TESTED_SHARE } from "../../domain/mining/Backtest.ts"
import { DEFAULT_BUDGET_PERCENT, LEAST_COMMITS } from "../../domain/mining/Calibration.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../../services/git/Repository.ts"
import * as Backtester from "../../services/mining/Backtester.ts"
import { History, type Past, type Scope } from "../../services/mining/History.ts"
import { Rulebook } from "../../services/rules/Rulebook.ts"
import * as Arguments from "./Arguments.ts"
import { Output } from "./Output.ts"

/** Enough for a full calibration. Less, in a shallow clone, would replace good rules with poor ones. */
const LEAST_SHALLOW_COMMITS = 1_000

export const LEAST_BACKTESTED: number = Math.ceil(LEAST_COMMITS / (1 - TESTED_SHARE))

export class NoHistory extends Data.TaggedError("NoHistory")<{ readonly message: string }> {}

export const budgetFlag: Flag.Flag<Option.Option<number>> = Flag.Finite("budget").pipe(
  Flag.withMetavar("percent"),
  Flag.withDescription(
    `The share of complete commits that may draw a warning (default: as last mined, or ${DEFAULT_BUDGET_PERCENT})`,
  ),
  Flag.filter(
    (percent) => percent === 0 || (percent >= 0.1 && percent <= 50),
    () => "a percentage: 0, or from 0.1 to 50",
  ),
  Flag.optional,
)

export const budgetFor = (rules: Rules | undefined, given: Option.Option<number> = Option.none()): number => {
  const stored = rules?.workspace.mined.run?.budgetPerMille
  return (
    Math.round(10 * Option.getOrElse(given, () => (stored === undefined ? DEFAULT_BUDGET_PERCENT : stored / 10))) / 10
  )
}

export const read = Effect.fn("Mining.read")(function* (scope: Scope) {
  const { progress } = yield* Output
  return yield* (yield* History).read(scope, (commits) => progress(`Reading history: ${Text.count(commits, "commit")}`))
})

/** The history up to HEAD of the artifact in view. */
export const readHere = Effect.gen(function* () {
  const rulebook = yield* Rulebook
  const checkout = yield* Arguments.checkoutOf(rulebook.start)
  const target = yield* Arguments.targetAt(rulebook.start)
  const commit = yield* (yield* Repository).resolve(checkout, "HEAD")
  if (commit === undefined)
    return yield* new NoHistory({ message: "The repository has no commits yet, so there is nothing to mine." })
  const scope: Scope = {
    root: target.root,
    checkout,
    commit,
    exclude: target.rules?.workspace.recorded.exclude() ?? [],
  }
  const [past, isShallow] = yield* Effect.all([read(scope), (yield* Repository).isShallow(checkout)], {
    concurrency: 2,
  })
  if (!isShallow) return { target, scope, past }
  const shallow = `This clone is shallow, with ${Text.count(past.commits.length, "commit")}`
  if (past.commits.length >= LEAST_SHALLOW_COMMITS)
    return { target, scope, past: { ...past, notes: [...past.notes, `${shallow}; a full one may give more.`] } }
  return yield* new NoHistory({
    message: `${shallow}: too few to mine. Run git fetch --unshallow first, or set fetch-depth: 0 in CI.`,
  })
})

export const backtest = Effect.fn("Mining.backtest")(function* (root: string, past: Past, budgetPercent: number) {
  const { progress } = yield* Output
  return yield* Backtester.run(root, past, budgetPercent, (done, total) =>
    progress(`Replaying: ${done} of ${Text.count(total, "commit")}`),
  )
})
