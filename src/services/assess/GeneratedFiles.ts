/** Tells the files that a tool writes from those that people write. */
import * as Effect from "effect/Effect"
import * as Hunk from "../../domain/change/Hunk.ts"
import * as Key from "../../domain/Key.ts"
import type { Change, ChangedFile } from "../change/Change.ts"
import * as IsGenerated from "../history/IsGenerated.ts"
import { Rulebook } from "../workspace/Rulebook.ts"

/**
 * Returns a changed file's text, or undefined if it is binary or large. A deleted file's text is taken from its diff.
 */
const textOf = Effect.fnUntraced(function* (change: Change, { path, status }: ChangedFile) {
  const hunks = yield* change.hunks(path)
  if (hunks === undefined) return undefined
  return status === "deleted" ? hunks.flatMap(Hunk.removed).join("\n") : yield* change.read(path, "after")
})

/** A file is generated if a recorded rule, `linguist-generated` or its own header says so, or if it is a lockfile. */
export const isGenerated = Effect.fnUntraced(function* (change: Change, file: ChangedFile) {
  const rulebook = yield* Rulebook
  const { place } = yield* rulebook.resolve(file.path)
  const rules = yield* rulebook.rulesAt(place)
  const root = rules?.root ?? place.checkout ?? place.folder
  const key = Key.fromHost(root, file.path)
  if (key === undefined) return false
  if (rules?.workspace.recorded.generated(key) !== undefined) return true
  return yield* IsGenerated.isGenerated({ root, checkout: place.checkout }, key, yield* textOf(change, file))
})
