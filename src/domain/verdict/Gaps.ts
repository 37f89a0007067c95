/** Which partners the rules expect of each touched file. */
import { type Group, isInForce, type Waiver, type Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import * as MultiMap from "../MultiMap.ts"
import type { Gap, Suggestion } from "./Verdict.ts"

export type GapsByFile = ReadonlyMap<Key, ReadonlyArray<Gap>>

/** The recorded partners of each touched file, and then the mined ones that no recorded rule names already. */
export const expected = (
  { recorded, mined }: Workspace,
  touched: ReadonlyArray<Key>,
  suggested: ReadonlyArray<Pick<Suggestion, "file" | "partner" | "why">>,
): GapsByFile => {
  const shared = new Map<Group, Gap>()
  const gapOf = (group: Group): Gap => {
    const gap = shared.get(group) ?? { origin: "recorded", partners: group.files, strength: group.strength }
    shared.set(group, gap)
    return gap
  }
  const predicted = MultiMap.groupBy(suggested, ({ file }) => file)
  const gaps = new Map<Key, ReadonlyArray<Gap>>()
  touched.forEach((key) => {
    const own = recorded.groups(key).map(gapOf)
    predicted.get(key)?.forEach(({ partner, why }) => {
      if (!own.some(({ partners }) => partners.includes(partner)))
        own.push({ origin: mined.origin, partners: [partner], counts: why })
    })
    if (own.length > 0) gaps.set(key, own)
  })
  return gaps
}

const narrow = ({ origin, partners, strength, counts }: Gap, isMissing: (partner: Key) => boolean): Gap => ({
  origin,
  partners: partners.filter(isMissing),
  strength,
  counts,
})

const isOpen = ({ partners }: Gap): boolean => partners.length > 0

/** Files in one group share its gap, so each is gone through once. */
export const partnersIn = (gaps: GapsByFile): ReadonlyArray<Key> => {
  const [distinct, partners] = [new Set<Gap>(), new Set<Key>()]
  for (const own of gaps.values()) own.forEach(distinct.add, distinct)
  for (const gap of distinct) gap.partners.forEach(partners.add, partners)
  return [...partners]
}

export const keep = (gaps: GapsByFile, missing: ReadonlySet<Key>): GapsByFile => {
  const narrowed = new Map<Gap, Gap>()
  const isMissing = (partner: Key): boolean => missing.has(partner)
  const narrowOnce = (gap: Gap): Gap => {
    const result = narrowed.get(gap) ?? narrow(gap, isMissing)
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
  const applied = new Map(
    waivers
      .filter((waiver) => isInForce(waiver, now) && gaps.some(({ partners }) => partners.includes(waiver.partner)))
      .map((waiver) => [waiver.partner, waiver]),
  )
  return {
    gaps: applied.size === 0 ? gaps : gaps.map((gap) => narrow(gap, (partner) => !applied.has(partner))).filter(isOpen),
    waivers: [...applied.values()],
  }
}
