/** The artifact as the page's lists. A file that is gone appears only in the list of gone files. */
import { joinReasons } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Evidence } from "../rules/Evidence.ts"
import type { Fragility } from "../rules/kinds/Fragile.ts"
import * as Text from "../Text.ts"
import type { Item, Path, ReportEvidence } from "./Report.ts"

const MOST_CHARACTERS = 2_000

/** Repository text as one printable line. */
export const line = (text: string): string => Text.excerpt(text, MOST_CHARACTERS)

/** What a person wrote, with its line breaks. */
export const prose = (text = "", limit = MOST_CHARACTERS): string => Text.visibleLines(Text.cap(text.trim(), limit))

export const pathIn = (path: string): Path => ({ path: line(path) })

export const evidenceOf = (evidence: ReadonlyArray<Evidence>): ReadonlyArray<ReportEvidence> =>
  evidence.map(({ claim, command }) => ({ claim: prose(claim), command: prose(command) }))

/** Our own miner counts a file's repairs without routine commits, so its reason says that. */
export const reasonOf = ({ origin, reason, bothReasons }: Fragility, limit = MOST_CHARACTERS): string => {
  if (origin !== "mined" || !reason) return prose(reason, limit)
  const mined = `${bothReasons?.mined ?? reason}, routine ones aside`
  return prose(bothReasons ? joinReasons({ ...bothReasons, mined }) : mined, limit)
}

export const fragile = (entries: ReadonlyMap<Key, Fragility>, exists: (key: Key) => boolean): ReadonlyArray<Item> =>
  [...entries]
    .filter(([key]) => exists(key))
    .map(([key, entry]) => ({ says: [pathIn(key)], asides: [reasonOf(entry, 160) || "No reason is given."] }))

export const gone = (key: Key, renamedTo: string | undefined, isRecorded: boolean): Item => {
  const recordedRemedy = renamedTo === undefined ? "see wjson validate" : "wjson validate --fix follows the rename"
  return {
    says: [pathIn(key), ...(renamedTo === undefined ? [" does not exist."] : [" is now ", pathIn(renamedTo)])],
    asides: [isRecorded ? `Recorded: ${recordedRemedy}.` : "Mined: wjson mine refreshes it."],
  }
}
