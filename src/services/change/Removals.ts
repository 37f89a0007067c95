/** Which files and folders a change takes away. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { foldersAbove } from "../../domain/paths/Parts.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { Change } from "./Change.ts"

/**
 * Returns a test of whether the change removed a file, or a folder that is written as `db/**`. A folder counts as
 * removed once nothing of it is left on the disk.
 */
export const under = Effect.fnUntraced(function* (root: string, { files }: Pick<Change, "files">) {
  const disk = yield* Disk
  const deleted = files.flatMap(({ path, status }) => (status === "deleted" && Key.fromHost(root, path)) || [])
  const folders = new Set(deleted.flatMap(foldersAbove))
  const gone = yield* Effect.filter(folders, (folder) =>
    orAbsent(disk.list(Key.toHost(root, folder))).pipe(
      Effect.map((names) => !names?.length),
      Effect.catchTag("DiskError", Log.noting("whether a folder is gone", false)),
    ),
  )
  const removed = new Set([...deleted, ...gone.map((folder) => `${folder}/**`)])
  return (key: Key.Key): boolean => removed.has(key)
})
