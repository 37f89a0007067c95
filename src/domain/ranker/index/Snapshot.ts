/** The index of one commit, as bytes. A reader touches only the parts that its questions need. */
import * as Schema from "effect/Schema"
import { BULK_CHANGES } from "../../artifact/MinedModel.ts"
import type { Commit } from "../../git/Log.ts"
import { once } from "../../Lazy.ts"
import type { ReadAt } from "../../ReadAt.ts"
import type { Corpus, FileId, Numbers } from "../Corpus.ts"
import * as Table from "./Table.ts"
import * as Timeline from "./Timeline.ts"

/** Part of every cache key. Raise it with any change to this layout, to `Names.scan` or to what the tables hold. */
export const VERSION = 3

/** What the next snapshot is made from, so that only new blobs and commits are read. */
export interface Sources {
  /** In path order. A blob that the clone lacks has no size. */
  readonly files: ReadonlyArray<{
    readonly path: string
    readonly blob: string
    readonly size?: number
    readonly isRead: boolean
  }>
  readonly renames: "edited" | "exact"
  /** Oldest first. */
  readonly commits: ReadonlyArray<Commit>
}

const sourcesCodec = once(() => {
  const text = Schema.String
  const number = Schema.Number
  const status = Schema.Literals(["added", "modified", "deleted", "renamed"])
  const changes = Schema.Array(Schema.Struct({ status, path: text, from: Schema.optional(text) }))
  return Schema.fromJsonString(
    Schema.Struct({
      files: Schema.Array(
        Schema.Struct({ path: text, blob: text, size: Schema.optional(number), isRead: Schema.Boolean }),
      ),
      renames: Schema.Literals(["edited", "exact"]),
      commits: Schema.Array(Schema.Struct({ id: text, seconds: number, subject: text, changes })),
    }),
  )
})

const SECTIONS = ["names", "topics", "changes", "paths", "precedents", "additions", "sources"] as const
type Section = (typeof SECTIONS)[number]
/** Whether the clone is shallow, then where each section starts and the last one ends. */
const HEADER_WORDS = 2 + SECTIONS.length

/** A count, where each list starts and the last one ends, then the lists. */
const packLists = (lists: ReadonlyArray<Numbers>): Uint32Array => {
  const words = new Uint32Array(lists.reduce((sum, { length }) => sum + length + 1, 2))
  let at = lists.length + 2
  words[0] = lists.length
  lists.forEach((list, index) => {
    words[1 + index] = at
    words.set(list, at)
    at += list.length
  })
  words[1 + lists.length] = at
  return words
}

const listAt = (read: Table.Words, index: number): Uint32Array => {
  const bounds = read(1 + index, 2)
  return read(bounds[0] ?? 0, (bounds[1] ?? 0) - (bounds[0] ?? 0))
}

/** Padded with NULs to whole words. */
const packText = (text: string): Uint32Array => {
  const bytes = new TextEncoder().encode(text)
  const words = new Uint32Array(Math.ceil(bytes.length / 4))
  new Uint8Array(words.buffer).set(bytes)
  return words
}

const textOf = ({ buffer, byteOffset, byteLength }: Uint32Array): string => {
  const text = Buffer.from(buffer, byteOffset, byteLength).toString()
  const end = text.indexOf("\0")
  return end < 0 ? text : text.slice(0, end)
}

/** Of a bulk commit only the files' comings and goings matter, and that it is bulk. */
const abridge = (commit: Commit): Commit => ({
  ...commit,
  changes: commit.changes.filter(({ status }, at) => status !== "modified" || at <= BULK_CHANGES),
})

export const encode = (names: Uint32Array, sources: Sources, isShallow: boolean): Uint8Array => {
  const paths = sources.files.map(({ path }) => path)
  const commits = sources.commits.map(abridge)
  const { files } = Timeline.identify(commits, paths)
  const timeline = Timeline.make()
  for (const commit of commits) timeline.add(commit, files.get(commit) ?? [])
  const topics = new Table.Builder()
  for (const [topic, positions] of timeline.topics) for (const position of positions) topics.add(topic, position)
  const sections: Record<Section, Uint32Array> = {
    names,
    topics: Table.build(topics),
    changes: packLists(timeline.changes.map(({ roles, setsVersion, files }) => [roles, Number(setsVersion), ...files])),
    paths: packLists(paths.map(packText)),
    precedents: packLists(timeline.changes.map(({ id, subject }) => packText(`${id} ${subject}`))),
    additions: packLists(timeline.changes.map(({ foldersAddedTo }) => packText(foldersAddedTo.join("\n")))),
    sources: packText(JSON.stringify({ ...sources, commits })),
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
  readonly sources: () => Sources
}

export const readerOf =
  (bytes: Uint8Array): ReadAt =>
  (offset, length) =>
    bytes.subarray(offset, offset + length)

/** Far more than any one look-up returns, and a bound on what damaged bytes can ask for. */
const MOST_WORDS_AT_ONCE = 2 ** 22

/** What `readAt` returns must start on a multiple of four bytes. */
export const open = (readAt: ReadAt): Snapshot => {
  const words: Table.Words = (offset, length) => {
    const bytes = readAt(4 * offset, 4 * length)
    return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2)
  }
  const header = words(0, HEADER_WORDS)
  const boundsOf = (name: Section): readonly [number, number] => {
    const start = header[1 + SECTIONS.indexOf(name)] ?? 0
    return [start, (header[2 + SECTIONS.indexOf(name)] ?? 0) - start]
  }
  const whole = (name: Section): Uint32Array => words(...boundsOf(name))
  const part = (name: Section): Table.Words => {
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
    sources: () => Schema.decodeUnknownSync(sourcesCodec())(textOf(whole("sources"))),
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
        return { roles: changes[start] ?? 0, setsVersion: changes[start + 1] === 1, files }
      },
      foldersAddedTo: (position) => textOf(listAt(additions, position)).split("\n").filter(Boolean),
      precedentAt: (position) => {
        const line = textOf(listAt(precedents, position))
        return { id: line.slice(0, line.indexOf(" ")), subject: line.slice(line.indexOf(" ") + 1) }
      },
    },
  }
}
