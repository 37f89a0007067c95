/** Limits a git command to some files. */

/** Beyond this, naming the paths is slower than looking at the whole tree. */
const MOST_PATHSPECS = 100

/** Returns the closing arguments for these names, taken literally. With none or too many, the command covers every file. */
export const pathspecs = (only: ReadonlyArray<string> | undefined): ReadonlyArray<string> =>
  only === undefined || only.length > MOST_PATHSPECS ? ["--"] : ["--", ...only.map((name) => `:(literal)${name}`)]
