/** Turns a host's list of the hooks that it loads into a check for `doctor`. */
import * as Effect from "effect/Effect"
import { type Check, fail, ok, unknown } from "../domain/install/Check.ts"
import type { ProbeFailed } from "../services/install/Prober.ts"

export interface LoadedHooks {
  readonly host: string
  /** The events that we wired, as the host names them. */
  readonly expected: ReadonlyArray<string>
  /** Our hooks, among those that it lists. */
  readonly listed: ReadonlyArray<{ readonly event: string; readonly isEnabled: boolean }>
  readonly ifMissing: string
  readonly ifDisabled: string
}

export const check = ({ host, expected, listed, ifMissing, ifDisabled }: LoadedHooks): Check => {
  const missing = expected.filter((name) => !listed.some(({ event }) => event === name))
  const disabled = listed.filter(({ isEnabled }) => !isEnabled).map(({ event }) => event)
  const those = (events: ReadonlyArray<string>): string =>
    events.length === expected.length ? "the wjson hooks" : `the wjson hook for ${events.join(", ")}`
  if (missing.length > 0) return fail("trust", `${host} does not load ${those(missing)}.`, ifMissing)
  if (disabled.length > 0) return fail("trust", `${host} has switched off ${those(disabled)}.`, ifDisabled)
  return ok("trust", `${host} loads all ${expected.length} wjson hooks.`)
}

/** Handles a host that could not be asked. */
export const unanswered =
  (host: string) =>
  ({ message, program }: ProbeFailed): Effect.Effect<ReadonlyArray<Check>> =>
    Effect.succeed([
      unknown("trust", `what ${host} loads is unknown, because ${message}.`, `Run this again where ${program} works.`),
    ])
