/**
 * Keeps data that was computed from a repository in the user's cache folder, shared between its worktrees. It starts no
 * git and never fails: an entry that is damaged or cannot be reached counts as absent, and the caller builds it again.
 */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import * as Hash from "../../domain/Hash.ts"
import type { ReadAt } from "../../domain/ReadAt.ts"
import * as CommonFolder from "../git/CommonFolder.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import * as CacheLimits from "./CacheLimits.ts"

const MOST_ENTRY_BYTES = 512 * 1024 * 1024
const CHECKSUM_BYTES = 4

/** A CRC seeded with the length. The plain CRC of no bytes is zero, so a file that a crash left as zeros would pass. */
const checksumOf = (bytes: Uint8Array): number => process.getBuiltinModule("node:zlib").crc32(bytes, bytes.length + 1)

/**
 * Returns the payload if its checksum is right. It is aligned to 4 bytes, so that callers can view it as 32-bit
 * numbers.
 */
const verified = (stored: Uint8Array): Buffer | undefined => {
  const { buffer, byteOffset, length } = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored)
  if (length < CHECKSUM_BYTES) return undefined
  const whole = Buffer.from(buffer, byteOffset, length)
  const payload = whole.subarray(0, -CHECKSUM_BYTES)
  return whole.readUInt32LE(payload.length) === checksumOf(payload) ? payload : undefined
}

const orLogged = <A, R>(work: Effect.Effect<A, DiskError, R>): Effect.Effect<A | undefined, never, R> =>
  work.pipe(Effect.catchTag("DiskError", Log.noting("the cache", undefined)))

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const withDisk = Effect.provideService(Disk, disk)
  const settings = yield* Settings

  const top = (): string => Path.join(settings.cacheFolder(), "repositories")

  const folderFor = (checkout: string): Effect.Effect<string> =>
    Effect.map(orLogged(withDisk(CommonFolder.find(checkout))), (common) =>
      Path.join(top(), Hash.toName(common ?? checkout)),
    )

  const fileFor: RepositoryCache["Service"]["fileFor"] = (checkout, kind, id) =>
    Effect.map(folderFor(checkout), (folder) => Path.join(folder, `${kind}.${id}`))

  /** The entries of one kind, the most recently used first. */
  const entriesOf = Effect.fnUntraced(function* (checkout: string, kind: string) {
    const files = yield* withDisk(CacheLimits.filesIn(yield* folderFor(checkout)))
    return files.flatMap(({ path, stamp }) => {
      const [ownKind, id = "", scratchSuffix] = Path.basename(path).split(".")
      return ownKind === kind && scratchSuffix === undefined ? { id, path, stamp } : []
    })
  })

  return RepositoryCache.of({
    fileFor,
    read: Effect.fnUntraced(function* (checkout, kind, id) {
      const file = yield* fileFor(checkout, kind, id)
      const stored = yield* orLogged(orAbsent(disk.readBytes(file, MOST_ENTRY_BYTES)))
      if (stored === undefined) return undefined
      const payload = verified(stored)
      yield* payload === undefined ? Effect.logDebug(`Cache: ${file} is damaged.`) : orLogged(disk.touch(file))
      return payload
    }),
    openUsedLast: Effect.fnUntraced(function* (checkout, kind) {
      const [entry] = yield* entriesOf(checkout, kind)
      if (entry === undefined) return undefined
      const readAt = yield* orLogged(disk.open(entry.path))
      return readAt && { id: entry.id, stamp: entry.stamp, readAt }
    }),
    write: Effect.fnUntraced(function* (checkout, kind, id, bytes) {
      const file = yield* fileFor(checkout, kind, id)
      const stored = Buffer.concat([bytes], bytes.length + CHECKSUM_BYTES)
      stored.writeUInt32LE(checksumOf(bytes), bytes.length)
      const isWritten = yield* orLogged(Effect.as(disk.write(file, stored, { durable: false }), true))
      if (isWritten) yield* orLogged(withDisk(CacheLimits.enforce(top(), file)))
      return isWritten ?? false
    }),
    ids: (checkout, kind) => Effect.map(entriesOf(checkout, kind), (entries) => entries.map(({ id }) => id)),
  })
})

export interface OpenEntry {
  readonly id: string
  /** Changes whenever the entry's file may have. */
  readonly stamp: string
  readonly readAt: ReadAt
}

/** A `kind` and an `id` are letters, digits, `_` and `-`. Put the format's version in one of them. */
export class RepositoryCache extends Context.Service<
  RepositoryCache,
  {
    /** Undefined if the entry is absent or damaged. Reading it counts as a use. */
    readonly read: (checkout: string, kind: string, id: string) => Effect.Effect<Buffer | undefined>
    /** Opens the most recently used entry of a kind, to read parts of it. Its checksum is not checked. */
    readonly openUsedLast: (checkout: string, kind: string) => Effect.Effect<OpenEntry | undefined, never, Scope.Scope>
    /** Writes an entry atomically, then prunes the cache. Returns false if the cache cannot be written. */
    readonly write: (checkout: string, kind: string, id: string, bytes: Uint8Array) => Effect.Effect<boolean>
    /** Returns the ids of the entries of one kind, the most recently used first. */
    readonly ids: (checkout: string, kind: string) => Effect.Effect<ReadonlyArray<string>>
    /** Where an entry is kept, whether or not it exists. */
    readonly fileFor: (checkout: string, kind: string, id: string) => Effect.Effect<string>
  }
>()("workspacejson-codex/services/RepositoryCache") {
  static readonly layerNoDeps: Layer.Layer<RepositoryCache, never, Disk | Settings> = Layer.effect(
    RepositoryCache,
    make,
  )
}
