/** The file histories under `generated.wjson`, and the limits that are part of their format. */

/** A file's newest commits that are kept. A mask of this many bits is still an exact JSON number. */
export const COMMITS_PER_FILE = 50
/** A larger commit is a reformat, an import or a release, and says nothing about what belongs together. */
export const BULK_CHANGES = 30
/** The fewest shared commits that make a pair. */
export const LEAST_SUPPORT = 3

export interface FileHistory {
  /** How many files each of its commits changed, newest first. */
  readonly sizes: ReadonlyArray<number>
  /** For each partner, the positions in `sizes` of the commits that it joined. */
  readonly partners: ReadonlyMap<string, ReadonlyArray<number>>
}

/** For changes of one shape: how often they were whole, then how often they were one file short, by its kind. */
export type ShapeCounts = ReadonlyArray<number>

export interface Model {
  readonly historyOf: (path: string) => FileHistory | undefined
  readonly shapeCounts: (shape: number) => ShapeCounts | undefined
}

export const toMask = (positions: ReadonlyArray<number>): number =>
  positions.reduce((mask, position) => mask + 2 ** position, 0)

export const fromMask = (mask: number): ReadonlyArray<number> =>
  [...mask.toString(2)].reverse().flatMap((bit, position) => (bit === "1" ? [position] : []))
