/** Sets aside the lines of a diff that are only indented anew, or moved within their file. They say nothing new. */

import * as Hunk from "../change/Hunk.ts"
import { cancelling } from "../change/Substance.ts"

const wordsOf = (lines: ReadonlyArray<string>): string =>
  lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n")

/** Whether a hunk changes more than blank lines and the white space at the ends of lines. */
export const changesText = ({ lines }: Hunk.Hunk): boolean => {
  const sideWithout = (mark: string): string =>
    wordsOf(lines.filter((line) => line[0] !== mark).map((line) => line.slice(1)))
  return sideWithout("+") !== sideWithout("-")
}

/** Returns a test that says yes to each of these lines, however it is indented, as often as it occurs among them. */
const matcherOf = (lines: ReadonlyArray<string>): ((line: string) => boolean) => {
  const isOther = cancelling(lines.map((line) => line.trim()))
  return (line) => !isOther(line.trim())
}

/** The same hunks, in which a line that is both removed and added has become context at its new place. */
export const withoutKeptLines = (hunks: ReadonlyArray<Hunk.Hunk>): ReadonlyArray<Hunk.Hunk> => {
  const wasRemoved = matcherOf(hunks.flatMap(Hunk.removed))
  const isAdded = matcherOf(hunks.flatMap(Hunk.added))
  return hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.flatMap((line) => {
      if (line[0] === "-") return isAdded(line.slice(1)) ? [] : line
      return line[0] === "+" && wasRemoved(line.slice(1)) ? ` ${line.slice(1)}` : line
    }),
  }))
}
