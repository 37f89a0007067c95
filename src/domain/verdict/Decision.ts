/** The decision table. It runs for every file of a change, so it spells objects out: spreading them is slow. */
import { type Fragility, fragilityOf, type Origin } from "../artifact/Workspace.ts"
import * as Gaps from "./Gaps.ts"
import {
  type Action,
  type CheckedEvidence,
  type Finding,
  type Gap,
  severity,
  type Tier,
  type TieredFragility,
  type Touched,
} from "./Verdict.ts"

/** All that is known about one touched file. */
export type Case = Omit<Finding, "action">

export const tierOf = (evidence: ReadonlyArray<CheckedEvidence>): Tier => {
  if (evidence.length === 0) return "ASSERTED"
  return evidence.some(({ verification }) => verification?.status === "reproduced") ? "VERIFIED" : "OBSERVED"
}

export const withTier = ({ origin, reason, score, evidence }: Fragility): TieredFragility => ({
  origin,
  reason,
  score,
  evidence,
  tier: tierOf(evidence),
})

export const caseFor = ({ path, key, rules }: Touched, open: ReadonlyArray<Gap>, now: number): Case => {
  const stated = fragilityOf(rules.workspace, key)
  const { gaps, waivers } = Gaps.waive(open, open.length > 0 ? rules.workspace.recorded.waivers(key) : [], now)
  return { path, key, rules, fragility: stated && withTier(stated), gaps, waivers }
}

/**
 * A deny keeps only the gaps that it is about. Our own mined rules bind only when `minedRulesBind`: the change is
 * whole and the evidence is fresh.
 */
export const decide = ({ path, key, rules, fragility, gaps, waivers }: Case, minedRulesBind: boolean): Finding => {
  const binds = ({ origin }: { readonly origin: Origin }): boolean =>
    origin === "recorded" || (origin === "mined" && minedRulesBind)
  const isEvidenced = fragility !== undefined && fragility.tier !== "ASSERTED"
  const binding = isEvidenced && binds(fragility) ? gaps.filter(binds) : []
  const shortOfDeny: Action = gaps.length > 0 || isEvidenced ? "warn" : fragility === undefined ? "none" : "annotate"
  const isDenied = binding.length > 0
  return {
    path,
    key,
    rules,
    fragility,
    waivers,
    gaps: isDenied ? binding : gaps,
    action: isDenied ? "deny" : shortOfDeny,
  }
}

/** Whether a deny, or part of one, would rest on our mined rules. */
export const dependsOnMinedRules = (each: Case): boolean => {
  const { action, gaps } = decide(each, true)
  return action === "deny" && [each.fragility, ...gaps].some((rule) => rule?.origin === "mined")
}

export const worst = (findings: ReadonlyArray<{ readonly action: Action }>): Action =>
  findings.reduce<Action>((sofar, { action }) => (severity(action) > severity(sofar) ? action : sofar), "none")
