/** The debug log, which `WJSON_LOG=debug` switches on. It goes to standard error: standard output is the protocol's. */
import * as Fs from "node:fs"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as References from "effect/References"
import * as Result from "effect/Result"
import * as Text from "../../domain/Text.ts"
import { Settings } from "./Settings.ts"

/** Writes synchronously, since the hook's process exits as soon as it has answered. */
const toStandardError = Logger.make(({ message }) => {
  Result.try(() => Fs.writeSync(2, `wjson debug: ${Text.visible([message].flat().join(" "))}\n`))
})

export const layerNoDeps: Layer.Layer<never, never, Settings> = Layer.effectContext(
  Settings.useSync(({ logsDebug }) =>
    Context.make(References.MinimumLogLevel, logsDebug ? "Debug" : "None").pipe(
      Context.add(Logger.CurrentLoggers, new Set([toStandardError])),
    ),
  ),
)

/** A handler for a failure: it logs what was given up and why, and goes on with `fallback`. */
export const noting =
  <const B>(what: string, fallback: B) =>
  ({ message }: { readonly message: string }): Effect.Effect<B> =>
    Effect.as(Effect.logDebug(`ignored: ${what}: ${message}`), fallback)

/** Logs how long one part of the work took, whether or not it succeeded. */
export const timed =
  (part: string) =>
  <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Clock.clockWith((clock) => {
      const start = clock.currentTimeMillisUnsafe()
      return Effect.onExit(work, () => Effect.logDebug(`${part} took ${clock.currentTimeMillisUnsafe() - start} ms`))
    })
