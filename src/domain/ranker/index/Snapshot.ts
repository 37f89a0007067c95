/** The index of one commit, as bytes. A reader touches only the parts that its questions need. */

import { BULK_CHANGES } from "../../artifact/MinedModel.ts"
import type { Commit, RenameDetection } from "../../git/LogParser.ts"
import { once } from "../../Lazy.ts"
import * as Branches from "../../mining/Branches.ts"
import * as FileIdentity from "../../mining/FileIdentity.ts"
import type { ReadAt } from "../../ReadAt.ts"
import type { Corpus, FileId, Numbers } from "../Corpus.ts"
import * as Table from "./Table.ts"
import * as Timeline from "./Timeline.ts"

/** Part of every cache key. Raise it with any change to this layout, to `Names.scan` or to what the tables hold. */
export const VERSION = 5

export interface IndexedFile {
  readonly path: string
  readonly blob: string
  /** Undefined if a partial clone lacks the blob. */
  readonly size?: number | undefined
  /** Whether the names in its text are in the index. */
  readonly isRead: boolean
}

export interface IndexedCommits {
  /** The first-parent line, oldest first. */
  readonly commits: ReadonlyArray<Commit>
  readonly renames: RenameDetection
  /** The clone lacks the folders of old commits, so no commit could be read. */
  readonly isTreeless?: boolean
}

/**
 * What git gave for the index. Mining reads it, and the next index is made from it so that only what is new is read.
 */
export interface IndexInput extends IndexedCommits {
  /** In path order. */
  readonly files: ReadonlyArray<IndexedFile>
  /** The files whose names cannot be keys. */
  readonly unnameable: ReadonlyArray<string>
}

const SECTIONS = ["names", "topics", "changes", "paths", "precedents", "additions", "input"] as const
type Section = (typeof SECTIONS)[number]
/** The header says whether the clone is shallow, then where each section starts and where the last one ends. */
const HEADER_WORDS = 2 + SECTIONS.length

/** Lays items out as their count, then where each starts and the last one ends, then the items. */
const packEach = <A>(
  items: ReadonlyArray<A>,
  lengthOf: (item: A) => number,
  write: (words: Uint32Array, at: number, item: A) => void,
): Uint32Array => {
  const lengths = items.map(lengthOf)
  const words = new Uint32Array(lengths.reduce((sum, length) => sum + length + 1, 2))
  let at = items.length + 2
  words[0] = items.length
  items.forEach((item, index) => {
    words[1 + index] = at
    write(words, at, item)
    at += lengths[index] ?? 0
  })
  words[1 + items.length] = at
  return words
}

const packLists = (lists: ReadonlyArray<Numbers>): Uint32Array =>
  packEach(
    lists,
    ({ length }) => length,
    (words, at, list) => words.set(list, at),
  )

const listAt = (read: Table.WordReader, index: number): Uint32Array => {
  const bounds = read(1 + index, 2)
  return read(bounds[0] ?? 0, (bounds[1] ?? 0) - (bounds[0] ?? 0))
}

const wordsFor = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4)

/** Writes a text as UTF-8 from a word on. The rest of its last word stays NUL. */
const writeText = (words: Uint32Array, at: number, text: string): void =>
  void Buffer.from(words.buffer).write(text, 4 * at)

const packText = (text: string): Uint32Array => {
  const words = new Uint32Array(wordsFor(text))
  writeText(words, 0, text)
  return words
}

const packTexts = (texts: ReadonlyArray<string>): Uint32Array => packEach(texts, wordsFor, writeText)

const textOf = ({ buffer, byteOffset, byteLength }: Uint32Array): string => {
  const text = Buffer.from(buffer, byteOffset, byteLength).toString()
  const end = text.indexOf("\0")
  return end < 0 ? text : text.slice(0, end)
}

/** Drops most edits of a bulk commit. Only its additions, renames and deletions matter, and that it is bulk. */
const abridge = (commit: Commit): Commit => ({
  ...commit,
  changes: commit.changes.filter(({ status }, at) => status !== "modified" || at <= BULK_CHANGES),
})

/** A merge is stored whole, since its changes are shared out among the commits of its branch. */
const toStored = (commit: Commit): Commit =>
  commit.mergeTitle === undefined ? abridge(commit) : { ...commit, branch: commit.branch?.map(abridge) }

