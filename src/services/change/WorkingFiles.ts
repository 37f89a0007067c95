/** Reads the files of the working tree for judging, whatever their encoding. */
import * as Effect from "effect/Effect"
import * as Limits from "../../domain/Limits.ts"
import type { Disk, DiskError } from "../system/Disk.ts"

/** Undefined if no regular file is there. */
export const bytesAt = Effect.fnUntraced(function* (
  disk: Disk["Service"],
  path: string,
): Effect.fn.Return<Buffer | undefined, DiskError> {
  if ((yield* disk.stat(path))?.kind !== "file") return undefined
  const bytes = yield* disk.readBytes(path, Limits.judgedFileBytes)
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
})

/** A byte that is not UTF-8 spoils only its own character. Without its NULs, even UTF-16 shows the names that rules seek. */
export const asText = (bytes: Buffer | undefined): string | undefined => bytes?.toString().replaceAll("\0", "")

export const textAt = (disk: Disk["Service"], path: string): Effect.Effect<string | undefined, DiskError> =>
  Effect.map(bytesAt(disk, path), asText)

/** As git sets its threshold for us, a larger file is not compared by lines. */
const MOST_BYTES_WITH_LINES = 1024 * 1024

/** The text of a file that git would compare by lines. Undefined for a binary or a large one. */
export const linedTextAt = Effect.fnUntraced(function* (
  disk: Disk["Service"],
  path: string,
): Effect.fn.Return<string | undefined, DiskError> {
  if (((yield* disk.stat(path))?.size ?? 0) > MOST_BYTES_WITH_LINES) return undefined
  const bytes = yield* bytesAt(disk, path)
  return bytes?.includes(0) ? undefined : bytes?.toString()
})
