/**
 * The types that every kind of leftover shares. A kind reads a change and plans searches. All searches then share one
 * pass over the tree, and each says at the end what it has found. A `name` is a path from the top of the checkout.
 */
import type { TreeListing } from "./TreeListing.ts"
import type { TextFile } from "./text/TextFile.ts"

/** One file of a change. A side is undefined where the file is absent, or is not text. */
export interface EditedFile {
  readonly name: string
  readonly status: "added" | "modified" | "deleted"
  readonly before: TextFile | undefined
  readonly after: TextFile | undefined
  /** The indexes of the lines of code that only `before` has, and of those that only `after` has. */
  readonly removed: ReadonlyArray<number>
  readonly added: ReadonlyArray<number>
}

export interface Edits {
  readonly files: ReadonlyArray<EditedFile>
  /** The new name of each file that was moved. */
  readonly moves: ReadonlyMap<string, string>
  /** The files of the tree that will be searched. For an audit, that is a later tree than the change's own. */
  readonly listing: TreeListing
}

/** A line that a change has left behind. */
export interface Sighting {
  /** The changed file that made the line stale. */
  readonly cause: string
  /** The file that has the line. */
  readonly name: string
  /** Counted from 1. */
  readonly line: number
  readonly text: string
  /** Why the line is stale, such as "a.sh was deleted". Repository text in it is already printable. */
  readonly why: string
  /** The old text that the line holds. Absent where the fault is that the file lacks something. */
  readonly stale?: string | undefined
  /** The removed name is used in code here, not in a comment, so running it would fail if the name were really gone. */
  readonly isInCode?: boolean
  /** The entries that the file lacks. Several changed files may each show the same lack, which is reported once. */
  readonly lacking?: string
  /** Such a line often needs no edit, so it is only suggested, and does not warn. */
  readonly isLead?: boolean
}

export interface Search {
  /** `see` is called for every file that has one of these texts. The longest word of it must stand whole there. */
  readonly phrases: ReadonlyArray<string>
  /** `see` is also called for these files, whatever they hold. */
  readonly files?: ReadonlyArray<string>
  /** True once no further file can change the result. Its phrases are then no longer looked for. */
  readonly isSettled?: () => boolean
  /** `hits` holds the indexes of the lines that have the longest word of such a phrase. */
  readonly see: (file: TextFile, hits: ReadonlyArray<number>) => void
  readonly sightings: () => ReadonlyArray<Sighting>
}

export type LeftoverKind = (edits: Edits) => ReadonlyArray<Search>

/**
 * Copies a piece of a file's text. A slice would keep the whole text in memory, and an audit reads thousands of files.
 */
export const detached = (piece: string): string => Buffer.from(piece).toString()

export const lineAt = (file: TextFile, index: number): Pick<Sighting, "name" | "line" | "text"> => ({
  name: file.name,
  line: index + 1,
  text: detached(file.lines()[index]?.trim() ?? ""),
})
