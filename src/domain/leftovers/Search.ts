/**
 * What every kind of leftover is made of. A kind reads a change and plans searches. All searches then share one pass
 * over the tree, and each says at the end what it has found. Names are paths from the top of the checkout.
 */
import type { Listing } from "./Listing.ts"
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
  readonly listing: Listing
}

/** A line that a change has left behind. */
export interface Sighting {
  /** The changed file that it follows from. */
  readonly cause: string
  readonly name: string
  /** Counted from 1. */
  readonly line: number
  readonly text: string
  /** A fact that holds of the searched tree. Repository text in it is already printable. */
  readonly why: string
  /** The old text that the line holds. Absent where the fault is that the file lacks something. */
  readonly stale?: string | undefined
  /** The line is code that runs, so it would fail if the name were really gone. */
  readonly runs?: boolean
  /** What the file lacks, where several changed files may each show that. */
  readonly lacking?: string
  /** The fact is true, but too often needs no edit to be more than a lead. */
  readonly isLead?: boolean
}

export interface Search {
  /** It is shown every file that has one of these words, as `text/Words.ts` defines a word. */
  readonly words: ReadonlyArray<string>
  /** It is shown these files too. */
  readonly files?: ReadonlyArray<string>
  /** True once no further file can change its result. It is then shown no more. */
  readonly isSettled?: () => boolean
  /** `hits` holds the indexes of the lines that have one of the words. */
  readonly see: (file: TextFile, hits: ReadonlyArray<number>) => void
  readonly sightings: () => ReadonlyArray<Sighting>
}

export type Kind = (edits: Edits) => ReadonlyArray<Search>

/** A copy of a piece of a file. A slice would keep the whole file in memory, and an audit reads thousands. */
export const detached = (piece: string): string => Buffer.from(piece).toString()

export const lineAt = (file: TextFile, index: number): Pick<Sighting, "name" | "line" | "text"> => ({
  name: file.name,
  line: index + 1,
  text: detached(file.lines()[index]?.trim() ?? ""),
})
