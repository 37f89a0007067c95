/** Tells whether a tool writes a file, where no recorded rule says so. */

import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as GeneratedMarks from "../../domain/paths/GeneratedMarks.ts"
import { isLockfile } from "../../domain/paths/Role.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/**
 * The nearest .gitattributes that sets `linguist-generated` for the file decides. Otherwise its header or its name
 * does.
 */
export const isGenerated = Effect.fnUntraced(function* (
  { root, checkout = root }: Pick<RuleSet, "root" | "checkout">,
  key: Key.Key,
  text: string | undefined,
) {
  const disk = yield* Disk
  const path = Key.toHost(root, key)
  for (let folder = path; folder !== checkout && folder !== Path.dirname(folder); ) {
    folder = Path.dirname(folder)
    const attributes = yield* orAbsent(disk.readText(Path.join(folder, ".gitattributes"))).pipe(
      Effect.catchTag("DiskError", Log.noting(".gitattributes", undefined)),
    )
    const verdict = GeneratedMarks.byAttributes(attributes ?? "", Key.relativeTo(folder, path))
    if (verdict !== undefined) return verdict
  }
  return isLockfile(key) || GeneratedMarks.hasHeader(text ?? "")
})
