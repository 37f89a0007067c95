import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"

const MOST_BYTES_HASHED = 4 * 1024 * 1024

/** Changes with a working file's content, and not when it is only saved again. */
export const fingerprint = Effect.fnUntraced(function* (
  checkout: string,
  name: string,
): Effect.fn.Return<string, never, Disk> {
  const disk = yield* Disk
  const path = Key.toHost(checkout, name)
  const entry = yield* disk.lstat(path)
  if (entry === undefined || entry.kind === "folder") return entry?.kind ?? "absent"
  if (entry.kind !== "file") return entry.stamp
  return yield* disk.readBytes(path, MOST_BYTES_HASHED).pipe(
    Effect.map((bytes) =>
      process.getBuiltinModule("node:crypto").createHash("sha1").update(bytes).digest("base64url").slice(0, 12),
    ),
    Effect.orElseSucceed(() => entry.stamp),
  )
})
