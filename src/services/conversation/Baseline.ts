/** How a checkout stood before the agent touched it: all that is needed to recognise other people's work later. */

import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Location from "../../domain/artifact/Location.ts"
import { linesOf, withUnixEndings } from "../../domain/change/Diff.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import type * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import { changedLines } from "../../domain/turn/Attribution.ts"
import { TooManyPaths } from "../assess/Assessor.ts"
import type { ReadError } from "../change/Change.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Git, GitError } from "../git/Git.ts"
import * as Graph from "../git/Graph.ts"
import { Repository, WORKING_TREE } from "../git/Repository.ts"
import { Disk, type Entry } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

const Ids = Schema.Array(Schema.String)
const optionalText = Schema.optional(Schema.String)

export const Baseline = Schema.Struct({
  head: optionalText,
  /** In milliseconds. A commit that is older was not made by the turn. */
  takenAt: Schema.optional(Schema.Number),
  /** Every commit that a ref or the reflog named, so whatever these reach is not the turn's work. */
  tips: Ids,
  stashes: Ids,
  beingApplied: Ids,
  /** The newest reflog entry. While that is still there, no later one has been expired. */
  lastMove: optionalText,
  /** The user's uncommitted work. What is not known of a file, because it is too large or in conflict, is left out. */
  dirty: Schema.Array(
    Schema.Struct({
      name: Schema.String,
      fingerprint: optionalText,
      isNew: Schema.Boolean,
      lines: Schema.optional(Schema.Array(Schema.Number)),
    }),
  ),
  /** The text of each artifact that git could not give back, because it is changed, untracked or ignored. */
  artifacts: Schema.Array(Schema.Struct({ name: Schema.String, text: Schema.String })),
})
export type Baseline = typeof Baseline.Type

/** What git says of a checkout at one moment. */
export interface Observation {
  readonly checkout: string
  readonly status: Porcelain.Status
  readonly refs: ReadonlyArray<Graph.Ref>
  readonly reflog: ReadonlyArray<Reflog.Entry>
  readonly stashes: ReadonlyArray<string>
  readonly beingApplied: ReadonlyArray<string>
  /** The status lists no untracked or ignored file. */
  readonly skipsUntracked: boolean
}

export const observe = Effect.fnUntraced(function* (
  checkout: string,
  status: Porcelain.Status,
  skipsUntracked: boolean,
): Effect.fn.Return<Observation, GitError | TooManyPaths, Git | Repository> {
  const repository = yield* Repository
  if (status.entries.length > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: status.entries.length })
  const refs = yield* Graph.refs(checkout)
  const stashes = refs.some(({ name }) => name === "refs/stash") ? yield* Graph.stashes(checkout) : []
  const reflog = yield* repository.reflog(checkout)
  return { checkout, status, refs, reflog, stashes, beingApplied: yield* Graph.beingApplied(checkout), skipsUntracked }
})

export const moveName = ({ commit, seconds, action }: Reflog.Entry): string => `${commit} ${seconds} ${action}`

export const MOST_BYTES_OF_A_FILE = 4 * 1024 * 1024
const MOST_BYTES_OF_ALL = 32 * 1024 * 1024

/** Names a file's content, whatever its line endings. */
export const fingerprintOf = (bytes: Uint8Array): string =>
  process
    .getBuiltinModule("node:crypto")
    .createHash("sha1")
    .update(withUnixEndings(bytes), "latin1")
    .digest("base64url")
    .slice(0, 12)

interface WorkingFile extends Pick<Entry, "size" | "modified"> {
  readonly name: string
  readonly path: string
}

/** Those of these names that are regular files on the disk. */
const workingFiles = Effect.fnUntraced(function* (checkout: string, names: ReadonlyArray<string>) {
  const disk = yield* Disk
  const files: Array<WorkingFile> = []
  for (const name of names) {
    const path = Key.toHost(checkout, name)
    const entry = yield* disk.lstat(path)
    if (entry?.kind === "file") files.push({ name, path, size: entry.size, modified: entry.modified })
  }
  return files
})

