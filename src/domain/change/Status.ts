/** What a change does to one file. */

export type Status = "added" | "modified" | "deleted"

export const fromExistence = (existedBefore: boolean, existsAfter: boolean): Status =>
  existedBefore ? (existsAfter ? "modified" : "deleted") : "added"
