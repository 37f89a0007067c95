/** The artifact as the page's lists. A file that is gone appears only in the list of those. */
import { type Fragility, isInForce, type Waiver, type Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Pair } from "../mining/Pairs.ts"
import * as Text from "../Text.ts"
import type { Item, Phrase } from "./Report.ts"

const MOST_CHARACTERS = 2_000
const MEMBERS_NAMED = 4

export const line = (text: string): string => Text.excerpt(text, MOST_CHARACTERS)

/** What a person wrote, with its line breaks. */
export const prose = (text = "", limit = MOST_CHARACTERS): string => Text.visibleLines(Text.cap(text.trim(), limit))

export const pathIn = (path: string): Phrase[number] => ({ path: line(path) })

export const fragile = (entries: ReadonlyMap<Key, Fragility>, exists: (key: Key) => boolean): ReadonlyArray<Item> =>
  [...entries]
    .filter(([key]) => exists(key))
    .map(([key, { reason }]) => ({ says: [pathIn(key)], asides: [prose(reason, 160) || "No reason is given."] }))

export const pairs = (strongest: ReadonlyArray<Pair>): ReadonlyArray<Item> =>
  strongest.map(({ files: [file, partner], support, occurrences }) => ({
    says: [pathIn(file), " with ", pathIn(partner)],
    asides: [`together in ${Text.number(support)} of the ${Text.count(occurrences, "commit")} to either`],
  }))

export const groups = ({ recorded }: Workspace, exists: (key: Key) => boolean): ReadonlyArray<Item> =>
  recorded.all().groups.flatMap(({ files }) => {
    const live = files.filter(exists)
    if (live.length < 2) return []
    const named = live.slice(0, MEMBERS_NAMED).flatMap((key, index) => [index === 1 ? " with " : ", ", pathIn(key)])
    const rest = live.length > MEMBERS_NAMED ? [` and ${Text.count(live.length - MEMBERS_NAMED, "more file")}`] : []
    return { says: [...named.slice(1), ...rest], asides: [] }
  })

const waiver = ({ path, partner, reason, expires }: Waiver, isLive: boolean): Item =>
  isLive
    ? {
        says: [pathIn(path), " may change without ", pathIn(partner)],
        asides: [`Until ${expires.slice(0, 10)}: ${prose(reason)}`],
      }
    : {
        says: ["The waiver of ", pathIn(partner), " for ", pathIn(path), " no longer applies."],
        asides: [`Expired ${expires.slice(0, 10)}: ${prose(reason)}`],
      }

/** Those in force first. */
export const waivers = ({ recorded }: Workspace, now: number): ReadonlyArray<Item> =>
  [true, false].flatMap((isLive) =>
    recorded
      .all()
      .waivers.filter((each) => isInForce(each, now) === isLive)
      .map((each) => waiver(each, isLive)),
  )

export const gone = (key: Key, renamedTo: string | undefined, isRecorded: boolean): Item => {
  const recordedRemedy = renamedTo === undefined ? "see wjson validate" : "wjson validate --fix follows the rename"
  return {
    says: [pathIn(key), ...(renamedTo === undefined ? [" does not exist."] : [" is now ", pathIn(renamedTo)])],
    asides: [isRecorded ? `Recorded: ${recordedRemedy}.` : "Mined: wjson mine refreshes it."],
  }
}
