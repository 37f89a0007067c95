/** What can stand on one side of a comparison: a commit, the index or the working tree. */

/** A commit id, or undefined for "before the first commit". */
export type BaseCommit = string | undefined

/** These two stand in for a commit as one side of a comparison. No ref can have such a name. */
export const INDEX = "the index"
export const WORKING_TREE = "the working tree"
