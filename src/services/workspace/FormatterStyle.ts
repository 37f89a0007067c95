/** Reads a project's formatter settings, so that a new JSON file of ours passes its formatter. */
import * as Effect from "effect/Effect"
import * as Formatters from "../../domain/json/Formatters.ts"
import type * as Layout from "../../domain/json/Layout.ts"
import * as Key from "../../domain/Key.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

const MOST_CONFIG_BYTES = 1024 * 1024

/** Settings beside `root` win over those at the top of the checkout. */
export const formatterStyle = Effect.fn("formatterStyle")(function* ({
  root,
  checkout,
}: {
  readonly root: string
  readonly checkout: string
}): Effect.fn.Return<Layout.Style, never, Disk> {
  const disk = yield* Disk
  const configs = new Map<string, string>()
  for (const folder of new Set([checkout, root])) {
    for (const name of Formatters.FILES) {
      const text = yield* Effect.catchTag(
        orAbsent(disk.readText(Key.toHost(folder, name), MOST_CONFIG_BYTES)),
        "DiskError",
        Log.noting(name, undefined),
      )
      if (text !== undefined) configs.set(name, text)
    }
  }
  return Formatters.styleFrom(configs)
})
