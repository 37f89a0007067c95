/** Which of the pairs that a user keeps leaving are still worth a `dismiss`. */

import * as Effect from "effect/Effect"
import type { OftenLeft } from "../../domain/journal/Outcomes.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { BROKEN } from "../workspace/WorkspaceLoader.ts"
import type { Reading } from "./Journal.ts"

/** Those whose files both exist, and that nobody has dismissed yet. */
export const toOffer = Effect.fn("Dismissals.toOffer")(function* ({ checkout, oftenLeft }: Reading) {
  const rulebook = yield* Rulebook
  const disk = yield* Disk
  const isWorthIt = Effect.fnUntraced(function* (pair: OftenLeft) {
    const [file, partner] = [Key.resolve(checkout, pair.file), Key.resolve(checkout, pair.partner)]
    if ((yield* disk.areFiles([file, partner])).includes(false)) return false
    const { place } = yield* rulebook.resolve(file)
    const rules = yield* rulebook
      .rulesAt(place)
      .pipe(Effect.catchTag(BROKEN, Log.noting("the artifact's dismissals", undefined)))
    if (rules === undefined) return true
    const [one, other] = [Key.fromHost(rules.root, file), Key.fromHost(rules.root, partner)]
    return one === undefined || other === undefined || !rules.workspace.recorded.isDismissed(one, other)
  })
  return yield* Effect.filter(oftenLeft, isWorthIt)
})
