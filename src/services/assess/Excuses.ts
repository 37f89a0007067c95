/** Applies a team's waivers, dismissals and exclusions to the lines that a search has found. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Sighting } from "../../domain/leftovers/Search.ts"
import * as Leftover from "../../domain/verdict/Leftover.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"

/**
 * Drops the sightings that an artifact excuses. This is for `audit`, which has no verdict and works without an
 * artifact. So an artifact that cannot be read is no failure here: it just excuses nothing.
 */
export const unexcused = Effect.fnUntraced(function* <A extends Sighting>(
  checkout: string,
  sightings: ReadonlyArray<A>,
) {
  const rulebook = yield* Rulebook
  const now = yield* Clock.currentTimeMillis
  const withoutRules = Log.noting("the artifact's excuses", undefined)
  return yield* Effect.filter(
    sightings,
    Effect.fnUntraced(function* ({ cause, name }) {
      const { path, place } = yield* rulebook.resolve(Key.toHost(checkout, cause))
      const rules = yield* Effect.catchTags(rulebook.rulesAt(place), {
        ArtifactMalformed: withoutRules,
        ArtifactUnreadable: withoutRules,
      })
      const key = rules && Key.fromHost(rules.root, path)
      return !rules || !key || Leftover.excuseFor({ rules, key }, Key.toHost(checkout, name), now) === undefined
    }),
  )
})
