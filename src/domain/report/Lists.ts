/** The artifact as the page's lists. A file that is gone appears only in the list of those. */
import type { Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Pair } from "../mining/Pairs.ts"
import type { Fragility } from "../rules/kinds/Fragile.ts"
import * as Text from "../Text.ts"
import type { Item, Phrase } from "./Report.ts"

const MOST_CHARACTERS = 2_000
const MOST_PAIRS = 100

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

/** Each file's best pair as the artifact has it, for when the history is not all there to count from. */
export const storedPairs = (
  { mined }: Workspace,
  isShown: (file: Key, partner: Key) => boolean,
): ReadonlyArray<Item> => {
  const seen = new Set<string>()
  return mined
    .pairedFiles()
    .flatMap((key) => mined.pairs(key).find(({ partner }) => isShown(key, partner)) ?? [])
    .sort((left, right) => right.together ** 2 / right.outOf - left.together ** 2 / left.outOf)
    .filter(({ file, partner }) => !seen.add(`${file}\0${partner}`).has(`${partner}\0${file}`))
    .slice(0, MOST_PAIRS)
    .map(({ file, partner, counts }) => ({ says: [pathIn(file), " with ", pathIn(partner)], asides: [line(counts)] }))
}

export const gone = (key: Key, renamedTo: string | undefined, isRecorded: boolean): Item => {
  const recordedRemedy = renamedTo === undefined ? "see wjson validate" : "wjson validate --fix follows the rename"
  return {
    says: [pathIn(key), ...(renamedTo === undefined ? [" does not exist."] : [" is now ", pathIn(renamedTo)])],
    asides: [isRecorded ? `Recorded: ${recordedRemedy}.` : "Mined: wjson mine refreshes it."],
  }
}
