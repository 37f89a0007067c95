/** Reads many files at once from a commit, the index or the working tree. Links and submodules are not followed. */

import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { Disk, type DiskError } from "../system/Disk.ts"
import { Git } from "./Git.ts"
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

export interface Tree {
  /** Every file, link and submodule. The working tree's list also has the tracked files that are not on the disk. */
  readonly names: ReadonlyArray<string>
  /** Finds the regular files among these names. A partial clone may lack some. */
  readonly find: (names: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<SizedFile>, GitError, Disk | Git>
}

/** Git is asked for this many bytes of files at a time, which bounds the memory in use. */
const BATCH_BYTES = 16 * 1024 * 1024

/** Looks up each name's object, such as a blob's id or `<commit>:<name>`. One that is no blob is left out. */
export const findObjects = Effect.fnUntraced(function* (
  checkout: string,
  wanted: ReadonlyArray<{ readonly name: string; readonly object: string }>,
): Effect.fn.Return<ReadonlyArray<SizedFile>, GitError, Git> {
  // A line break would end the request early.
  const askable = wanted.filter(({ object }) => !/[\r\n]/.test(object))
  // A hook asks this too, so git keeps its usual limits.
  const blobs = yield* Objects.find(
    checkout,
    askable.map(({ object }) => object),
    {},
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

/** `side` is a commit, INDEX or WORKING_TREE. Only the working tree has untracked files. Pass them if they are known, since git must search every folder for them. */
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
    return { names: [...new Set(listed)], find: (names) => findOnDisk(checkout, names) }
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
  return { names: [...blobs.keys()], find: (names) => findObjects(checkout, names.flatMap(objectOf)) }
})

const inBatches = (files: ReadonlyArray<SizedFile>): ReadonlyArray<ReadonlyArray<SizedFile>> => {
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

/** Hands each file's bytes to `visit` in turn. They are overwritten afterwards, so `visit` must copy what it keeps. */
export const readEach = Effect.fnUntraced(function* <E>(
  checkout: string,
  files: ReadonlyArray<SizedFile>,
  visit: (file: SizedFile, bytes: Buffer) => Effect.Effect<void, E>,
): Effect.fn.Return<void, E | DiskError | GitError, Disk | Git> {
  const disk = yield* Disk
  const git = yield* Git
  const onDisk = files.filter(({ blob }) => blob === undefined)
  const buffer = Buffer.alloc(onDisk.reduce((largest, { size }) => Math.max(largest, size + 1), 0))
  for (const file of onDisk) {
    const path = Key.toHost(checkout, file.name)
    const bytes = yield* disk.readInto(path, buffer)
    // A file that has grown or shrunk since it was found is being written, and is read again as a whole.
    const limit = file.size + BATCH_BYTES
    yield* visit(file, bytes.length === file.size ? bytes : Buffer.from(yield* disk.readBytes(path, limit)))
  }
  for (const batch of inBatches(files.filter(({ blob }) => blob !== undefined))) {
    const chunks: Array<Buffer> = []
    const input = Objects.asLines(batch.flatMap(({ blob }) => blob ?? []))
    yield* git.stream(checkout, ["cat-file", "--batch", "--buffer"], (chunk) => chunks.push(chunk), { input })
    const contents = Porcelain.batch(Buffer.concat(chunks))
    for (const [index, file] of batch.entries()) yield* visit(file, contents[index] ?? Buffer.alloc(0))
  }
})

/** All at once, in the order given. */
export const readAll = Effect.fnUntraced(function* (checkout: string, files: ReadonlyArray<SizedFile>) {
  const contents = new Map<SizedFile, Buffer>()
  yield* readEach(checkout, files, (file, bytes) => Effect.sync(() => void contents.set(file, Buffer.from(bytes))))
  return new Map(files.map((file) => [file.name, contents.get(file)]))
})
