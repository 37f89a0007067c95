/** What one file's diff says, before anything is known of other files: the names it moves, and its shape. */
import type { Hunk } from "../change/Hunk.ts"
import * as Comments from "./Comments.ts"
import * as Names from "./Names.ts"
import { type Place, placeOf } from "./Role.ts"

export interface TouchedFile {
  readonly path: string
  readonly status: "added" | "modified" | "deleted"
  /** Undefined where there is no diff, and then only the path and its history count. */
  readonly hunks: ReadonlyArray<Hunk> | undefined
  /** The text once the change is made. */
  readonly after: string | undefined
}

/** How one diff uses one name. */
export interface Use {
  /** As first written there. */
  readonly text: string
  /** The scanner's flags, of the added and of the removed lines, and of every line. */
  addedFlags: number
  removedFlags: number
  flags: number
  added: number
  removed: number
  isInHeading: boolean
  /** Where it is first added. */
  site: Site | undefined
}

export interface Site {
  readonly line: string
  readonly lineNumber: number
  readonly start: number
  readonly end: number
  readonly hunk: Hunk
  readonly indexInHunk: number
}

export interface Digest extends TouchedFile {
  readonly place: Place
  readonly uses: ReadonlyMap<Names.Name, Use>
  readonly added: number
  readonly removed: number
  /** It changes comments or white space only. */
  readonly isInert: boolean
  readonly setsVersion: boolean
  readonly branches: number
}

/** Lines of one file's diff past this many are counted, and not read. */
const MOST_LINES = 1_500

const BRANCH = /\b(if|unless|case|when|catch|except|throw|raise)\b|&&|\|\|/

/** How many more lines decide something after the change than before it. */
const branchesIn = (lines: ReadonlyArray<string>): number =>
  lines.reduce((total, line) => total + (line[0] === " " || !BRANCH.test(line) ? 0 : line[0] === "+" ? 1 : -1), 0)

export const of = (file: TouchedFile): Digest => {
  const place = placeOf(file.path)
  const uses = new Map<Names.Name, Use>()
  const useOf = (name: Names.Name, flags: number, text: string, start: number, end: number): Use => {
    let use = uses.get(name)
    if (use === undefined) {
      const spelling = text.slice(start, end)
      use = {
        text: spelling,
        addedFlags: 0,
        removedFlags: 0,
        flags,
        added: 0,
        removed: 0,
        isInHeading: false,
        site: undefined,
      }
      uses.set(name, use)
    }
    use.flags |= flags
    return use
  }
  let [added, removed, setsVersion] = [0, 0, false]
  for (const hunk of file.hunks ?? []) {
    let lineNumber = hunk.afterStart - 1
    if (added + removed < MOST_LINES)
      Names.scan(hunk.heading, (name, flags, start, end) => {
        useOf(name, flags, hunk.heading, start, end).isInHeading = true
      })
    hunk.lines.forEach((marked, indexInHunk) => {
      const [mark, line] = [marked[0], marked.slice(1)]
      if (mark !== "-") lineNumber++
      if (mark === "+") added++
      if (mark === "-") removed++
      if (added + removed > MOST_LINES) return
      Names.scan(line, (name, flags, start, end) => {
        const use = useOf(name, flags, line, start, end)
        if (mark === "+") {
          use.added++
          use.addedFlags |= flags
          use.site ??= { line, lineNumber, start, end, hunk, indexInHunk }
        } else if (mark === "-") {
          use.removed++
          use.removedFlags |= flags
        }
      })
    })
  }
  for (const use of uses.values()) setsVersion ||= (use.flags & Names.VERSION) !== 0 && use.added !== use.removed
  const { hunks, status, after } = file
  const isRead = status === "modified" && hunks !== undefined && added + removed <= MOST_LINES
  const isInert = isRead && Comments.areAllThatChanges(place, hunks, after)
  const branches = (hunks ?? []).reduce((total, { lines }) => total + branchesIn(lines), 0)
  return { ...file, branches, place, uses, added, removed, isInert, setsVersion }
}
