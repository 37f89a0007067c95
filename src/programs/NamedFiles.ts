/** Resolves a file name from a model or a script, which may be relative to any of several folders. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../domain/Key.ts"
import { Disk } from "../services/system/Disk.ts"
import type { Place } from "../services/workspace/RootLocator.ts"

/**
 * Tries the name against the artifact's root, the current folder and the top of the checkout, and returns the first
 * that exists. If none does, it is relative to the root.
 */
export const locate = Effect.fnUntraced(function* (
  root: string,
  { folder, checkout = root }: Place,
  name: string,
): Effect.fn.Return<string, never, Disk> {
  const disk = yield* Disk
  const readings = new Set(
    [name, Key.asMeant(name)].flatMap((spelling) =>
      [root, folder, checkout].map((from) => Path.resolve(from, spelling)),
    ),
  )
  for (const path of readings.size > 1 ? readings : []) if (yield* disk.lstat(path)) return path
  return Path.resolve(root, Key.asMeant(name))
})
