/**
 * What one file's diff says, before anything is known of other files: the names that it adds and removes, and its size.
 */
import { CONTEXT_LINES, type Hunk } from "../change/Hunk.ts"
import { type PathInfo, pathInfoOf } from "../paths/Role.ts"
import * as Text from "../Text.ts"
import * as Comments from "./Comments.ts"
import * as Indentation from "./Indentation.ts"
import * as MovedFiles from "./MovedFiles.ts"
import * as Names from "./Names.ts"

export interface TouchedFile {
  readonly path: string
  readonly status: "added" | "modified" | "deleted"
  /** Where it was, if the change moves it. It then counts as modified. */
  readonly from?: string | undefined
  /** Undefined where there is no diff, and then only the path and its history count. */
  readonly hunks: ReadonlyArray<Hunk> | undefined
  /** The text once the change is made. */
  readonly after: string | undefined
}

/** How one diff uses one name. */
export interface Use {
  /** Its spelling on the first changed line that has it, or else on a line nearby. */
  text: string
  /** The flags that `Names.scan` gave it on added lines, on removed lines, and on any line. */
  addedFlags: number
  removedFlags: number
  flags: number
  added: number
  removed: number
  isInHeading: boolean
  isInContext: boolean
  /** Where it is first added. */
  site: NameSite | undefined
}

export interface NameSite {
  readonly line: string
  readonly lineNumber: number
  readonly start: number
  readonly end: number
  readonly hunk: Hunk
  readonly indexInHunk: number
}

export interface Digest extends TouchedFile {
  readonly pathInfo: PathInfo
  readonly uses: ReadonlyMap<Names.Name, Use>
  readonly added: number
  readonly removed: number
  /** It changes comments or white space only. */
  readonly changesNoCode: boolean
  readonly setsVersion: boolean
  /** How many more lines with a condition, such as an `if`, it adds than it removes. */
  readonly branches: number
}

/** No further names are read from one file's diff past this many changed lines. */
const MOST_LINES = 1_500
/** How many changed files are read whole. */
const MOST_TEXTS = 12

const BRANCH = /\b(if|unless|case|when|catch|except|throw|raise)\b|&&|\|\|/

const branchesIn = (lines: ReadonlyArray<string>): number =>
  lines.reduce((total, line) => total + (line[0] === " " || !BRANCH.test(line) ? 0 : line[0] === "+" ? 1 : -1), 0)

const unused = (text: string): Use => ({
  text,
  addedFlags: 0,
  removedFlags: 0,
  flags: 0,
  added: 0,
  removed: 0,
  isInHeading: false,
  isInContext: false,
  site: undefined,
})

const isNearChange = ({ lines }: Hunk, index: number): boolean =>
  lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => line[0] !== " ")

/** The names of a diff, and what it does with each. */
const usesIn = (hunks: ReadonlyArray<Hunk>): ReadonlyMap<Names.Name, Use> => {
  const uses = new Map<Names.Name, Use>()
  const useOf = (name: Names.Name, flags: number, text: string): Use => {
    const use = uses.get(name) ?? unused(text)
    uses.set(name, use)
    use.flags |= flags
    return use
  }
  let changedLines = 0
  for (const hunk of hunks) {
    let lineNumber = hunk.afterStart - 1
    if (changedLines < MOST_LINES)
      Names.scan(hunk.heading, (name, flags, start, end) => {
        useOf(name, flags, hunk.heading.slice(start, end)).isInHeading = true
      })
    hunk.lines.forEach((marked, indexInHunk) => {
      const mark = marked[0]
      const line = marked.slice(1)
      if (mark !== "-") lineNumber++
      if (mark !== " ") changedLines++
      const isPastLimit = changedLines > MOST_LINES
      if (isPastLimit ? mark !== "+" : !isNearChange(hunk, indexInHunk)) return
      Names.scan(line, (name, flags, start, end) => {
        // Past the limit, added lines are still searched for the names read so far, or those would seem to be removed.
        if (isPastLimit && !uses.has(name)) return
        const text = line.slice(start, end)
        const use = useOf(name, flags, text)
        if (use.added + use.removed === 0 && (mark !== " " || !use.isInContext)) use.text = text
        if (mark === "+") {
          use.added++
          use.addedFlags |= flags
          use.site ??= { line, lineNumber, start, end, hunk, indexInHunk }
        } else if (mark === "-") {
          use.removed++
          use.removedFlags |= flags
        } else use.isInContext = true
      })
    })
  }
  return uses
}

const digestOf = (file: TouchedFile): Digest => {
  const pathInfo = pathInfoOf(file.path)
  const edits = file.hunks?.filter(Indentation.changesText)
  const hunks = edits && Indentation.withoutKeptLines(edits)
  const lines = (hunks ?? []).flatMap((hunk) => hunk.lines)
  const uses = usesIn(hunks ?? [])
  const mayBeInert = file.status === "modified" && edits !== undefined
  return {
    ...file,
    hunks,
    pathInfo,
    uses,
    added: lines.filter((line) => line[0] === "+").length,
    removed: lines.filter((line) => line[0] === "-").length,
    branches: branchesIn(lines),
    changesNoCode: mayBeInert && Comments.areAllThatChanges(pathInfo, edits, file.after),
    setsVersion: [...uses.values()].some((use) => (use.flags & Names.VERSION) !== 0 && use.added !== use.removed),
  }
}

const changesAWord = ({ uses }: Digest): boolean =>
  [...uses.values()].some(({ text, added, removed }) => added + removed > 0 && !/^\d+$/.test(text))

/**
 * Digests every file of a change. If the changed lines hold only numbers and punctuation, the change is treated as
 * having no diff. Otherwise the model would see that no file shares its names, and conclude that none needs to change.
 */
export const allOf = (files: ReadonlyArray<TouchedFile>): ReadonlyArray<Digest> => {
  const digests = MovedFiles.join(files).map(digestOf)
  if (digests.some((digest) => digest.changesNoCode || changesAWord(digest))) return digests
  return digests.map(({ path, from, status, after }) => digestOf({ path, from, status, after, hunks: undefined }))
}

/** The files whose whole text is wanted as `after`: only the largest edits, since each may cost a run of git. */
export const textsWanted = (files: ReadonlyArray<TouchedFile>): ReadonlySet<string> => {
  const sizeOf = ({ hunks = [] }: TouchedFile): number => hunks.reduce((sum, { lines }) => sum + lines.length, 0)
  const largest = files
    .filter(({ status, hunks }) => status === "modified" && hunks !== undefined)
    .sort((left, right) => sizeOf(right) - sizeOf(left) || Text.byCodeUnit(left.path, right.path))
  return new Set(largest.slice(0, MOST_TEXTS).map(({ path }) => path))
}
