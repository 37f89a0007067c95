/** The file system, synchronously: loading the platform's FileSystem would cost the hook more than all its work. */

import { isUtf8 } from "node:buffer"
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import * as Limits from "../../domain/Limits.ts"
import type { ReadAt } from "../../domain/ReadAt.ts"
import { makeFolder, replaceFile, type WriteOptions, writableMode } from "./AtomicWrite.ts"
import { attempt, type DiskError, NOT_UTF8, Refused } from "./DiskError.ts"
import * as SmallFiles from "./SmallFiles.ts"

export interface DiskEntry {
  readonly kind: "file" | "folder" | "link" | "other"
  readonly size: number
  readonly inode: number
  readonly modified: number
  /** When the file or its metadata last changed. Unlike `modified`, no program can set it. */
  readonly changed: number
  /** Changes whenever the content may have, even if the modification time was put back. */
  readonly stamp: string
}

const describe = (stats: Fs.Stats | undefined): DiskEntry | undefined =>
  stats && {
    kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "other",
    size: stats.size,
    inode: stats.ino,
    modified: stats.mtimeMs,
    changed: stats.ctimeMs,
    stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`,
  }

/** A path that cannot be looked at, such as one below a file, counts as absent. */
const tryStat = (stat: typeof Fs.statSync, path: string): Fs.Stats | undefined => {
  try {
    return stat(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Without O_NONBLOCK, opening a FIFO waits for a writer. */
const openToRead = (path: string): number => Fs.openSync(path, Fs.constants.O_RDONLY | Fs.constants.O_NONBLOCK)

const readerOf =
  (descriptor: number): ReadAt =>
  (offset, length) => {
    const bytes = new Uint8Array(length)
    return bytes.subarray(0, Fs.readSync(descriptor, bytes, 0, length, offset))
  }

const readRegularFile = (path: string, limit: number): Buffer => {
  const descriptor = openToRead(path)
  try {
    const stats = Fs.fstatSync(descriptor)
    if (!stats.isFile()) throw new Refused({ detail: "it is not a regular file" })
    if (stats.size > limit) throw new Refused({ detail: `it is larger than the limit of ${Limits.inMebibytes(limit)}` })
    return Fs.readFileSync(descriptor)
  } finally {
    Fs.closeSync(descriptor)
  }
}

const readUtf8 = (path: string, limit: number): string => {
  const bytes = readRegularFile(path, limit)
  if (!isUtf8(bytes)) throw new Refused(NOT_UTF8)
  return bytes.toString()
}

/**
 * A unique name beside `path`. It holds this process's id, so that the file can be deleted if the process is killed.
 */
export const scratchName = (path: string, kind: "tmp" | "lock"): string =>
  `${path}.wjson-${process.pid}-${Math.random().toString(36).slice(2, 10)}.${kind}`

const scratchBeside = (target: string): string => scratchName(target, "tmp")

export class Disk extends Context.Service<
  Disk,
  {
    /** Follows links. Undefined if nothing can be seen there. */
    readonly stat: (path: string) => Effect.Effect<DiskEntry | undefined>
    readonly lstat: (path: string) => Effect.Effect<DiskEntry | undefined>
    /** Whether each exists and is no folder. One effect for them all, since a change may have thousands. */
    readonly areFiles: (paths: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<boolean>>
    readonly realPath: (path: string) => Effect.Effect<string, DiskError>
    readonly list: (folder: string) => Effect.Effect<ReadonlyArray<string>, DiskError>
    readonly readBytes: (path: string, limit: number) => Effect.Effect<Buffer, DiskError>
    /**
     * The quick way to read thousands of files. It shows each small regular file to `visit`, which must copy what it
     * keeps. It passes over anything else, and over what it cannot read, so the caller must look at those itself.
     */
    readonly readSmallFiles: (paths: ReadonlyArray<string>, visit: SmallFiles.Visitor) => Effect.Effect<void>
    /** For reading parts of a large file, until the scope closes. */
    readonly open: (path: string) => Effect.Effect<ReadAt, DiskError, Scope.Scope>
    /** Keeps a BOM, so that writing the text back gives the same bytes. */
    readonly readText: (path: string, limit?: number) => Effect.Effect<string, DiskError>
    /** All or nothing. Writes through a link, keeps the mode, and creates missing folders. */
    readonly write: (
      path: string,
      content: string | Uint8Array,
      options?: WriteOptions,
    ) => Effect.Effect<void, DiskError>
    readonly checkWritable: (path: string) => Effect.Effect<void, DiskError>
    readonly append: (path: string, content: string) => Effect.Effect<void, DiskError>
    /** Sets the modification time of an existing file or folder to now. */
    readonly touch: (path: string) => Effect.Effect<void, DiskError>
    readonly remove: (path: string) => Effect.Effect<void, DiskError>
    readonly removeIfEmpty: (folder: string) => Effect.Effect<void>
  }
>()("workspacejson-codex/services/Disk") {
  static readonly live: Disk["Service"] = {
    stat: (path) => Effect.sync(() => describe(tryStat(Fs.statSync, path))),
    lstat: (path) => Effect.sync(() => describe(tryStat(Fs.lstatSync, path))),
    // Only a folder has `path/.`, and two tests for existence cost several times less than one stat. Windows ignores
    // that dot, so it needs the stat.
    areFiles: (paths) =>
      Effect.sync(() =>
        paths.map((path) =>
          Path.sep === "/"
            ? Fs.existsSync(path) && !Fs.existsSync(`${path}/.`)
            : tryStat(Fs.statSync, path)?.isDirectory() === false,
        ),
      ),
    realPath: (path) => attempt("read", path, () => Fs.realpathSync.native(path)),
    list: (folder) => attempt("read", folder, () => Fs.readdirSync(folder)),
    readBytes: (path, limit) => attempt("read", path, () => readRegularFile(path, limit)),
    readSmallFiles: (paths, visit) => Effect.sync(() => SmallFiles.readEach(paths, visit)),
    open: (path) =>
      Effect.acquireRelease(
        attempt("read", path, () => openToRead(path)),
        (descriptor) => Effect.sync(() => Fs.closeSync(descriptor)),
      ).pipe(Effect.map(readerOf)),
    readText: (path, limit = Limits.artifactBytes) => attempt("read", path, () => readUtf8(path, limit)),
    write: (path, content, options) =>
      attempt("write", path, () => replaceFile(path, { ...options, content, scratchBeside })),
    checkWritable: (path) => attempt("write", path, () => void writableMode(path)),
    append: (path, content) =>
      attempt("write", path, () => {
        makeFolder(Path.dirname(path))
        Fs.appendFileSync(path, content)
      }),
    touch: (path) => attempt("write", path, () => Fs.utimesSync(path, new Date(), new Date())),
    remove: (path) => attempt("write", path, () => Fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 })),
    removeIfEmpty: (folder) => Effect.ignore(attempt("write", folder, () => Fs.rmdirSync(folder))),
  }

  static readonly layer: Layer.Layer<Disk> = Layer.succeed(Disk, Disk.live)
}

/** Gives undefined if the file does not exist. Any other failure stays one. */
export const orAbsent = <A>(read: Effect.Effect<A, DiskError>): Effect.Effect<A | undefined, DiskError> =>
  Effect.catchIf(
    read,
    ({ code }) => code === "ENOENT",
    () => Effect.undefined,
  )
