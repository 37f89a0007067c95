/** Files as a model or a script names them, with no current folder that everyone agrees on. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../domain/Key.ts"
import * as Text from "../domain/Text.ts"
import type { Verdict } from "../domain/verdict/Verdict.ts"
import type { Place } from "../services/rules/RootLocator.ts"
import { Disk } from "../services/system/Disk.ts"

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

/** A mistyped path would otherwise pass without a word. */
export const doubts = Effect.fnUntraced(function* (
  { findings }: Verdict,
  base: string,
): Effect.fn.Return<ReadonlyArray<string>, never, Disk> {
  const disk = yield* Disk
  const unremarked = findings.filter(({ action }) => action === "none").map(({ path }) => path)
  const entries = yield* Effect.forEach(unremarked, disk.lstat)
  const note = (kind: "folder" | undefined, lead: string): ReadonlyArray<string> => {
    const paths = unremarked.filter((_, index) => entries[index]?.kind === kind)
    const names = Text.listSome(paths, 3, (path) => Text.fileName(Key.relativeTo(base, path)))
    return paths.length === 0 ? [] : [`${lead}: ${names}.`]
  }
  return [
    ...note(undefined, "No such file, so taken as new or deleted"),
    ...note("folder", "Folders are not judged, so name the files in them"),
  ]
})
