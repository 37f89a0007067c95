/** Picks the often-left pairs for which `wjson log` suggests a `dismiss` command. */

import * as Effect from "effect/Effect"
import type { OftenLeft } from "../../domain/journal/Outcomes.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { BROKEN } from "../workspace/WorkspaceLoader.ts"
import type { JournalContents } from "./Journal.ts"

/** Returns the pairs whose files both exist, and that nobody has dismissed yet. */
export const toOffer = Effect.fn("Dismissals.toOffer")(function* ({ checkout, oftenLeft }: JournalContents) {
  const rulebook = yield* Rulebook
  const disk = yield* Disk
  const isWorthIt = Effect.fnUntraced(function* (pair: OftenLeft) {
    const file = Key.resolve(checkout, pair.file)
    const partner = Key.resolve(checkout, pair.partner)
    if ((yield* disk.areFiles([file, partner])).includes(false)) return false
    const { place } = yield* rulebook.resolve(file)
    const rules = yield* rulebook
      .rulesAt(place)
      .pipe(Effect.catchTag(BROKEN, Log.noting("the artifact's dismissals", undefined)))
    if (rules === undefined) return true
    const fileKey = Key.fromHost(rules.root, file)
    const partnerKey = Key.fromHost(rules.root, partner)
    if (fileKey === undefined || partnerKey === undefined) return true
    return !rules.workspace.recorded.isDismissed(fileKey, partnerKey)
  })
  return yield* Effect.filter(oftenLeft, isWorthIt)
})
