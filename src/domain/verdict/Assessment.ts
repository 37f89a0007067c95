/** A verdict as programs read it: the shape of `workspace_assess_change` and of `check --format json`. */
import * as Schema from "effect/Schema"
import { partnersOf } from "../artifact/Workspace.ts"
import * as Key from "../Key.ts"
import type { Origin } from "../rules/kinds/Fragile.ts"
import { tierOf } from "./Decision.ts"
import * as FindingText from "./FindingText.ts"
import { untouchedFiles } from "./Leftover.ts"
import {
  ACTIONS,
  evidenceOf,
  type Finding,
  leftoversOf,
  missingPartners,
  rulesBehind,
  TIERS,
  type Verdict,
} from "./Verdict.ts"
import * as Wording from "./Wording.ts"

export const Paths = Schema.Array(Schema.String)
export const Action = Schema.Literals(ACTIONS)
export const Tier = Schema.Literals(TIERS)
export const Source = Schema.Literals(["recorded", "mined"])

export const Evidence = Schema.Struct({
  claim: Schema.String,
  command: Schema.optionalKey(Schema.String),
  output: Schema.optionalKey(Schema.String),
  verification: Schema.optionalKey(
    Schema.Struct({ status: Schema.Literals(["reproduced", "not reproduced", "refused"]), reason: Schema.String }),
  ),
})

export const Assessment = Schema.Struct({
  path: Schema.String,
  fragile: Schema.Boolean,
  tier: Schema.NullOr(Tier),
  source: Schema.optionalKey(Source),
  reason: Schema.optionalKey(Schema.String),
  evidence: Schema.Array(Evidence),
  coChangePartners: Paths,
  missingPartners: Paths,
  waivedPartners: Paths,
  action: Action,
  message: Schema.String,
})
export type Assessment = typeof Assessment.Type

export const Lead = Schema.Struct({ path: Schema.String, why: Schema.String })

export const leads = (verdict: Verdict, base: string): ReadonlyArray<typeof Lead.Type> =>
  verdict.leads.map((lead) => ({ path: Wording.pathOf(base, lead.rules, lead.partner), why: Wording.whyLead(lead) }))

export const Leftover = Schema.Struct({
  path: Schema.String,
  line: Schema.Int,
  text: Schema.String,
  why: Schema.String,
})

export const leftovers = (verdict: Verdict, base: string): ReadonlyArray<typeof Leftover.Type> =>
  leftoversOf(verdict).map(({ path, line, text, why }) => ({ path: Key.relativeTo(base, path), line, text, why }))

export const sourceOf = (origin: Origin): typeof Source.Type => (origin === "recorded" ? "recorded" : "mined")

const fromFinding = (finding: Finding, base: string): Assessment => {
  const { fragility, rules, key } = finding
  const shown = (partner: string): string => Wording.pathOf(base, rules, partner)
  const [rule] = rulesBehind(finding)
  const origin = rule === undefined ? fragility?.origin : "recorded"
  const reason = rule?.reason ?? fragility?.reason
  const evidence = evidenceOf(finding)
  const stale = untouchedFiles(finding).map((path) => Key.relativeTo(base, path))
  const missing = [...new Set([...missingPartners(finding).map(shown), ...stale])]
  return {
    path: Key.relativeTo(base, finding.path),
    fragile: fragility !== undefined,
    tier: origin === undefined ? null : tierOf(evidence),
    ...(origin === undefined ? {} : { source: sourceOf(origin) }),
    ...(reason === undefined ? {} : { reason }),
    evidence,
    coChangePartners: [...new Set([...partnersOf(rules.workspace, key).map(({ key }) => shown(key)), ...missing])],
    missingPartners: missing,
    waivedPartners: finding.waivers.map(({ partner }) => shown(partner)),
    action: finding.action,
    message: FindingText.message(finding, base),
  }
}

const fromUncoveredPath = (path: string, base: string): Assessment => ({
  path: Key.relativeTo(base, path),
  fragile: false,
  tier: null,
  evidence: [],
  coChangePartners: [],
  missingPartners: [],
  waivedPartners: [],
  action: "none",
  message: "Unsupported: no artifact covers this path, so it was not judged.",
})

export const all = ({ findings, uncovered }: Verdict, base: string): ReadonlyArray<Assessment> => [
  ...findings.map((finding) => fromFinding(finding, base)),
  ...uncovered.map((path) => fromUncoveredPath(path, base)),
]
