/** What the commands that read history share. */
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { DEFAULT_BUDGET_PERCENT, LEAST_COMMITS } from "../../domain/artifact/MinedModel.ts"
import { TESTED_SHARE } from "../../domain/mining/Backtest.ts"
import * as Budget from "../../domain/mining/WarningBudget.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { OnProgress } from "../../services/history/CommitReader.ts"
import { readEnough } from "../../services/history/MiningInput.ts"
import { scopeAt } from "../../services/history/Scope.ts"
import * as Checkout from "../../services/workspace/Checkout.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as WriteTarget from "../../services/workspace/WriteTarget.ts"
import { Output } from "./Output.ts"

export const LEAST_BACKTESTED: number = Math.ceil(LEAST_COMMITS / (1 - TESTED_SHARE))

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

export const budgetFor = (rules: RuleSet | undefined, given: Option.Option<number> = Option.none()): number =>
  Budget.budgetFor(rules, Option.getOrUndefined(given))

export const showProgress: Effect.Effect<OnProgress, never, Output> = Effect.map(
  Output,
  ({ progress }): OnProgress =>
    (commits) =>
      progress(`Reading history: ${Text.count(commits, "commit")}`),
)

/** The history up to HEAD of the artifact in view. */
export const readHere = Effect.gen(function* () {
  const rulebook = yield* Rulebook
  const checkout = yield* Checkout.containing(rulebook.start)
  const target = yield* WriteTarget.at(rulebook.start)
  const scope = scopeAt(checkout, target.root, target.rules)
  return { target, scope, past: yield* readEnough(scope, yield* showProgress) }
})
