/** The decision table. */
import type { Origin } from "../artifact/Workspace.ts"
import { type Action, type CheckedEvidence, type Finding, type Gap, severity, type Tier } from "./Verdict.ts"

export const tierOf = (evidence: ReadonlyArray<CheckedEvidence>): Tier => {
  if (evidence.length === 0) return "ASSERTED"
  return evidence.some(({ verification }) => verification?.status === "reproduced") ? "VERIFIED" : "OBSERVED"
}

/**
 * The action for one file, and the gaps that it is about. Our own mined rules bind only when `minedRulesBind`:
 * the change is whole and the evidence is fresh.
 */
export const decide = (
  { fragility, gaps }: Pick<Finding, "fragility" | "gaps">,
  minedRulesBind: boolean,
): { readonly action: Action; readonly gaps: ReadonlyArray<Gap> } => {
  const binds = ({ origin }: { readonly origin: Origin }): boolean =>
    origin === "recorded" || (origin === "mined" && minedRulesBind)
  const isEvidenced = fragility !== undefined && fragility.tier !== "ASSERTED"
  const binding = isEvidenced && binds(fragility) ? gaps.filter(binds) : []
  if (binding.length > 0) return { action: "deny", gaps: binding }
  if (gaps.length > 0 || isEvidenced) return { action: "warn", gaps }
  return { action: fragility === undefined ? "none" : "annotate", gaps }
}

/** Whether a deny, or part of one, would rest on our mined rules. */
export const dependsOnMinedRules = (finding: Pick<Finding, "fragility" | "gaps">): boolean => {
  const { action, gaps } = decide(finding, true)
  return action === "deny" && [finding.fragility, ...gaps].some((rule) => rule?.origin === "mined")
}

export const worst = (findings: ReadonlyArray<{ readonly action: Action }>): Action =>
  findings.reduce<Action>((sofar, { action }) => (severity(action) > severity(sofar) ? action : sofar), "none")
