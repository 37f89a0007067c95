/**
 * A change replaces a line, and a few other files still have that line word for word. The same edit is needed there too
 * seldom to insist on it, so each is only a lead.
 */
import * as Text from "../../Text.ts"
import { type EditedFile, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Words from "../text/Words.ts"

const SHORTEST_LINE = 24
/** A line that more files have is simply common. */
const MOST_FILES = 3
/** A file that loses more lines is being rewritten, and its old lines say little. */
const MOST_REMOVED_LINES = 30

/** Returns the removed lines for which the file has gained a line with most of the same words. */
const replacedLines = ({ before, after, removed, added }: EditedFile): ReadonlyArray<string> => {
  if (removed.length > MOST_REMOVED_LINES || before?.purpose === "test") return []
  const gained = added.slice(0, 4 * MOST_REMOVED_LINES).map((index) => after?.code()[index] ?? "")
  return removed
    .map((index) => before?.code()[index]?.trim() ?? "")
    .filter((line) => line.length >= SHORTEST_LINE && !/^(import|from|use)\b/.test(line))
    .filter((line) => gained.some((other) => Words.isMostlyIn(line, other)))
}

const searchFor = (cause: string, line: string): Search => {
  const why = `the same line was replaced in ${Text.fileName(cause)}`
  const sightings: Array<Sighting> = []
  return {
    phrases: [line],
    isSettled: () => sightings.length > MOST_FILES,
    see: (file, hits) => {
      if (file.purpose === "test") return
      const index = hits.find((each) => file.lines()[each]?.trim() === line)
      if (index !== undefined && file.isKeptCurrent(index))
        sightings.push({ ...lineAt(file, index), cause, why, stale: line, isLead: true })
    },
    sightings: () => (sightings.length > MOST_FILES ? [] : sightings),
  }
}

export const sameEdit: LeftoverKind = ({ files }) =>
  files.flatMap((file) => [...new Set(replacedLines(file))].map((line) => searchFor(file.name, line)))
