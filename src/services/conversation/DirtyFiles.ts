/** Records a checkout's uncommitted work, so that it is not taken for the agent's at the end of the turn. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { linesOf } from "../../domain/change/Diff.ts"
import type * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { changedLines } from "../../domain/turn/Attribution.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import { WORKING_TREE } from "../git/Sides.ts"
import { Disk, type DiskEntry } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as Fingerprint from "./Fingerprint.ts"

/** One file with uncommitted changes. A file that is too large, or in conflict, lacks the optional fields. */
export const DirtyFile = Schema.Struct({
  name: Schema.String,
  fingerprint: Schema.optional(Schema.String),
  /** HEAD does not have it. */
  isNew: Schema.Boolean,
  /** The id of each line that it adds or removes, as `Attribution.lineId` gives them. */
  lines: Schema.optional(Schema.Array(Schema.Number)),
})
export type DirtyFile = typeof DirtyFile.Type

interface WorkingFile extends Pick<DiskEntry, "size" | "modified"> {
  readonly name: string
  readonly path: string
}

/** Keeps the names that are regular files on the disk. */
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

const MOST_BYTES_FINGERPRINTED = 32 * 1024 * 1024

/** Fingerprints files by name. It takes the smallest first, up to a limit, so a folder of large ones costs little. */
const fingerprints = Effect.fnUntraced(function* (files: ReadonlyArray<WorkingFile>) {
  const disk = yield* Disk
  const found = new Map<string, string>()
  let allowance = MOST_BYTES_FINGERPRINTED
  for (const { name, path, size } of files.toSorted((left, right) => left.size - right.size)) {
    allowance -= size
    if (allowance < 0 || size > Fingerprint.MOST_BYTES) break
    const bytes = yield* Effect.catchTag(
      disk.readBytes(path, size),
      "DiskError",
      Log.noting("a changed file", undefined),
    )
    if (bytes !== undefined) found.set(name, Fingerprint.fromBytes(bytes))
  }
  return found
})

/** Enough for an agent's own new files, while a folder of untracked data adds little to the state. */
const MOST_LINES_OF_NEW_FILES = 20_000
const MOST_NEW_FILES_READ = 200
const MOST_BYTES_OF_A_NEW_FILE = 256 * 1024

/**
 * Returns the line ids of files that no commit has yet, so that a later edit to one is not taken for the whole file.
 * The files written last are read first, since they are the likeliest to be edited again.
 */
const linesOfNewFiles = Effect.fnUntraced(function* (files: ReadonlyArray<WorkingFile>) {
  const small = files.filter(({ size }) => size <= MOST_BYTES_OF_A_NEW_FILE)
  const newest = small.sort((left, right) => right.modified - left.modified).slice(0, MOST_NEW_FILES_READ)
  const found = new Map<string, ReadonlyArray<number>>()
  let allowance = MOST_LINES_OF_NEW_FILES
  for (const { name, path } of newest) {
    const text = yield* Effect.catchTag(
      WorkingFiles.linedTextAt(path),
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

/** Returns the line ids of files that HEAD has. They are undefined for a file that git does not compare by lines. */
const linesOfTrackedFiles = Effect.fnUntraced(function* (
  checkout: string,
  head: string | undefined,
  names: ReadonlyArray<string>,
) {
  const repository = yield* Repository
  const found = new Map<string, DirtyFile["lines"]>(names.map((name) => [name, []]))
  const patches = names.length === 0 ? [] : yield* repository.patches(checkout, head, WORKING_TREE, names)
  for (const { name, hunks } of patches) if (found.has(name)) found.set(name, hunks && changedLines(hunks))
  return found
})

export const record = Effect.fnUntraced(function* (
  checkout: string,
  { head, entries }: Porcelain.CheckoutStatus,
): Effect.fn.Return<ReadonlyArray<DirtyFile>, GitError, Disk | Repository> {
  const withoutConflict = entries.filter(({ isConflicted }) => !isConflicted)
  const tracked = withoutConflict.filter(({ headBlob }) => headBlob !== undefined).map(({ name }) => name)
  const trackedLines = yield* linesOfTrackedFiles(checkout, head, tracked)
  const files = yield* workingFiles(
    checkout,
    withoutConflict.map(({ name }) => name),
  )
  const prints = yield* fingerprints(files)
  const newLines = yield* linesOfNewFiles(files.filter(({ name }) => prints.has(name) && !trackedLines.has(name)))
  return entries.map(({ name, headBlob }) => ({
    name,
    fingerprint: prints.get(name),
    isNew: headBlob === undefined,
    lines: trackedLines.get(name) ?? newLines.get(name),
  }))
})
