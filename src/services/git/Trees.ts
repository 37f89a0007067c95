/** Reads many files at once from a commit, the index or the working tree. Links and submodules are not followed. */

import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import type { Git, GitOptions } from "./Git.ts"
import type { GitError } from "./GitError.ts"
import * as Objects from "./Objects.ts"
import { Repository } from "./Repository.ts"
import { INDEX, WORKING_TREE } from "./Sides.ts"

/** A file that is ready to be read. */
export interface SizedFile {
  readonly name: string
  readonly size: number
  /** The id of its content in git. Undefined for a file on the disk. */
  readonly blob?: string | undefined
}

export type FileVisitor = (name: string, bytes: Buffer) => void

export interface Tree {
  /** Every file, link and submodule. The working tree's list also has the tracked files that are not on the disk. */
  readonly names: ReadonlyArray<string>
  /**
   * Shows `visit` those of these files that can be read without first being found, which is far quicker: the small
   * ones on the disk. Returns the other names. `visit` must copy the bytes that it keeps.
   */
  readonly readSmall: (
    names: ReadonlyArray<string>,
    visit: FileVisitor,
  ) => Effect.Effect<ReadonlyArray<string>, never, Disk>
  /** Finds the regular files among these names. A partial clone may lack some. */
  readonly find: (names: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<SizedFile>, GitError, Disk | Git>
}

/** Git is asked for this many bytes of files at a time, which bounds the memory in use. */
const BATCH_BYTES = 16 * 1024 * 1024

/** A hook reads trees too, so git does not get the long limits of a bulk read. */
const USUAL_LIMITS: GitOptions = {}

/** Looks up each name's object, such as a blob's id or `<commit>:<name>`. One that is no blob is left out. */
export const findObjects = Effect.fnUntraced(function* (
  checkout: string,
  wanted: ReadonlyArray<{ readonly name: string; readonly object: string }>,
): Effect.fn.Return<ReadonlyArray<SizedFile>, GitError, Git> {
  // A line break would end the request early.
  const askable = wanted.filter(({ object }) => !/[\r\n]/.test(object))
  const blobs = yield* Objects.find(
    checkout,
    askable.map(({ object }) => object),
    USUAL_LIMITS,
  )
  return askable.flatMap(({ name }, index) => {
    const blob = blobs[index]
    return blob === undefined ? [] : { name, blob: blob.id, size: blob.size }
  })
})

/** A file that a sparse checkout leaves off the disk is still part of the tree, and is read from the index. */
const findOnDisk = Effect.fnUntraced(function* (checkout: string, names: ReadonlyArray<string>) {
  const disk = yield* Disk
  const found: Array<SizedFile> = []
  const absent: Array<{ readonly name: string; readonly object: string }> = []
  for (const name of names) {
    const entry = yield* disk.lstat(Key.toHost(checkout, name))
    if (entry === undefined) absent.push({ name, object: `:0:${name}` })
    else if (entry.kind === "file") found.push({ name, size: entry.size })
  }
  return [...found, ...(yield* findObjects(checkout, absent))]
})

const readSmallOnDisk = Effect.fnUntraced(function* (
  checkout: string,
  names: ReadonlyArray<string>,
  visit: FileVisitor,
) {
  const disk = yield* Disk
  const wasRead = names.map(() => false)
  const paths = names.map((name) => Key.toHost(checkout, name))
  yield* disk.readSmallFiles(paths, (index, bytes) => {
    wasRead[index] = true
    visit(names[index] ?? "", bytes)
  })
  return names.filter((_, index) => !wasRead[index])
})

/**
 * `side` is a commit, INDEX or WORKING_TREE. Only the working tree has untracked files. Pass them if they are known,
 * since git must search every folder for them.
 */
export const open = Effect.fnUntraced(function* (
  checkout: string,
  side: string,
  untracked?: ReadonlyArray<string>,
): Effect.fn.Return<Tree, GitError, Repository> {
  const repository = yield* Repository
  if (side === WORKING_TREE) {
    const listed =
      untracked === undefined
        ? yield* repository.files(checkout)
        : [...untracked, ...(yield* repository.names(checkout, ["ls-files"]))]
    return {
      names: [...new Set(listed)],
      readSmall: (names, visit) => readSmallOnDisk(checkout, names, visit),
      find: (names) => findOnDisk(checkout, names),
    }
  }

  const records = yield* repository.names(checkout, side === INDEX ? ["ls-files", "--stage"] : ["ls-tree", "-r", side])
  const blobs = new Map<string, string | undefined>()
  for (const record of records) {
    const [, mode = "", id, name = ""] = /^(\d+) (?:[a-z]+ )?(\w+)(?: \d)?\t(.*)$/s.exec(record) ?? []
    blobs.set(name, mode.startsWith("100") ? id : undefined)
  }
  const objectOf = (name: string) => {
    const object = blobs.get(name)
    return object === undefined ? [] : { name, object }
  }
  return {
    names: [...blobs.keys()],
    readSmall: (names) => Effect.succeed(names),
    find: (names) => findObjects(checkout, names.flatMap(objectOf)),
  }
})

/** Splits files into runs of a size that may be held in memory at once. */
export const inBatches = (files: ReadonlyArray<SizedFile>): ReadonlyArray<ReadonlyArray<SizedFile>> => {
  const batches: Array<Array<SizedFile>> = []
  let room = 0
  for (const file of files) {
    if (file.size >= room) {
      batches.push([])
      room = BATCH_BYTES
    }
    batches.at(-1)?.push(file)
    room -= file.size
  }
  return batches
}

/** Hands each file's bytes to `visit` in turn. */
export const readEach = Effect.fnUntraced(function* (
  checkout: string,
  files: ReadonlyArray<SizedFile>,
  visit: FileVisitor,
): Effect.fn.Return<void, DiskError | GitError, Disk | Git> {
  const disk = yield* Disk
  for (const { name } of files.filter(({ blob }) => blob === undefined))
    visit(name, yield* disk.readBytes(Key.toHost(checkout, name), Limits.judgedFileBytes))

  for (const batch of inBatches(files.filter(({ blob }) => blob !== undefined))) {
    const blobs = batch.map(({ blob = "", size }) => ({ id: blob, size }))
    yield* Objects.readEach(checkout, blobs, (index, bytes) => visit(batch[index]?.name ?? "", bytes), USUAL_LIMITS)
  }
})

/** Returns the bytes of all these files, by name. */
export const readAll = Effect.fnUntraced(function* (checkout: string, files: ReadonlyArray<SizedFile>) {
  const contents = new Map<string, Buffer>()
  yield* readEach(checkout, files, (name, bytes) => contents.set(name, bytes))
  return contents
})
