/** Compares two texts into hunks as git would, for a change that git cannot see yet. */
import { diffArrays } from "diff"
import { CONTEXT_LINES, type Hunk } from "./Hunk.ts"

/**
 * The time for a diff grows with the number of edited lines. Past this many, the whole differing part counts as
 * rewritten.
 */
const MOST_EDITED_LINES = 1_000

export const linesOf = (text: string): ReadonlyArray<string> =>
  text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/)

/**
 * Decodes bytes as one character each and turns CRLF into LF, so that files in any encoding can be compared or hashed.
 */
export const withUnixEndings = (bytes: Uint8Array): string =>
  Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n")

const isHeading = (line: string): boolean => /^[A-Za-z_$]/.test(line)

const mark = (sign: string, lines: ReadonlyArray<string>): ReadonlyArray<string> => lines.map((line) => sign + line)

/** Returns every line of both sides, marked as kept, removed or added. */
const align = (before: ReadonlyArray<string>, after: ReadonlyArray<string>): ReadonlyArray<string> =>
  diffArrays([...before], [...after], { maxEditLength: MOST_EDITED_LINES })?.flatMap(({ added, removed, value }) =>
    mark(added ? "+" : removed ? "-" : " ", value),
  ) ?? [...mark("-", before), ...mark("+", after)]

export const between = (beforeText: string, afterText: string): ReadonlyArray<Hunk> => {
  const before = linesOf(beforeText)
  const after = linesOf(afterText)
  const shortest = Math.min(before.length, after.length)
  let sameAtStart = 0
  let sameAtEnd = 0
  while (sameAtStart < shortest && before[sameAtStart] === after[sameAtStart]) sameAtStart++
  while (sameAtStart + sameAtEnd < shortest && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++
  const skipped = Math.max(0, sameAtStart - CONTEXT_LINES)
  const lines = [
    ...mark(" ", before.slice(skipped, sameAtStart)),
    ...align(before.slice(sameAtStart, before.length - sameAtEnd), after.slice(sameAtStart, after.length - sameAtEnd)),
    ...mark(" ", before.slice(before.length - sameAtEnd).slice(0, CONTEXT_LINES)),
  ]

  const hunks: Array<Hunk & { readonly lines: Array<string> }> = []
  let beforeStart = skipped + 1
  let afterStart = skipped + 1
  let isOpen = false
  let heading = before.slice(0, skipped).findLast(isHeading) ?? ""
  lines.forEach((line, index) => {
    const around = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
    const isNearChange = around.some((near) => near[0] !== " ")
    if (isNearChange && !isOpen)
      hunks.push({ beforeStart, afterStart, heading: heading.slice(0, 80).trimEnd(), lines: [] })
    if (line[0] !== "+" && isHeading(line.slice(1))) heading = line.slice(1)
    isOpen = isNearChange
    if (isOpen) hunks.at(-1)?.lines.push(line)
    if (line[0] !== "+") beforeStart++
    if (line[0] !== "-") afterStart++
  })
  return hunks
}
