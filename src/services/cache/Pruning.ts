/** Keeps the cache folder within its bounds, by deleting what was used longest ago. */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Disk, type DiskError, type Entry } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

const DAY_MILLIS = 24 * 60 * 60_000
const MOST_OF_A_KIND = 4
const MOST_BYTES = 2 ** 30
const MOST_IDLE_MILLIS = 30 * DAY_MILLIS

/** A file this small is a note, such as the record of `mine --local`. It costs nothing to keep, and is not rebuilt. */
const NOTE_BYTES = 512
const MOST_NOTE_IDLE_MILLIS = 365 * DAY_MILLIS

export interface Stored extends Entry {
  readonly path: string
}

/** The files of some folders, the most recently used first. */
export const filesIn = Effect.fnUntraced(function* (
  folders: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<Stored>, never, Disk> {
  const disk = yield* Disk
  const files: Array<Stored> = []
  for (const folder of folders) {
    for (const name of yield* disk.list(folder).pipe(Effect.catchTag("DiskError", Log.noting("a cache folder", [])))) {
      const path = Path.join(folder, name)
      const entry = yield* disk.lstat(path)
      if (entry !== undefined) files.push({ ...entry, path })
    }
  }
  return files.sort((left, right) => right.modified - left.modified)
})

/** `top` holds a folder for each repository, and `written` is spared. */
export const prune = Effect.fnUntraced(function* (
  top: string,
  written: string,
): Effect.fn.Return<void, DiskError, Disk> {
  const disk = yield* Disk
  const now = yield* Clock.currentTimeMillis
  const folders = (yield* disk.list(top)).map((name) => Path.join(top, name))
  const keptOfKind = new Map<string, number>()
  let keptBytes = 0
  for (const { path, size, modified } of yield* filesIn(folders)) {
    const isNote = size <= NOTE_BYTES
    const kind = path.slice(0, path.lastIndexOf("."))
    const place = (keptOfKind.get(kind) ?? 0) + (isNote ? 0 : 1)
    const isIdle = now - modified > (isNote ? MOST_NOTE_IDLE_MILLIS : MOST_IDLE_MILLIS)
    const isSurplus = !isNote && (place > MOST_OF_A_KIND || keptBytes + size > MOST_BYTES)
    if (path !== written && (isIdle || isSurplus)) {
      yield* disk.remove(path)
      yield* disk.removeIfEmpty(Path.dirname(path))
    } else {
      keptOfKind.set(kind, place)
      keptBytes += size
    }
  }
})
