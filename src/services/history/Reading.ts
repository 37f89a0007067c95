/** What the ranker reads of a change and of the files that it suggests. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Digest from "../../domain/ranker/Digest.ts"
import * as Generated from "../../domain/ranker/Generated.ts"
import { LARGEST_FILE_BYTES } from "../../domain/ranker/index/Holdings.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import { type Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

export const digests = Effect.fnUntraced(function* (root: string, change: Change, keys: ReadonlyArray<Key.Key>) {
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

/** By `linguist-generated` in the nearest .gitattributes that speaks of it, or else by its header or its name. */
export const isGenerated = Effect.fnUntraced(function* (
  disk: Disk["Service"],
  { root, checkout = root }: Pick<Rules, "root" | "checkout">,
  key: Key.Key,
  text: string | undefined,
) {
  const path = Key.toHost(root, key)
  for (let folder = path; folder !== checkout && folder !== Path.dirname(folder); ) {
    folder = Path.dirname(folder)
    const attributes = yield* orAbsent(disk.readText(Path.join(folder, ".gitattributes"))).pipe(
      Effect.catchTag("DiskError", Log.noting(".gitattributes", undefined)),
    )
    const verdict = Generated.byAttributes(attributes ?? "", Key.relativeTo(folder, path))
    if (verdict !== undefined) return verdict
  }
  return Generated.isLockfile(key) || Generated.hasHeader(text ?? "")
})
