/** What the ranker reads of a change and of the files that it suggests. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Digest from "../../domain/ranker/Digest.ts"
import * as Generated from "../../domain/ranker/Generated.ts"
import { LARGEST_FILE_BYTES } from "../../domain/ranker/index/Holdings.ts"
import { byWeight } from "../../domain/ranker/Subject.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import { type Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/** Whole texts are read for this many of the largest edits: each may cost a run of git. */
const MOST_TEXTS = 12

/** A move is a deletion and an addition, as git gives it. */
export const digests = Effect.fnUntraced(function* (root: string, change: Change, keys: ReadonlyArray<Key.Key>) {
  const statuses = new Map(change.files.map(({ path, status }) => [path, status]))
  const found: Array<Digest.Digest> = []
  for (const key of keys) {
    const path = Key.toHost(root, key)
    const status = statuses.get(path) ?? "deleted"
    const hunks = yield* change.hunks(path)
    found.push(Digest.of({ path: key, status: status === "renamed" ? "added" : status, hunks, after: undefined }))
  }
  return yield* Effect.forEach(found.sort(byWeight), (digest, rank) =>
    rank < MOST_TEXTS && digest.status === "modified" && digest.hunks !== undefined
      ? Effect.map(change.read(Key.toHost(root, digest.path), "after"), (text) => ({
          ...digest,
          after: (text?.length ?? 0) > LARGEST_FILE_BYTES ? undefined : text,
        }))
      : Effect.succeed(digest),
  )
})

/** By `linguist-generated` in the nearest .gitattributes that speaks of it, or else by its header or its name. */
export const isGenerated = Effect.fnUntraced(function* (
  disk: Disk["Service"],
  { root, checkout = root }: Rules,
  key: Key.Key,
  text: string | undefined,
) {
  const path = Key.toHost(root, key)
  for (let folder = path; folder !== checkout && folder !== Path.dirname(folder); ) {
    folder = Path.dirname(folder)
    const attributes = yield* orAbsent(disk.readText(Path.join(folder, ".gitattributes"))).pipe(
      Log.orElse(".gitattributes", undefined),
    )
    const verdict = Generated.byAttributes(attributes ?? "", Key.relativeTo(folder, path))
    if (verdict !== undefined) return verdict
  }
  return Generated.isLockfile(key) || Generated.hasHeader(text ?? "")
})