/** Takes the smallest files first, until the allowance is spent, so that a folder of large ones costs little. */
const fingerprints = Effect.fnUntraced(function* (files: ReadonlyArray<WorkingFile>) {
  const disk = yield* Disk
  const found = new Map<string, string>()
  let allowance = MOST_BYTES_OF_ALL
  for (const { name, path, size } of files.toSorted((left, right) => left.size - right.size)) {
    allowance -= size
    if (allowance < 0 || size > MOST_BYTES_OF_A_FILE) break
    const bytes = yield* Effect.catchTag(
      disk.readBytes(path, size),
      "DiskError",
      Log.noting("a changed file", undefined),
    )
    if (bytes !== undefined) found.set(name, fingerprintOf(bytes))
  }
  return found
})

/** Enough for an agent's own new files, while a folder of untracked data adds little to the state. */
const MOST_LINES_OF_NEW_FILES = 20_000
const MOST_NEW_FILES_READ = 200
const MOST_BYTES_OF_A_NEW_FILE = 256 * 1024

/**
 * The lines of the files that no commit has yet, so that a later edit to one is not taken for the whole file. The files
 * written last come first, since they are the likeliest to be edited again.
 */
const linesOfNewFiles = Effect.fnUntraced(function* (files: ReadonlyArray<WorkingFile>) {
  const disk = yield* Disk
  const small = files.filter(({ size }) => size <= MOST_BYTES_OF_A_NEW_FILE)
  const newest = small.sort((left, right) => right.modified - left.modified).slice(0, MOST_NEW_FILES_READ)
  const found = new Map<string, ReadonlyArray<number>>()
  let allowance = MOST_LINES_OF_NEW_FILES
  for (const { name, path } of newest) {
    const text = yield* Effect.catchTag(
      WorkingFiles.linedTextAt(disk, path),
      "DiskError",
      Log.noting("a new file", undefined),
    )
    if (text === undefined) continue
    const lines = changedLines([{ lines: linesOf(text).map((line) => `+${line}`) }])
    allowance -= lines.length
    if (allowance < 0) break
    found.set(name, lines)
  }
  return found
})

/** `inView` names the artifacts that judge the session, which git may ignore and so not list. */
export const take = Effect.fnUntraced(function* (
  { checkout, status: { head, entries, ignored }, refs, reflog, stashes, beingApplied }: Observation,
  inView: ReadonlyArray<string>,
): Effect.fn.Return<Baseline, ReadError, Disk | Repository> {
  const disk = yield* Disk
  const repository = yield* Repository
  const settled = entries.filter(({ isConflicted }) => !isConflicted)
  const tracked = settled.flatMap(({ name, headBlob }) => (headBlob === undefined ? [] : name))
  const patches = tracked.length === 0 ? [] : yield* repository.patches(checkout, head, WORKING_TREE, tracked)
  const lines = new Map(tracked.map((name): [string, ReadonlyArray<number> | undefined] => [name, []]))
  for (const { name, hunks } of patches) if (lines.has(name)) lines.set(name, hunks && changedLines(hunks))
  const files = yield* workingFiles(
    checkout,
    settled.map(({ name }) => name),
  )
  const prints = yield* fingerprints(files)
  const trackedNames = new Set(tracked)
  const newFiles = files.filter(({ name }) => prints.has(name) && !trackedNames.has(name))
  for (const [name, ids] of yield* linesOfNewFiles(newFiles)) lines.set(name, ids)

  const ignoredNames = new Set(ignored)
  const unstored = new Set([
    ...entries.map(({ name }) => name).filter(Location.isPossibleName),
    ...inView.filter((name) => Porcelain.covers(ignoredNames, name)),
  ])
  const lastMove = reflog.at(-1)
  return {
    head,
    takenAt: yield* Clock.currentTimeMillis,
    tips: [
      ...new Set([
        ...(head ? [head] : []),
        ...refs.map(({ id }) => id),
        ...reflog.map(({ commit }) => commit),
        ...stashes,
        ...beingApplied,
      ]),
    ],
    stashes,
    beingApplied,
    lastMove: lastMove && moveName(lastMove),
    dirty: entries.map(({ name, headBlob }) => ({
      name,
      fingerprint: prints.get(name),
      isNew: headBlob === undefined,
      lines: lines.get(name),
    })),
    artifacts: yield* Effect.forEach(unstored, (name) =>
      Effect.map(WorkingFiles.textAt(disk, Key.toHost(checkout, name)), (text = "") => ({ name, text })),
    ),
  }
})
