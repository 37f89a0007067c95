/** The hook bundle: one host's event on standard input. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Limits from "../../domain/Limits.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import * as Judging from "../../services/Judging.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import { unavailable } from "./FailOpen.ts"
import * as Install from "./Install.ts"
import * as Process from "./Process.ts"
import * as Respond from "./Respond.ts"
import * as Stdin from "./Stdin.ts"

export const main = (args: ReadonlyArray<string>): void => {
  const { speaker, settings } = Install.of(args)
  const system = Judging.system(Subprocess.runBlocking(Limits.eventMillis + Limits.hookMillis), {
    ...settings,
    gitMillis: Limits.hookGitMillis,
  })
  Process.run(
    Stdin.event.pipe(
      Effect.tap(({ size }) => Process.tuneFor(size)),
      Effect.flatMap(({ json }) => Respond.respond(Protocols.forEvent(json), json, speaker)),
      Effect.catchTag("EventUnusable", ({ message }) => Effect.succeed(unavailable(message))),
      Effect.provide(Layer.provideMerge(Respond.layerNoDeps, system)),
    ),
    args.includes("--deny-json") ? "json" : "exit code",
  )
}
