/** Works out which lines a change added and removed, and which files it moved, for the kinds of leftover to read. */

import * as MultiMap from "../MultiMap.ts"
import { basename } from "../paths/Parts.ts"
import { type EarlierLines, lineId } from "../turn/Attribution.ts"
import { detached, type EditedFile, type Edits, type Sighting } from "./Search.ts"
import type { TreeListing } from "./TreeListing.ts"
import * as TextFile from "./text/TextFile.ts"
import * as Words from "./text/Words.ts"

export interface FileVersions extends Pick<EditedFile, "name" | "status"> {
  readonly before: TextFile.TextFile | undefined
  readonly after: TextFile.TextFile | undefined
  /** For a turn: picks out the lines that were changed before it, by the user or in an earlier turn. */
  readonly isEarlier?: EarlierLines | undefined
}

const editedFile = ({ name, status, before, after, isEarlier }: FileVersions): EditedFile => {
  // If one side of an edit could not be read, nothing is known of its lines.
  const isKnown = status !== "modified" || (before !== undefined && after !== undefined)
  const ownLines = (sign: "+" | "-", file?: TextFile.TextFile, other?: TextFile.TextFile): ReadonlyArray<number> =>
    (isKnown ? TextFile.linesOnlyIn(file?.code() ?? [], other?.code() ?? []) : []).filter(
      (index) => !isEarlier?.(lineId(sign, file?.lines()[index] ?? "")),
    )
  return {
    name,
    status,
    before,
    after,
    removed: ownLines("-", before, after),
    added: ownLines("+", after, before),
  }
}

const distinctLines = (file: TextFile.TextFile | undefined): ReadonlySet<string> =>
  new Set(file?.lines().flatMap((line) => line.trim() || []))

/** As in git, a deleted file has moved to the new file that has the most of its lines, if that is half of them. */
const movesAmong = (files: ReadonlyArray<EditedFile>): ReadonlyMap<string, string> => {
  const deleted = files.filter(({ status }) => status === "deleted")
  const holders = new Map<string, Array<string>>()
  for (const { name, status, after } of deleted.length > 0 ? files : [])
    if (status === "added") for (const line of distinctLines(after)) MultiMap.add(holders, line, name)
  const moves = new Map<string, string>()
  for (const { name, before } of deleted) {
    const lines = distinctLines(before)
    const shared = new Map<string, number>()
    for (const line of lines)
      for (const holder of holders.get(line) ?? []) shared.set(holder, (shared.get(holder) ?? 0) + 1)
    // Of two files that share as many lines, the one with the same base name wins.
    const likeness = (other: string): number =>
      (shared.get(other) ?? 0) + (basename(other) === basename(name) ? 0.5 : 0)
    const [best] = [...shared.keys()].sort((left, right) => likeness(right) - likeness(left))
    if (best !== undefined && (shared.get(best) ?? 0) > lines.size / 2) moves.set(name, best)
  }
  return moves
}

export const from = (sides: ReadonlyArray<FileVersions>, listing: TreeListing): Edits => {
  const files = sides.map(editedFile)
  return { files, moves: movesAmong(files), listing }
}

/** The trimmed lines that one file has gained and lost. */
interface Rewriting {
  readonly gained: ReadonlySet<string>
  readonly lost: ReadonlyArray<string>
}

const rewritingsIn = ({ files, moves }: Edits): ReadonlyMap<string, Rewriting> => {
  const earlier = new Map(files.map(({ name, before }) => [name, before]))
  for (const [oldName, newName] of moves) earlier.set(newName, earlier.get(oldName))
  const rewritings = new Map<string, Rewriting>()
  for (const { name, after } of files.filter((file) => file.after !== undefined)) {
    const before = earlier.get(name)?.lines() ?? []
    const now = after?.lines() ?? []
    const only = (lines: ReadonlyArray<string>, others: ReadonlyArray<string>): ReadonlyArray<string> =>
      TextFile.linesOnlyIn(lines, others).map((index) => detached(lines[index]?.trim() ?? ""))
    rewritings.set(name, { gained: new Set(only(now, before)), lost: only(before, now) })
  }
  return rewritings
}

/**
 * Returns a function that says whether the change itself wrote the old text in a sighting, and so meant it: as a note
 * on what was renamed, a test that it is gone, or code that it commented out. Editing a line and keeping its old text
 * does not count.
 */
export const wroteItself = (edits: Edits): ((sighting: Sighting) => boolean) => {
  const rewritings = rewritingsIn(edits)
  return ({ name, text, stale }) => {
    const rewriting = rewritings.get(name)
    if (stale === undefined || rewriting?.gained.has(text) !== true) return false
    const { lost } = rewriting
    const isCommentedOut = lost.includes(text.replace(/^(\/\/|#|--|\*)\s*/, ""))
    const isInComment = (line: string): boolean => /\/\/|#/.test(line.slice(0, line.indexOf(stale)))
    const isEarlierForm = (line: string): boolean =>
      line.includes(stale) && isInComment(line) === isInComment(text) && Words.isMostlyIn(text, line)
    return isCommentedOut || !lost.some(isEarlierForm)
  }
}