export const encode = (names: Uint32Array, input: IndexInput, isShallow: boolean): Uint8Array => {
  const paths = input.files.map(({ path }) => path)
  const commits = Branches.forPairs(input.commits).map(abridge)
  const { byCommit } = FileIdentity.identify(commits, paths)
  const timeline = Timeline.make()
  for (const commit of commits) timeline.add(commit, byCommit.get(commit) ?? [])
  const topics = new Table.Builder()
  for (const [topic, positions] of timeline.topics) for (const position of positions) topics.add(topic, position)
  const sections: Record<Section, Uint32Array> = {
    names,
    topics: Table.build(topics),
    changes: packLists(timeline.changes.map(({ roles, setsVersion, files }) => [roles, Number(setsVersion), ...files])),
    paths: packTexts(paths),
    precedents: packTexts(timeline.changes.map(({ id, subject }) => `${id} ${subject}`)),
    additions: packTexts(timeline.changes.map(({ foldersAddedTo }) => foldersAddedTo.join("\n"))),
    input: packText(JSON.stringify({ ...input, commits: input.commits.map(toStored) })),
  }
  const words = new Uint32Array(SECTIONS.reduce((sum, name) => sum + sections[name].length, HEADER_WORDS))
  words.set([Number(isShallow), HEADER_WORDS])
  SECTIONS.forEach((name, index) => {
    const start = words[1 + index] ?? 0
    words.set(sections[name], start)
    words[2 + index] = start + sections[name].length
  })
  return new Uint8Array(words.buffer)
}

export interface Snapshot {
  readonly corpus: Corpus
  readonly isShallow: boolean
  readonly names: () => Uint32Array
  /** Parsed with no check, so ask for it only where a checksum has vouched for the bytes. */
  readonly input: () => IndexInput
}

export const readerOf =
  (bytes: Uint8Array): ReadAt =>
  (offset, length) =>
    bytes.subarray(offset, offset + length)

/** Far more than any one look-up returns, and a bound on what damaged bytes can ask for. */
const MOST_WORDS_AT_ONCE = 2 ** 22

/** What `readAt` returns must start on a multiple of four bytes. */
export const open = (readAt: ReadAt): Snapshot => {
  const words: Table.WordReader = (offset, length) => {
    const bytes = readAt(4 * offset, 4 * length)
    return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2)
  }
  const header = words(0, HEADER_WORDS)
  const boundsOf = (name: Section): readonly [start: number, length: number] => {
    const start = header[1 + SECTIONS.indexOf(name)] ?? 0
    return [start, (header[2 + SECTIONS.indexOf(name)] ?? 0) - start]
  }
  const whole = (name: Section): Uint32Array => words(...boundsOf(name))
  const part = (name: Section): Table.WordReader => {
    const [start] = boundsOf(name)
    return (offset, length) => words(start + offset, Math.min(length, MOST_WORDS_AT_ONCE))
  }
  const changes = part("changes")(0, boundsOf("changes")[1])
  const paths = part("paths")
  const precedents = part("precedents")
  const additions = part("additions")
  const fileCount = paths(0, 1)[0] ?? 0
  const exists = (file: FileId): boolean => file >= 0 && file < fileCount
  return {
    isShallow: header[0] === 1,
    names: () => whole("names"),
    input: once(() => JSON.parse(textOf(whole("input")))),
    corpus: {
      exists,
      pathOf: (file) => (exists(file) ? textOf(listAt(paths, file)) : undefined),
      holders: Table.lookUp(part("names")),
      changeCount: changes[0] ?? 0,
      changesOf: Table.lookUp(part("topics")),
      changeAt: (position) => {
        const start = changes[1 + position] ?? 0
        const end = Math.min(changes[2 + position] ?? 0, start + 2 + BULK_CHANGES)
        const files: Array<FileId> = []
        for (let at = start + 2; at < end; at++) files.push(changes[at] ?? 0)
        return { position, roles: changes[start] ?? 0, setsVersion: changes[start + 1] === 1, files }
      },
      foldersAddedTo: (position) => textOf(listAt(additions, position)).split("\n").filter(Boolean),
      precedentAt: (position) => {
        const line = textOf(listAt(precedents, position))
        return { id: line.slice(0, line.indexOf(" ")), subject: line.slice(line.indexOf(" ") + 1) }
      },
    },
  }
}
