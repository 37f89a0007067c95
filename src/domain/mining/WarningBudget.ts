/** The budget: the share of complete changes, in percent, that may draw a warning. */
import { DEFAULT_BUDGET_PERCENT } from "../artifact/MinedModel.ts"
import type { RuleSet } from "../verdict/Verdict.ts"

/** The budget that was given, or else the one that the rules were last mined with, to a tenth of a percent. */
export const budgetFor = (rules: RuleSet | undefined, given?: number): number =>
  Math.round(10 * (given ?? rules?.workspace.mined.budgetPercent ?? DEFAULT_BUDGET_PERCENT)) / 10
