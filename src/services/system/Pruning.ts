/** Keeps a folder within limits, by deleting what was used longest ago. */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Retention from "../../domain/Retention.ts"
import { Disk, type DiskEntry, orAbsent } from "./Disk.ts"
import type { DiskError } from "./DiskError.ts"

export type ListedEntry = DiskEntry & Retention.StoredFile

/** The files and folders directly in a folder, the most recently used first. A missing folder has none. */
export const entriesIn = Effect.fnUntraced(function* (
  folder: string,
): Effect.fn.Return<ReadonlyArray<ListedEntry>, DiskError, Disk> {
  const disk = yield* Disk
  const entries: Array<ListedEntry> = []
  for (const name of (yield* orAbsent(disk.list(folder))) ?? []) {
    const path = Path.join(folder, name)
    const entry = yield* disk.lstat(path)
    if (entry !== undefined) entries.push({ ...entry, path })
  }
  return Retention.newestFirst(entries)
})

/** Deletes those of the entries that are past the limits, except `spared`. A folder goes with all that it holds. */
export const prune = Effect.fnUntraced(function* (
  entries: ReadonlyArray<Retention.StoredFile>,
  limits: Retention.RetentionLimits,
  spared?: string,
): Effect.fn.Return<void, DiskError, Disk> {
  const disk = yield* Disk
  for (const { path } of Retention.surplus(entries, limits, yield* Clock.currentTimeMillis))
    if (path !== spared) yield* disk.remove(path)
})
