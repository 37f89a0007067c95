/** The file system, synchronously: loading the platform's FileSystem would cost the hook more than all its work. */
import { isUtf8 } from "node:buffer"
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import type * as Scope from "effect/Scope"
import * as Limits from "../../domain/Limits.ts"
import type { ReadAt } from "../../domain/ReadAt.ts"
import * as Text from "../../domain/Text.ts"
import { makeFolder, replaceFile, type WriteOptions, writableMode } from "./AtomicWrite.ts"

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only (in an agent's sandbox, ask for approval to run outside it)",
  ENOSPC: "the disk is full",
  ENOTDIR: "a file stands where a folder should be",
}

export class DiskError extends Data.TaggedError("DiskError")<{
  readonly operation: "read" | "write"
  readonly path: string
  readonly code: string | undefined
  readonly detail: string
}> {
  override get message(): string {
    return `Cannot ${this.operation} ${Text.fileName(this.path)}: ${this.detail}.`
  }
}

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

const attempt = <A>(operation: DiskError["operation"], path: string, run: () => A): Effect.Effect<A, DiskError> =>
  Effect.try({
    try: run,
    catch: (cause) => {
      const code = Predicate.hasProperty(cause, "code") ? String(cause.code) : undefined
      const detail = CAUSES[code ?? ""] ?? Text.excerpt(cause instanceof Error ? cause.message : String(cause))
      return new DiskError({ operation, path, code, detail })
    },
  })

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
    if (!stats.isFile()) throw new Error("it is not a regular file")
    if (stats.size > limit) throw new Error(`it is larger than the limit of ${Limits.inMebibytes(limit)}`)
    return Fs.readFileSync(descriptor)
  } finally {
    Fs.closeSync(descriptor)
  }
}

const fillFrom = (path: string, buffer: Buffer): Buffer => {
  const descriptor = openToRead(path)
  try {
    return buffer.subarray(0, Fs.readSync(descriptor, buffer, 0, buffer.length, 0))
  } finally {
    Fs.closeSync(descriptor)
  }
}

export const NOT_UTF8 = "it is not UTF-8 text (it may be UTF-16 or Latin-1); save it as UTF-8"

const readUtf8 = (path: string, limit: number): string => {
  const bytes = readRegularFile(path, limit)
  if (!isUtf8(bytes)) throw new Error(NOT_UTF8)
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
    readonly readBytes: (path: string, limit: number) => Effect.Effect<Uint8Array, DiskError>
    /** Reads as much of a file as fits into the buffer, and returns that part. Reusing one spares thousands of allocations. */
    readonly readInto: (path: string, buffer: Buffer) => Effect.Effect<Buffer, DiskError>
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
    readInto: (path, buffer) => attempt("read", path, () => fillFrom(path, buffer)),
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
