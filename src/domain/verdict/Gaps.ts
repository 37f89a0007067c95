/** Which partners the rules expect of each touched file. */
import type { Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import * as MultiMap from "../MultiMap.ts"
import type { Group } from "../rules/kinds/Group.ts"
import { isInForce, type Waiver } from "../rules/kinds/Waiver.ts"
import * as Pattern from "../rules/Pattern.ts"
import type { Gap, Prediction } from "./Verdict.ts"

export type GapsByFile = ReadonlyMap<Key, ReadonlyArray<Gap>>

/**
 * Whether a recorded partner makes a mined one redundant. A mined folder means "a new file here", which any path in it
 * covers.
 */
const asksTheSame = (stated: Pattern.Pattern, mined: Pattern.Pattern): boolean =>
  stated === mined || (Pattern.isFolder(mined) && Pattern.covers(mined, stated))

/**
 * Returns the partners expected of each touched file: its groups, then `stated` (from one-way rules and IfChange
 * comments), then the mined partners that are neither named by those nor dismissed.
 */
export const expected = (
  { recorded, mined }: Workspace,
  touched: ReadonlyArray<Key>,
  stated: GapsByFile,
  predictions: ReadonlyArray<Omit<Prediction, "isStrong">>,
): GapsByFile => {
  const shared = new Map<Group, Gap>()
  const gapOf = (group: Group): Gap => {
    const gap = shared.get(group) ?? { origin: "recorded", partners: group.files, strength: group.strength }
    shared.set(group, gap)
    return gap
  }
  const predicted = MultiMap.groupBy(predictions, ({ file }) => file)
  const gaps = new Map<Key, ReadonlyArray<Gap>>()
  touched.forEach((key) => {
    const own = recorded
      .groups(key)
      .map(gapOf)
      .concat(stated.get(key) ?? [])
    predicted.get(key)?.forEach(({ partner, why, isGenerated, onlyWarns, isFromIndex, needsOwnEdit }) => {
      const since = needsOwnEdit ? "this change" : undefined
      if (
        !own.some(({ partners }) => partners.some((named) => asksTheSame(named, partner))) &&
        !recorded.isDismissed(key, partner)
      )
        own.push({ origin: mined.origin, partners: [partner], why, isGenerated, onlyWarns, isFromIndex, since })
    })
    if (own.length > 0) gaps.set(key, own)
  })
  return gaps
}

/** Keeps only some of a gap's partners. Returns the same object if none is dropped. */
export const narrow = (gap: Gap, isKept: (partner: Pattern.Pattern) => boolean): Gap => {
  const partners = gap.partners.filter(isKept)
  return partners.length === gap.partners.length ? gap : { ...gap, partners }
}

export const isOpen = ({ partners }: Gap): boolean => partners.length > 0

/** Returns each gap once. The files of a group share one gap, so this is far shorter than all their lists together. */
export const distinct = (gaps: GapsByFile): ReadonlySet<Gap> => {
  const found = new Set<Gap>()
  for (const own of gaps.values()) own.forEach(found.add, found)
  return found
}

export const partnersIn = (
  gaps: GapsByFile,
  isWanted: (partner: Pattern.Pattern, gap: Gap) => boolean,
): ReadonlyArray<Pattern.Pattern> => {
  const partners = new Set<Pattern.Pattern>()
  for (const gap of distinct(gaps))
    for (const partner of gap.partners) if (isWanted(partner, gap)) partners.add(partner)
  return [...partners]
}

/** Keeps only the partners that are missing, and drops gaps with none left. A gap that files share stays shared. */
export const keep = (gaps: GapsByFile, isMissing: (partner: Pattern.Pattern, gap: Gap) => boolean): GapsByFile => {
  const narrowed = new Map<Gap, Gap>()
  const narrowOnce = (gap: Gap): Gap => {
    const result = narrowed.get(gap) ?? narrow(gap, (partner) => isMissing(partner, gap))
    narrowed.set(gap, result)
    return result
  }
  const kept = new Map<Key, ReadonlyArray<Gap>>()
  gaps.forEach((own, key) => {
    kept.set(key, own.map(narrowOnce).filter(isOpen))
  })
  return kept
}

/** Takes waived partners out of one file's gaps, and returns the waivers that did so. */
export const waive = (
  gaps: ReadonlyArray<Gap>,
  waivers: ReadonlyArray<Waiver>,
  now: number,
): { readonly gaps: ReadonlyArray<Gap>; readonly waivers: ReadonlyArray<Waiver> } => {
  if (waivers.length === 0) return { gaps, waivers }
  const isWanted = (waiver: Waiver): boolean =>
    gaps.some(({ partners }) => partners.some((partner) => Pattern.isSame(partner, waiver.partner)))
  const applied = new Map(
    waivers
      .filter((waiver) => isInForce(waiver, now) && isWanted(waiver))
      .map((waiver) => [Pattern.identityOf(waiver.partner), waiver]),
  )
  return {
    gaps: gaps.map((gap) => narrow(gap, (partner) => !applied.has(Pattern.identityOf(partner)))).filter(isOpen),
    waivers: [...applied.values()],
  }
}
