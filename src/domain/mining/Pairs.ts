/** The pairs of files that mostly change together, by the standard's undirected counts. */

import { LEAST_SUPPORT } from "../artifact/MinedModel.ts"
import * as Text from "../Text.ts"
import { isBookkeeping } from "./FileKind.ts"
import type { Lineage, TrackedFile } from "./Lineage.ts"
import { isRoutine } from "./Purpose.ts"

export interface Pair {
  readonly files: readonly [string, string]
  /** The commits to both files. */
  readonly support: number
  /** The commits to either. */
  readonly occurrences: number
}

const MOST_PAIRS = 100

const bySupport = (left: Pair, right: Pair): number =>
  right.support - left.support || Text.byCodeUnit(left.files.join("\0"), right.files.join("\0"))

/** Source pairs come before those with a manifest, lockfile or changelog, and a family's best before its others. */
const bestFirst = (pairs: ReadonlyArray<Pair>): ReadonlyArray<Pair> => {
  const seen = new Set<string>()
  const ranked = pairs.toSorted(bySupport).map((pair) => {
    const [isSource, isRepeat] = [!pair.files.some(isBookkeeping), pair.files.some((file) => seen.has(file))]
    if (isSource) for (const file of pair.files) seen.add(file)
    return { pair, rank: isSource ? Number(isRepeat) : 2 }
  })
  return ranked.sort((left, right) => left.rank - right.rank).map(({ pair }) => pair)
}

/** Best first. Routine commits do not count, since a bot's hundreds of bumps would outrank every other pair. */
export const strongest = (files: Lineage["files"]): ReadonlyArray<Pair> => {
  const work = new Map([...files.values()].map((file) => [file, file.past.filter(({ commit }) => !isRoutine(commit))]))
  const pairs: Array<Pair> = []
  for (const [{ path = "" }, visits] of work) {
    const together = new Map<TrackedFile, number>()
    for (const { members } of visits)
      for (const other of new Set(members)) together.set(other, (together.get(other) ?? 0) + 1)
    for (const [other, support] of together) {
      const theirs = work.get(other)
      if (theirs === undefined || other.path === undefined || other.path <= path || support < LEAST_SUPPORT) continue
      const occurrences = visits.length + theirs.length - support
      if (2 * support >= occurrences) pairs.push({ files: [path, other.path], support, occurrences })
    }
  }
  return bestFirst(pairs).slice(0, MOST_PAIRS)
}
