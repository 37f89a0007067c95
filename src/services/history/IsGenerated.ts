/** Tells whether a tool writes a file, where no recorded rule says so. */

import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as GeneratedMarks from "../../domain/paths/GeneratedMarks.ts"
import { isLockfile } from "../../domain/paths/Role.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/** Where a .gitattributes that covers this path could be, nearest first. */
const attributeFilesAbove = (path: string, checkout: string): ReadonlyArray<string> => {
  const folder = Path.dirname(path)
  if (path === checkout || path === folder) return []
  return [Key.toHost(folder, ".gitattributes"), ...attributeFilesAbove(folder, checkout)]
}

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
  const files = attributeFilesAbove(path, checkout)
  // Most of them do not exist, and a failed read costs far more than this test.
  const exist = yield* disk.areFiles(files)
  for (const file of files.filter((_, index) => exist[index])) {
    const attributes = yield* Effect.catchTag(disk.readText(file), "DiskError", Log.noting(".gitattributes", ""))
    const verdict = GeneratedMarks.byAttributes(attributes, Key.relativeTo(Path.dirname(file), path))
    if (verdict !== undefined) return verdict
  }
  return isLockfile(key) || GeneratedMarks.hasHeader(text ?? "")
})
