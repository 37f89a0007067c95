/**
 * The decision table: turns what is known about a touched file into an action. It runs for every file of a change, so
 * objects are written out in full, which is faster than spreading them.
 */
import { fragilityOf, type Workspace } from "../artifact/Workspace.ts"
import { isEvidenced } from "../rules/Evidence.ts"
import type { Fragility, Origin } from "../rules/kinds/Fragile.ts"
import { isForHandEdits, isInForce } from "../rules/kinds/Waiver.ts"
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

/** How a file is being changed. An edit that has not landed yet is only part of the work. */
export type Moment = "edit" | "removal" | "whole change"

/** All that is known about one touched file. */
export interface Case extends Omit<Finding, "action" | "leftovers"> {
  readonly moment: Moment
}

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

/** The case for a file in which only white space changed. That sets off no rule. */
export const cosmeticCase = ({ path, key, rules }: Touched, moment: Moment): Case => ({
  path,
  key,
  rules,
  moment,
  fragility: undefined,
  gaps: [],
  waivers: [],
})

/** Gathers a file's fragility and its generated-file rule, and takes waived partners out of its `open` gaps. */
export const caseFor = ({ path, key, rules }: Touched, open: ReadonlyArray<Gap>, moment: Moment, now: number): Case => {
  const { recorded } = rules.workspace
  const stated = fragilityOf(rules.workspace, key)
  const generated = moment === "edit" ? recorded.generated(key) : undefined
  const known = open.length > 0 || generated ? recorded.waivers(key) : []
  const { gaps, waivers } = Gaps.waive(open, known, now)
  const permission = generated && known.find((waiver) => isForHandEdits(waiver) && isInForce(waiver, now))
  return {
    path,
    key,
    rules,
    moment,
    fragility: stated && withTier(stated),
    gaps,
    waivers: permission ? [...waivers, permission] : waivers,
    handEdit: permission ? undefined : generated,
  }
}

/** The results of `withoutGenerated`. All the files of a group share one gap, and narrowing it for each is quadratic. */
const narrowedGaps = new WeakMap<Gap, Gap>()

const withoutGenerated = (gap: Gap, { recorded }: Workspace): Gap => {
  const narrowed = narrowedGaps.get(gap) ?? Gaps.narrow(gap, (partner) => recorded.generated(partner) === undefined)
  narrowedGaps.set(gap, narrowed)
  return narrowed
}

/**
 * Returns the gaps that deny. A one-way rule denies if it has evidence. A group or a mined pair denies if the touched
 * file is fragile with evidence. Before an edit, a partner that may be built from that very edit cannot be edited
 * first, so `ifNew` rules and generated partners deny only once the change is whole.
 */
const bindingGaps = ({ rules, fragility, gaps, moment }: Case, minedRulesBind: boolean): ReadonlyArray<Gap> => {
  const binds = ({ origin }: { readonly origin: Origin }): boolean =>
    origin === "recorded" || (origin === "mined" && minedRulesBind)
  const fileBinds = fragility !== undefined && isEvidenced(fragility) && binds(fragility)
  const binding = gaps.filter((gap) =>
    gap.rule ? isEvidenced(gap.rule) : fileBinds && (gap.isFromIndex || binds(gap)) && !gap.inComment && !gap.onlyWarns,
  )
  if (moment === "whole change" || binding.length === 0) return binding
  return binding
    .filter(({ rule }) => !rule?.ifNew)
    .map((gap) => withoutGenerated(gap, rules.workspace))
    .filter(Gaps.isOpen)
}

const NO_LEFTOVERS: Finding["leftovers"] = []

/**
 * Decides the action for one file. A denied finding lists only the gaps that deny. Pass `minedRulesBind` if our stored
 * mined data may deny, which is when the change is whole and that data is fresh.
 */
export const decide = (each: Case, minedRulesBind: boolean): Finding => {
  const { path, key, rules, fragility, gaps, waivers, handEdit } = each
  const binding = gaps.length === 0 ? gaps : bindingGaps(each, minedRulesBind)
  const isDenied = binding.length > 0 || (handEdit !== undefined && isEvidenced(handEdit))
  const warns = gaps.length > 0 || handEdit !== undefined || (fragility !== undefined && isEvidenced(fragility))
  const shortOfDeny: Action = warns ? "warn" : fragility === undefined ? "none" : "annotate"
  return {
    path,
    key,
    rules,
    fragility,
    waivers,
    handEdit,
    gaps: isDenied ? binding : gaps,
    leftovers: NO_LEFTOVERS,
    action: isDenied ? "deny" : shortOfDeny,
  }
}

/** Whether a deny, or part of one, would rest on our stored mined data. */
export const dependsOnMinedRules = (each: Case): boolean =>
  bindingGaps(each, true).some(
    ({ rule, origin, isFromIndex }) =>
      !rule && ((origin === "mined" && !isFromIndex) || each.fragility?.origin === "mined"),
  )

/** The worst action that some rule could give a change to these files, whatever the change holds. */
export const ceilingFor = (files: ReadonlyArray<Touched>): Action => {
  const mayDeny = ({ rules: { workspace }, key }: Touched): boolean =>
    Boolean(fragilityOf(workspace, key)?.evidence.length) || workspace.recorded.needs(key).some(isEvidenced)
  return files.some(mayDeny) ? "deny" : "warn"
}

export const worst = (findings: ReadonlyArray<{ readonly action: Action }>): Action =>
  findings.reduce<Action>((sofar, { action }) => (severity(action) > severity(sofar) ? action : sofar), "none")
