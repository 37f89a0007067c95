/** All that the ranker knows of a repository at one commit: which files hold which names, and what changed when. */

import type { PathInfo } from "../paths/Role.ts"
import * as Names from "./Names.ts"

export type FileId = number

/** Says that one file has one name. It packs the file's id, three flags and the number of uses into 32 bits. */
export type Holding = number

/** The flag for a file whose own name this is. The other two flags are `Names.DEFINED` and `Names.IN_CODE`. */
export const CALLED = 4
export const MOST_COUNTED = 31

export const holding = (file: FileId, flags: number, count: number): Holding =>
  file * 256 + ((flags & 7) << 5) + Math.min(count, MOST_COUNTED)
/** The same flags and count, for a file that has another id now. */
export const movedTo = (file: FileId, held: Holding): Holding => file * 256 + (held & 255)
export const fileOf = (held: Holding): FileId => held >>> 8
export const flagsOf = (held: Holding): number => (held >>> 5) & 7
export const countOf = (held: Holding): number => held & MOST_COUNTED

export type Numbers = Uint32Array | ReadonlyArray<number>

/** A commit on the first-parent line, on which a merged branch is one commit. */
export interface PastChange {
  /** Its place among the past changes, counted from the oldest. */
  readonly position: number
  /** The bits of the roles of its files. */
  readonly roles: number
  /** A release or a dependency bump. */
  readonly setsVersion: boolean
  /** A file that has been deleted since has an id too, but no path. */
  readonly files: ReadonlyArray<FileId>
}

export interface Precedent {
  readonly id: string
  readonly subject: string
}

export interface Corpus {
  readonly exists: (file: FileId) => boolean
  /** Undefined if the file no longer exists. */
  readonly pathOf: (file: FileId) => string | undefined
  /** A `Holding` for each file that has the name, in the order of their ids. */
  readonly holders: (name: Names.Name) => Numbers
  /** Past changes are numbered from the oldest. Bulk changes are left out. */
  readonly changeCount: number
  /** The positions of the past changes about a `Topic`, oldest first. */
  readonly changesOf: (topic: Names.Name) => Numbers
  readonly changeAt: (position: number) => PastChange
  readonly precedentAt: (position: number) => Precedent
  /** The folders, other than the top one, in which a past change added a file. */
  readonly foldersAddedTo: (position: number) => ReadonlyArray<string>
}

/** What `changesOf` can be asked about. */
export const Topic = {
  /** Its positions are those of the changes that came next after a bulk change. */
  bulk: Names.tagged("bulk", ""),
  file: (file: FileId): Names.Name => Names.tagged("file", String(file)),
  folder: (folder: string): Names.Name => Names.tagged("folder", folder),
  additions: (folder: string, extension: string): Names.Name => Names.tagged("added", `${folder}*${extension}`),
}

/**
 * Every file is also indexed under these two made-up names. So `holders` finds a path's id, and the files with the same
 * folder and extension. Under the first, the count stands for the logarithm of the file's size.
 */
export const pathName = (path: string): Names.Name => Names.tagged("path", path)
export const siblingName = ({ folder, extension }: PathInfo): Names.Name => Names.tagged("in", `${folder}*${extension}`)

export const idOf = (corpus: Corpus, path: string): FileId | undefined =>
  Array.from(corpus.holders(pathName(path)), fileOf).find((file) => corpus.pathOf(file) === path)

/** How often a file uses the name that these are the holders of. */
export const countIn = (holders: Numbers, file: FileId | undefined): number => {
  let low = 0
  let high = holders.length
  while (file !== undefined && low < high) {
    const middle = (low + high) >> 1
    const held = holders[middle] ?? 0
    if (fileOf(held) === file) return countOf(held)
    if (fileOf(held) < file) low = middle + 1
    else high = middle
  }
  return 0
}

/** What a corpus has said of its files and past changes. A server keeps this from one edit to the next. */
export const emptyMemory = () => ({
  paths: new Map<FileId, string | undefined>(),
  topics: new Map<Names.Name, Numbers>(),
  changes: new Map<number, PastChange>(),
  precedents: new Map<number, Precedent>(),
  additions: new Map<number, ReadonlyArray<string>>(),
})

export type CorpusMemory = ReturnType<typeof emptyMemory>

const remembering =
  <A>(known: Map<number, A>, look: (key: number) => A): ((key: number) => A) =>
  (key) => {
    const remembered = known.get(key)
    if (remembered !== undefined) return remembered
    const value = look(key)
    known.set(key, value)
    return value
  }

/** Wraps a corpus so that it remembers its answers. The holders of names stay out of `memory`, or it would grow with every edit. */
export const remembered = (corpus: Corpus, memory: CorpusMemory = emptyMemory()): Corpus => ({
  ...corpus,
  holders: remembering(new Map(), corpus.holders),
  pathOf: remembering(memory.paths, corpus.pathOf),
  changesOf: remembering(memory.topics, corpus.changesOf),
  changeAt: remembering(memory.changes, corpus.changeAt),
  precedentAt: remembering(memory.precedents, corpus.precedentAt),
  foldersAddedTo: remembering(memory.additions, corpus.foldersAddedTo),
})

/** A corpus for when there is no index. It knows these paths, and no names or history. */
export const fromPaths = (paths: ReadonlyArray<string>): Corpus => {
  const byName = new Map(paths.map((path, file) => [pathName(path), [holding(file, CALLED, 0)]]))
  return {
    exists: (file) => paths[file] !== undefined,
    pathOf: (file) => paths[file],
    holders: (name) => byName.get(name) ?? [],
    changeCount: 0,
    changesOf: () => [],
    changeAt: (position) => ({ position, roles: 0, setsVersion: false, files: [] }),
    precedentAt: () => ({ id: "", subject: "" }),
    foldersAddedTo: () => [],
  }
}
