/** Reads working files whose words are to be compared. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type * as Overlap from "../../domain/suggest/Overlap.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

const MOST_TEXT_BYTES = 1024 * 1024

/** A file that cannot be read, or is too large, is left out. */
export const read = Effect.fn("Texts.read")(function* (
  root: string,
  paths: ReadonlyArray<string>,
): Effect.fn.Return<Overlap.Texts, never, Disk> {
  const disk = yield* Disk
  const texts = new Map<string, string>()
  for (const path of new Set(paths)) {
    yield* disk.readText(Key.toHost(root, path), MOST_TEXT_BYTES).pipe(
      Effect.map((text) => texts.set(path, text)),
      Effect.catchTag("DiskError", Log.noting(path, undefined)),
    )
  }
  return texts
})

/** More than the header in which a generator leaves its notice. */
const OPENING_BYTES = 2_000

/** The start of a file of any size. Empty if it cannot be read. */
export const opening = Effect.fn("Texts.opening")(function* (root: string, path: string) {
  const disk = yield* Disk
  return yield* disk.open(Key.toHost(root, path)).pipe(
    Effect.flatMap((readAt) => Effect.try(() => new TextDecoder().decode(readAt(0, OPENING_BYTES)))),
    Effect.scoped,
    Effect.catchTag(["DiskError", "UnknownError"], Log.noting(path, "")),
  )
})
