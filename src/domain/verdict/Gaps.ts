/** Which partners the rules expect of each touched file. */
import { type Group, isInForce, type Waiver, type Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import * as MultiMap from "../MultiMap.ts"
import type { Gap } from "./Verdict.ts"

export type GapsByFile = ReadonlyMap<Key, ReadonlyArray<Gap>>

export const expected = ({ recorded, mined }: Workspace, touched: ReadonlyArray<Key>): GapsByFile => {
  const shared = new Map<Group, Gap>()
  const gapOf = (group: Group): Gap => {
    const gap = shared.get(group) ?? { origin: "recorded", partners: group.files, strength: group.strength }
    shared.set(group, gap)
    return gap
  }
  const predicted = MultiMap.groupBy(mined.predict(touched), ({ file }) => file)
  return new Map(
    touched.map((key) => {
      const groups = recorded.groups(key)
      const pairs = (predicted.get(key) ?? []).filter(
        ({ partner }) => !groups.some(({ files }) => files.includes(partner)),
      )
      const fromHistory = pairs.map(
        ({ partner, counts }): Gap => ({ origin: mined.origin, partners: [partner], counts }),
      )
      return [key, [...groups.map(gapOf), ...fromHistory]]
    }),
  )
}

const narrow = (gap: Gap, isMissing: (partner: Key) => boolean): Gap => ({
  ...gap,
  partners: gap.partners.filter(isMissing),
})

const isOpen = ({ partners }: Gap): boolean => partners.length > 0

const distinct = (gaps: GapsByFile): ReadonlyArray<Gap> => [...new Set([...gaps.values()].flat())]

export const partnersIn = (gaps: GapsByFile): ReadonlyArray<Key> => [
  ...new Set(distinct(gaps).flatMap(({ partners }) => partners)),
]

export const keep = (gaps: GapsByFile, isMissing: (partner: Key) => boolean): GapsByFile => {
  const narrowed = new Map(distinct(gaps).map((gap) => [gap, narrow(gap, isMissing)]))
  return new Map([...gaps].map(([key, own]) => [key, own.map((gap) => narrowed.get(gap) ?? gap).filter(isOpen)]))
}

/** Takes waived partners out of one file's gaps, and returns the waivers that did so. */
export const waive = (
  gaps: ReadonlyArray<Gap>,
  waivers: ReadonlyArray<Waiver>,
  now: number,
): { readonly gaps: ReadonlyArray<Gap>; readonly waivers: ReadonlyArray<Waiver> } => {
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
