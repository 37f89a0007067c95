/**
 * The pairs of files that change together most. Each has the very counts that the page gives in the file's own panel.
 */

import type { MinedPair, Workspace } from "../artifact/Workspace.ts"
import { isKey, type Key } from "../Key.ts"
import type { Lineage } from "../mining/Lineage.ts"
import * as Pairs from "../mining/Pairs.ts"
import { basename } from "../paths/Parts.ts"
import { line, pathIn } from "./Lists.ts"
import type { Item } from "./Report.ts"

const MOST_PAIRS = 100

/** The counts are those of one of the two files, so they say which. */
const itemOf = (files: readonly [string, string], { file, partner, counts }: MinedPair): Item => ({
  says: [pathIn(files[0]), " with ", pathIn(files[1])],
  asides: [line(`${basename(file) === basename(partner) ? file : basename(file)}: ${counts}`)],
})

const strongerFirst = (left: MinedPair, right: MinedPair): number =>
  right.together ** 2 / right.outOf - left.together ** 2 / left.outOf

/**
 * With the whole history's `lineage`, these are the pairs that `wjson mine` lists, in its order. Without it, they are
 * each file's best pair as the artifact has it.
 */
export const strongest = (
  { mined, recorded }: Workspace,
  lineage: Lineage | undefined,
  exists: (key: Key) => boolean,
): ReadonlyArray<Item> => {
  const pairsOf = (file: string): ReadonlyArray<MinedPair> =>
    isKey(file) && exists(file)
      ? mined.pairs(file).filter(({ partner }) => exists(partner) && !recorded.isDismissed(file, partner))
      : []
  if (lineage !== undefined) {
    return Pairs.strongest(lineage).flatMap(({ files }) => {
      const bothWays = files.flatMap(pairsOf).filter(({ partner }) => files.includes(partner))
      const [stronger] = bothWays.sort(strongerFirst)
      return stronger === undefined ? [] : [itemOf(files, stronger)]
    })
  }
  const seen = new Set<string>()
  const isFirstWayRound = ({ file, partner }: MinedPair): boolean => {
    seen.add(`${file}\0${partner}`)
    return !seen.has(`${partner}\0${file}`)
  }
  return mined
    .pairedFiles()
    .flatMap((file) => pairsOf(file).slice(0, 1))
    .sort(strongerFirst)
    .filter(isFirstWayRound)
    .slice(0, MOST_PAIRS)
    .map((pair) => itemOf([pair.file, pair.partner], pair))
}
