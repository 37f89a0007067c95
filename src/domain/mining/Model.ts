/** The shapes of change by which the stored model counts. */
import { KINDS, type Kind } from "./FileKind.ts"

/** Which kinds of file a change holds, and whether it has one, two or more files. */
export const shapeOf = (kinds: ReadonlyArray<Kind>): number =>
  3 * kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0) + Math.min(kinds.length, 3) - 1

export const columnOf = (outcome: Kind | "whole"): number => (outcome === "whole" ? 0 : 1 + KINDS.indexOf(outcome))
