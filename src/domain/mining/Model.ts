/** All that the scorer knows of a history. */
import { KINDS, type Kind } from "./FileKind.ts"

/** A file's newest commits that are kept. A mask of this many bits is still an exact JSON number. */
export const COMMITS_PER_FILE = 50
/** A larger commit is a reformat, an import or a release, and says nothing about what belongs together. */
export const BULK_CHANGES = 30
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

/** Which kinds of file a change holds, and whether it has one, two or more files. */
export const shapeOf = (kinds: ReadonlyArray<Kind>): number =>
  3 * kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0) + Math.min(kinds.length, 3) - 1

export const columnOf = (outcome: Kind | "whole"): number => (outcome === "whole" ? 0 : 1 + KINDS.indexOf(outcome))

export const toMask = (positions: ReadonlyArray<number>): number =>
  positions.reduce((mask, position) => mask + 2 ** position, 0)

export const fromMask = (mask: number): ReadonlyArray<number> =>
  [...mask.toString(2)].reverse().flatMap((bit, position) => (bit === "1" ? [position] : []))
