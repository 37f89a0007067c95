/** Everything that the page says about one file. */
import { fragilityOf, type Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Fragility } from "../rules/kinds/Fragile.ts"
import type { Needs } from "../rules/kinds/Needs.ts"
import * as Pattern from "../rules/Pattern.ts"
import { sourceOf } from "../verdict/Assessment.ts"
import { tierOf } from "../verdict/Decision.ts"
import * as Wording from "../verdict/Wording.ts"
import type { IsGone } from "./Absence.ts"
import type { Churn } from "./Churn.ts"
import { evidenceOf, line, reasonOf } from "./Lists.ts"
import type { ReportFile } from "./Report.ts"

/** A group may have thousands of members, and each would repeat them all. The group's own entry names every one. */
const MOST_FROM_A_GROUP = 30

/** Why a partner is one. */
interface Link {
  readonly bases: ReadonlySet<string>
  readonly share: number | undefined
}

const basisOfRule = ({ ifNew, ifAdded }: Needs): string => {
  if (ifNew) return "recorded: only while this file is new"
  return ifAdded === undefined ? "recorded: on every change" : `recorded: when a line with ${line(ifAdded)} is added`
}

const linksOf = ({ recorded, mined }: Workspace, key: Key): ReadonlyMap<Pattern.Pattern, Link> => {
  const links = new Map<Pattern.Pattern, Link>()
  const add = (partner: Pattern.Pattern, basis: string, share?: number): void => {
    links.set(partner, { bases: new Set(links.get(partner)?.bases).add(basis), share })
  }
  for (const { files, strength } of recorded.groups(key)) {
    const basis = Wording.basisOf({ origin: "recorded", strength })
    for (const member of files.slice(0, MOST_FROM_A_GROUP + 1)) add(member, basis)
  }
  for (const rule of recorded.needs(key)) {
    // A file that matches the partner meets the rule by itself.
    for (const partner of rule.partners) if (!Pattern.covers(partner, key)) add(partner, basisOfRule(rule))
  }
  for (const { partner, counts, together, outOf } of mined.pairs(key)) {
    if (recorded.isDismissed(key, partner)) continue
    add(partner, Wording.basisOf({ origin: mined.origin, counts }), together / outOf)
  }
  links.delete(key)
  return links
}

const meaningOf = ({ origin, evidence }: Fragility): string => {
  const mistake = "a change to this file that leaves out a partner"
  if (evidence.length === 0) return `ASSERTED means that no evidence is on record, so ${mistake} only draws a warning.`
  return origin === "imported"
    ? `OBSERVED means that evidence is on record. Another tool mined it, so ${mistake} only draws a warning.`
    : `OBSERVED means that evidence is on record, so ${mistake} can be blocked.`
}

export const describe = (workspace: Workspace, churn: Churn, isGone: IsGone, key: Key): ReportFile => {
  const stated = fragilityOf(workspace, key)
  const partners = [...linksOf(workspace, key)]
    .filter(([partner]) => !isGone(partner))
    .map(([partner, { bases, share }]) => ({
      path: line(partner),
      basis: [...bases].join("; "),
      share,
      commits: churn.cite(key, partner),
    }))
  const unlisted = workspace.recorded
    .groups(key)
    .reduce((sum, { files }) => sum + Math.max(0, files.length - MOST_FROM_A_GROUP - 1), 0)
  return {
    path: line(key),
    ...churn.ofFile(key),
    fragility: stated && {
      tier: tierOf(stated.evidence),
      meaning: meaningOf(stated),
      source: sourceOf(stated.origin),
      reason: reasonOf(stated),
      evidence: evidenceOf(stated.evidence),
    },
    partners: partners.length > 0 ? partners : undefined,
    morePartners: unlisted > 0 ? unlisted : undefined,
  }
}
