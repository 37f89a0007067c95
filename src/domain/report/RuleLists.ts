/** What the team has recorded, of every kind, as the page's lists. */

import type { Key } from "../Key.ts"
import { isInForce, type Waiver } from "../rules/kinds/Waiver.ts"
import * as Listing from "../rules/Listing.ts"
import * as Pattern from "../rules/Pattern.ts"
import type { Recorded } from "../rules/Recorded.ts"
import * as Text from "../Text.ts"
import { line, pathIn, prose } from "./Lists.ts"
import type { Item, Report } from "./Report.ts"

const CLAIMS_SHOWN = 3

/** Stands on both sides of each path in a rule's sentence. No printable text holds it. */
const FENCE = "\0"

export interface RuleLists extends Pick<Report, "rules" | "waivers" | "dismissals"> {
  /** The entries that name a file, as `ReportFile.entries` has them. */
  readonly about: (key: Key) => ReadonlyArray<number>
}

const waiverItem = (waiver: Waiver, now: number): Item => {
  const [path, partner] = [pathIn(waiver.path), pathIn(waiver.partner)]
  const terms = `${waiver.expires.slice(0, 10)}: ${prose(waiver.reason)}`
  return isInForce(waiver, now)
    ? { says: [path, " may change without ", partner], asides: [`Until ${terms}`] }
    : { says: ["The waiver of ", partner, " for ", path, " no longer applies."], asides: [`Expired ${terms}`] }
}

const itemOf = ({ text, reason, evidence }: Listing.Listed): Item => ({
  says: text.split(FENCE).map((piece, index) => (index % 2 === 0 ? piece : { path: piece })),
  asides: [
    ...(reason === undefined ? [] : [prose(reason)]),
    ...(evidence.length === 0
      ? []
      : [`Evidence: ${Text.listSome(evidence, CLAIMS_SHOWN, ({ claim }) => prose(claim), "; ")}`]),
  ],
})

const idOf = ({ text, reason }: Listing.Listed): string => `${text}\n${reason}`

export const of = (recorded: Recorded, exists: (key: Key) => boolean, now: number): RuleLists => {
  const isLive = (pattern: Pattern.Pattern): boolean => !Pattern.isFile(pattern) || exists(pattern)
  const show = (pattern: Pattern.Pattern): string => FENCE + line(pattern) + FENCE + (isLive(pattern) ? "" : " (gone)")
  const all = Listing.all(recorded, now, show)
  const canFire = ({ kind, subjects, partners }: Listing.Listed): boolean =>
    kind === "group"
      ? subjects.filter(isLive).length > 1
      : subjects.some(isLive) && (partners.length === 0 || partners.some(isLive))
  const rules = all.filter((each) => each.role === "rule" && each.kind !== "fragile" && canFire(each))
  const dismissals = all.filter(({ kind }) => kind === "dismissal")
  const waivers = recorded.all().waivers.toSorted((one, other) => +isInForce(other, now) - +isInForce(one, now))

  const places = new Map([...rules, ...dismissals].map((each, place) => [idOf(each), place]))
  const waiverPlaces = new Map(
    waivers.map((each, place) => [JSON.stringify(each), rules.length + dismissals.length + place]),
  )
  const { about: waiversFor, wanting: waiversOf } = recorded.sections.waiver
  return {
    rules: rules.map(itemOf),
    dismissals: dismissals.map(itemOf),
    waivers: waivers.map((each) => waiverItem(each, now)),
    about: (key) => [
      ...Listing.about(recorded, key, now, show).flatMap((each) => places.get(idOf(each)) ?? []),
      ...[...new Set([...waiversFor(key), ...waiversOf(key)])].flatMap(
        (each) => waiverPlaces.get(JSON.stringify(each)) ?? [],
      ),
    ],
  }
}
