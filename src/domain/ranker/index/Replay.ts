/** A corpus in memory that moves forward one commit at a time, for backtests and training. */

import * as Diff from "../../change/Diff.ts"
import type { Commit, FileChange } from "../../git/LogParser.ts"
import * as FileIdentity from "../../mining/FileIdentity.ts"
import { type Corpus, type FileId, fileOf, type Holding, pathName } from "../Corpus.ts"
import * as Digest from "../Digest.ts"
import * as Names from "../Names.ts"
import { collector } from "./Holdings.ts"
import * as Table from "./Table.ts"
import * as Timeline from "./Timeline.ts"

/** A file's text on each side of a commit. Undefined where it is absent, binary or too large. */
export interface Revision extends FileChange {
  readonly before: string | undefined
  readonly after: string | undefined
}

export interface Replay {
  /** As of the last commit applied. */
  readonly corpus: () => Corpus
  readonly tree: () => ReadonlySet<string>
  readonly textOf: (path: string) => string | undefined
  readonly apply: (commit: Commit, revisions: ReadonlyArray<Revision>) => void
}

/**
 * A file as `check` would see it. A move becomes a deletion and an addition, which is how `check` gets one from git.
 */
const touchedBy = ({ path, from, status, before, after }: Revision): ReadonlyArray<Digest.TouchedFile> => {
  if (status === "renamed")
    return [
      ...touchedBy({ path: from ?? path, status: "deleted", before, after: undefined }),
      ...touchedBy({ path, status: "added", before: undefined, after }),
    ]
  const old = status === "added" ? "" : before
  const now = status === "deleted" ? "" : after
  return [{ path, status, after, hunks: old === undefined || now === undefined ? undefined : Diff.between(old, now) }]
}

/** A commit's files as `check` would read them before the commit is made. */
export const digestsOf = (revisions: ReadonlyArray<Revision>): ReadonlyArray<Digest.Digest> => {
  const files = revisions.flatMap(touchedBy)
  const wanted = Digest.textsWanted(files)
  return Digest.allOf(files.map((file) => (wanted.has(file.path) ? file : { ...file, after: undefined })))
}

/** The names in the part where two texts differ. Only these need be indexed anew. */
const namesBetween = (before: string, after: string): ReadonlySet<Names.Name> => {
  const STRIDE = 256
  const shortest = Math.min(before.length, after.length)
  let start = 0
  let end = 0
  while (start + STRIDE <= shortest && before.startsWith(after.slice(start, start + STRIDE), start)) start += STRIDE
  while (
    start + end + STRIDE <= shortest &&
    before.endsWith(after.slice(-end - STRIDE, after.length - end), before.length - end)
  )
    end += STRIDE
  const names = new Set<Names.Name>()
  for (const text of [before, after]) {
    const to = text.indexOf("\n", text.length - end)
    Names.scan(text.slice(text.lastIndexOf("\n", start - 1) + 1, to < 0 ? text.length : to), (name) => names.add(name))
  }
  return names
}

/** `startTexts` has each file of the tree that `past` leads up to, in path order. `names` is the table of that tree. */
export const make = (
  startTexts: ReadonlyMap<string, string | undefined>,
  names: Uint32Array,
  past: ReadonlyArray<Commit>,
): Replay => {
  const texts = new Map(startTexts)
  const startPaths = [...texts.keys()]
  const paths = new Map(startPaths.entries())
  const ids = new Map(startPaths.map((path, id) => [path, id]))
  const earlier = FileIdentity.identify(past, startPaths)
  const timeline = Timeline.make()
  for (const commit of past) timeline.add(commit, earlier.byCommit.get(commit) ?? [])
  let { unused } = earlier

  const stored = Table.lookUp(Table.wordsOf(names))
  const edited = new Map<Names.Name, Array<Holding>>()
  const collect = collector()
  /** Sets how a file holds a name, or with no `held` takes the file out of its holders. */
  const hold = (name: Names.Name, file: FileId, held: Holding | undefined): void => {
    const holders = edited.get(name) ?? Array.from(stored(name))
    edited.set(name, holders)
    const found = holders.findIndex((other) => fileOf(other) >= file)
    const at = found < 0 ? holders.length : found
    holders.splice(at, found >= 0 && fileOf(holders[at] ?? 0) === file ? 1 : 0, ...(held === undefined ? [] : [held]))
  }

  const revise = ({ path, from = path, status, before = "", after = "" }: Revision, file: FileId): void => {
    if (status === "modified") {
      const unsettled = new Set([pathName(path), ...namesBetween(before, after)])
      collect(file, path, after, (name, held) => void (unsettled.delete(name) && hold(name, file, held)))
      for (const name of unsettled) hold(name, file, undefined)
      return
    }
    if (status !== "added") {
      collect(file, from, before, (name) => hold(name, file, undefined))
      paths.delete(file)
      if (ids.get(from) === file) ids.delete(from)
    }
    if (status === "deleted") return
    collect(file, path, after, (name, held) => hold(name, file, held))
    paths.set(file, path)
    ids.set(path, file)
  }

  return {
    corpus: () => ({
      exists: (file) => paths.has(file),
      pathOf: (file) => paths.get(file),
      holders: (name) => edited.get(name) ?? stored(name),
      changeCount: timeline.changes.length,
      changesOf: (topic) => timeline.topics.get(topic) ?? [],
      changeAt: (position) => timeline.changes[position] ?? { position, roles: 0, setsVersion: false, files: [] },
      precedentAt: (position) => timeline.changes[position] ?? { id: "", subject: "" },
      foldersAddedTo: (position) => timeline.changes[position]?.foldersAddedTo ?? [],
    }),
    textOf: (path) => texts.get(path),
    tree: () => new Set(ids.keys()),
    apply: (commit, revisions) => {
      const files = revisions.map(({ path, from }) => ids.get(from ?? path) ?? unused++)
      for (const [at, revision] of revisions.entries()) revise(revision, files[at] ?? 0)
      for (const { path, from } of revisions) texts.delete(from ?? path)
      for (const { path, after } of revisions) if (after !== undefined) texts.set(path, after)
      timeline.add(commit, files)
    },
  }
}
