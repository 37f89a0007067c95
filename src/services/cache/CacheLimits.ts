/** How much the cache of repositories may hold. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { DAY_MILLIS, type RetentionLimits } from "../../domain/Retention.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import * as Pruning from "../system/Pruning.ts"

const FOR_LARGE_FILES: RetentionLimits = {
  mostFiles: 4,
  kindOf: (path) => path.slice(0, path.lastIndexOf(".")),
  mostBytes: 2 ** 30,
  mostIdleMillis: 30 * DAY_MILLIS,
}

/** A file this small, such as one that names the current index, costs nothing to keep. */
const SMALL_BYTES = 512
const FOR_SMALL_FILES: RetentionLimits = { mostIdleMillis: 365 * DAY_MILLIS }

/** One repository's files, the most recently used first. A folder that cannot be listed has none. */
export const filesIn = (folder: string): Effect.Effect<ReadonlyArray<Pruning.ListedEntry>, never, Disk> =>
  Effect.catchTag(Pruning.entriesIn(folder), "DiskError", Log.noting("a cache folder", []))

/** Deletes what is past the limits, except the file `written`. `top` holds a folder for each repository. */
export const enforce = Effect.fnUntraced(function* (
  top: string,
  written: string,
): Effect.fn.Return<void, DiskError, Disk> {
  const disk = yield* Disk
  const folders = (yield* Pruning.entriesIn(top)).map(({ path }) => path)
  const files = (yield* Effect.forEach(folders, filesIn)).flat()
  const small = files.filter(({ size }) => size <= SMALL_BYTES)
  const large = files.filter(({ size }) => size > SMALL_BYTES)
  yield* Pruning.prune(small, FOR_SMALL_FILES, written)
  yield* Pruning.prune(large, FOR_LARGE_FILES, written)
  // A folder that was empty already may be one that another process has just made, and is about to write in.
  for (const folder of new Set(files.map(({ path }) => Path.dirname(path)))) yield* disk.removeIfEmpty(folder)
})
