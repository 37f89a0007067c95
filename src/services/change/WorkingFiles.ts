/** Reads the files of the working tree for judging, whatever their encoding. */
import * as Effect from "effect/Effect"
import * as Limits from "../../domain/Limits.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"

/** Undefined if no regular file is there. */
export const bytesAt = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<Buffer | undefined, DiskError, Disk> {
  const disk = yield* Disk
  if ((yield* disk.stat(path))?.kind !== "file") return undefined
  return yield* disk.readBytes(path, Limits.judgedFileBytes)
})

/** Decodes UTF-8 and drops NULs, so that the ASCII names which rules look for can be found in UTF-16 too. */
export const asText = (bytes: Buffer | undefined): string | undefined => bytes?.toString().replaceAll("\0", "")

export const textAt = (path: string): Effect.Effect<string | undefined, DiskError, Disk> =>
  Effect.map(bytesAt(path), asText)

/** Matches the `core.bigFileThreshold` that we give git, which does not compare a larger file by lines. */
const MOST_BYTES_WITH_LINES = 1024 * 1024

/** Returns the text of a file that git would compare by lines. Undefined for a binary or a large one. */
export const linedTextAt = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<string | undefined, DiskError, Disk> {
  const disk = yield* Disk
  if (((yield* disk.stat(path))?.size ?? 0) > MOST_BYTES_WITH_LINES) return undefined
  const bytes = yield* bytesAt(path)
  return bytes?.includes(0) ? undefined : bytes?.toString()
})
