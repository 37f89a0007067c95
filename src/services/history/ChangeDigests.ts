/** Reads the diffs and texts of a change, for the ranker. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Digest from "../../domain/ranker/Digest.ts"
import { LARGEST_FILE_BYTES } from "../../domain/ranker/index/Holdings.ts"
import type { Change } from "../change/Change.ts"

export const readDigests = Effect.fnUntraced(function* (root: string, change: Change, keys: ReadonlyArray<Key.Key>) {
  const changed = new Map(change.files.map((file) => [file.path, file]))
  const movedAway = new Set(change.files.map(({ from }) => from))
  const files: Array<Digest.TouchedFile> = []
  for (const key of keys) {
    const path = Key.toHost(root, key)
    const { status = "deleted", from } = changed.get(path) ?? {}
    if (!changed.has(path) && movedAway.has(path)) continue
    files.push({
      path: key,
      from: from && Key.fromHost(root, from),
      status: status === "renamed" ? "modified" : status,
      hunks: yield* change.hunks(path),
      after: undefined,
    })
  }
  const texts = new Map<string, string>()
  for (const path of Digest.textsWanted(files)) {
    const text = yield* change.read(Key.toHost(root, path), "after")
    if (text !== undefined && text.length <= LARGEST_FILE_BYTES) texts.set(path, text)
  }
  return Digest.allOf(files.map((file) => ({ ...file, after: texts.get(file.path) })))
})
