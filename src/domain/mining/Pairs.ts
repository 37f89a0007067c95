/** The pairs of files that mostly change together, by the standard's undirected counts. */

import { LEAST_SUPPORT } from "../artifact/MinedModel.ts"
import { isBookkeeping } from "../paths/Role.ts"
import * as Text from "../Text.ts"
import { isRoutine } from "./Intent.ts"
import type { Lineage, TrackedFile } from "./Lineage.ts"

export interface UndirectedPair {
  readonly files: readonly [string, string]
  /** The commits to both files. */
  readonly support: number
  /** The commits to either. */
  readonly occurrences: number
}

const MOST_PAIRS = 100

const bySupport = (left: UndirectedPair, right: UndirectedPair): number =>
  right.support - left.support || Text.byCodeUnit(left.files.join("\0"), right.files.join("\0"))

/**
 * Orders pairs for variety. Those with a file that a better pair has named come later, and those with a manifest,
 * lockfile or changelog last.
 */
const bestFirst = (pairs: ReadonlyArray<UndirectedPair>): ReadonlyArray<UndirectedPair> => {
  const seen = new Set<string>()
  const ranked = pairs.toSorted(bySupport).map((pair) => {
    const isSource = !pair.files.some(isBookkeeping)
    const isRepeat = pair.files.some((file) => seen.has(file))
    if (isSource) for (const file of pair.files) seen.add(file)
    return { pair, rank: isSource ? Number(isRepeat) : 2 }
  })
  return ranked.sort((left, right) => left.rank - right.rank).map(({ pair }) => pair)
}

/** Best first. Routine commits do not count, since a bot's hundreds of bumps would outrank every other pair. */
export const strongest = ({ files }: Lineage): ReadonlyArray<UndirectedPair> => {
  const work = new Map(
    [...files.values()].map((file) => [file, file.commits.filter(({ commit }) => !isRoutine(commit))]),
  )
  const pairs: Array<UndirectedPair> = []
  for (const [{ path = "" }, own] of work) {
    const together = new Map<TrackedFile, number>()
    for (const commit of own) for (const other of commit.files) together.set(other, (together.get(other) ?? 0) + 1)
    for (const [other, support] of together) {
      const theirs = work.get(other)
      if (theirs === undefined || other.path === undefined || other.path <= path || support < LEAST_SUPPORT) continue
      const occurrences = own.length + theirs.length - support
      if (2 * support >= occurrences) pairs.push({ files: [path, other.path], support, occurrences })
    }
  }
  return bestFirst(pairs).slice(0, MOST_PAIRS)
}
