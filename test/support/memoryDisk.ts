/** A read-only `Disk` in memory. test/services/Disk.test.ts runs one contract against this and the real disk. */

import { isUtf8 } from "node:buffer"
import * as Effect from "effect/Effect"
import * as Limits from "../../src/domain/Limits.ts"
import { DiskError, NOT_UTF8 } from "../../src/services/system/DiskError.ts"
import * as SmallFiles from "../../src/services/system/SmallFiles.ts"

export const ROOT = "/repo"

const failure = (operation, path, code, detail, remedy) =>
  Effect.fail(new DiskError({ operation, path, code, detail, remedy }))
const absent = (path) => failure("read", path, "ENOENT", "it does not exist")
const unreadable = (path, detail) => failure("read", path, undefined, detail)
const readOnly = (path) => failure("write", path, "EROFS", "the file system is read-only")

/** A repository at ROOT that holds these files. It has no links. */
export const memoryDisk = (files) => {
  const contents = new Map(
    Object.entries({ ".git/HEAD": "", ...files }).map(([name, content]) => [`${ROOT}/${name}`, Buffer.from(content)]),
  )
  const namesIn = (folder) => {
    const prefix = folder.endsWith("/") ? folder : `${folder}/`
    const inside = [...contents.keys()].filter((file) => file.startsWith(prefix))
    return [...new Set(inside.map((file) => file.slice(prefix.length).split("/")[0]))]
  }
  const isFolder = (path) => namesIn(path).length > 0
  const exists = (path) => contents.has(path) || isFolder(path)

  const stat = (path) => {
    if (!exists(path)) return Effect.undefined
    const size = contents.get(path)?.length ?? 0
    const kind = isFolder(path) ? "folder" : "file"
    return Effect.succeed({ kind, size, inode: 1, modified: 0, changed: 0, stamp: path })
  }

  const readBytes = (path, limit) => {
    if (isFolder(path)) return unreadable(path, "it is not a regular file")
    const bytes = contents.get(path)
    if (bytes === undefined) return absent(path)
    if (bytes.length > limit) return unreadable(path, `it is larger than the limit of ${Limits.inMebibytes(limit)}`)
    return Effect.succeed(bytes)
  }

  return {
    stat,
    lstat: stat,
    areFiles: (paths) => Effect.succeed(paths.map((path) => contents.has(path))),
    realPath: (path) => (exists(path) ? Effect.succeed(path) : absent(path)),
    list: (folder) => (isFolder(folder) ? Effect.succeed(namesIn(folder)) : absent(folder)),
    readBytes,
    readSmallFiles: (paths, visit) =>
      Effect.sync(() => {
        for (const [index, path] of paths.entries())
          if (contents.get(path)?.length < SmallFiles.LIMIT) visit(index, contents.get(path))
      }),
    open: (path) =>
      Effect.map(readBytes(path, Infinity), (bytes) => (offset, length) => bytes.subarray(offset, offset + length)),
    readText: (path, limit = Limits.artifactBytes) =>
      Effect.flatMap(readBytes(path, limit), (bytes) =>
        isUtf8(bytes)
          ? Effect.succeed(bytes.toString())
          : failure("read", path, undefined, NOT_UTF8.detail, NOT_UTF8.remedy),
      ),
    write: readOnly,
    checkWritable: readOnly,
    append: readOnly,
    touch: readOnly,
    remove: readOnly,
    removeIfEmpty: () => Effect.void,
  }
}
