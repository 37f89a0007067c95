/** Files as a model or a script names them, with no current folder that everyone agrees on. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../domain/Key.ts"
import { Disk } from "../services/system/Disk.ts"
import type { Place } from "../services/workspace/RootLocator.ts"

/** From the artifact's root, unless the file exists only from the current folder or from the top of the checkout. */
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
