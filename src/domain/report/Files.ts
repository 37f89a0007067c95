/** Everything that the page says about one file. */
import { fragilityOf, type Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import { sourceOf } from "../verdict/Assessment.ts"
import { tierOf } from "../verdict/Decision.ts"
import * as Wording from "../verdict/Wording.ts"
import type { Churn } from "./Churn.ts"
import { line, prose } from "./Lists.ts"
import type { ReportFile, ReportPartner } from "./Report.ts"

const MOST_PARTNERS = 30

/** A group may have thousands of members, so only as many are walked as are shown. */
const partnersOf = (
  { recorded, mined }: Workspace,
  key: Key,
): { readonly walked: ReadonlyMap<Key, Pick<ReportPartner, "basis" | "share">>; readonly unwalked: number } => {
  const groups = recorded.groups(key)
  const walked = new Map<Key, Pick<ReportPartner, "basis" | "share">>()
  for (const { files, strength } of groups) {
    const basis = Wording.basisOf({ origin: "recorded", strength })
    for (const member of files.slice(0, MOST_PARTNERS + 1)) walked.set(member, { basis })
  }
  for (const { partner, counts, together, outOf } of mined.pairs(key)) {
    if (recorded.isDismissed(key, partner)) continue
    const bases = [walked.get(partner)?.basis, Wording.basisOf({ origin: mined.origin, counts })]
    walked.set(partner, { basis: bases.filter(Boolean).join("; "), share: together / outOf })
  }
  walked.delete(key)
  return { walked, unwalked: groups.reduce((sum, { files }) => sum + Math.max(0, files.length - MOST_PARTNERS - 1), 0) }
}

export const describe = (workspace: Workspace, churn: Churn, exists: (key: Key) => boolean, key: Key): ReportFile => {
  const stated = fragilityOf(workspace, key)
  const { walked, unwalked } = partnersOf(workspace, key)
  const partners = [...walked]
    .filter(([partner]) => exists(partner))
    .map(([partner, basis]) => ({ path: line(partner), ...basis, commits: churn.cite(key, partner) }))
  return {
    path: line(key),
    ...churn.ofFile(key),
    fragility: stated && {
      tier: tierOf(stated.evidence),
      source: sourceOf(stated.origin),
      reason: prose(stated.reason),
      evidence: stated.evidence.map(({ claim, command }) => ({ claim: prose(claim), command: line(command ?? "") })),
    },
    partners: partners.length > 0 ? partners : undefined,
    morePartners: unwalked > 0 ? unwalked : undefined,
  }
}
