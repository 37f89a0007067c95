/** A file's history in the form that `generated.wjson` stores, and the limits that all mining shares. */

/** A file's newest commits that are kept. A mask of this many bits is still an exact JSON number. */
export const COMMITS_PER_FILE = 50
/** A larger commit is a reformat, an import or a release, and says nothing about what belongs together. */
export const BULK_CHANGES = 30
/** The fewest shared commits that make a pair. */
export const LEAST_SUPPORT = 3
/** With fewer commits than this, bulk commits aside, no pair and no fragile file is mined. */
export const LEAST_COMMITS = 50
/** The share of complete changes that may draw a warning, unless `--budget` gives another. */
export const DEFAULT_BUDGET_PERCENT = 3

export interface FileHistory {
  /** How many files each of its commits changed, newest first. */
  readonly sizes: ReadonlyArray<number>
  /** For each partner, the positions in `sizes` of the commits that it joined. */
  readonly partners: ReadonlyMap<string, ReadonlyArray<number>>
}

/**
 * Whether a clone has so little history that the artifact may know more of a file. `commits` leaves out bulk commits.
 */
export const isThin = (isShallow: boolean, commits: number): boolean => isShallow || commits < LEAST_COMMITS

/** Whether to count a file's pairs in its stored history, given how many of its commits a thin clone has. */
export const knowsMore = (stored: FileHistory, commitsInClone: number): boolean => stored.sizes.length > commitsInClone

export const toMask = (positions: ReadonlyArray<number>): number =>
  positions.reduce((mask, position) => mask + 2 ** position, 0)

export const fromMask = (mask: number): ReadonlyArray<number> =>
  [...mask.toString(2)].reverse().flatMap((bit, position) => (bit === "1" ? [position] : []))
