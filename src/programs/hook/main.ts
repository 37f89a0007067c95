/** The hook bundle: one host's event on standard input. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import * as VsCode from "../../hosts/vscode/Protocol.ts"
import * as Judging from "../../services/Judging.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import { answer, type HookAnswer, unavailable } from "./FailOpen.ts"
import * as Process from "./Process.ts"
import * as Respond from "./Respond.ts"
import * as StartedBy from "./StartedBy.ts"
import * as Stdin from "./Stdin.ts"

export const main = (args: ReadonlyArray<string>): void => {
  const { installName, settings } = StartedBy.fromArguments(args)
  const system = Judging.system(Subprocess.runBlocking(Limits.eventMillis + Limits.hookMillis), {
    ...settings,
    gitMillis: Limits.hookGitMillis,
  })
  const respond = (json: unknown): Effect.Effect<HookAnswer> =>
    Effect.provide(
      Respond.respond(Protocols.forEvent(json), json, installName),
      Layer.provideMerge(Respond.layerNoDeps, system),
    )
  Process.run(
    Stdin.event.pipe(
      Effect.tap(({ size }) => Process.tuneFor(size)),
      // VS Code starts the hook for every tool, so most of its events are dropped here, before any service is built.
      Effect.flatMap(({ json }) =>
        VsCode.isForOtherTool(json) ? Effect.succeed(answer(Reply.silence)) : respond(json),
      ),
      Effect.catchTag("EventUnusable", ({ message }) => Effect.succeed(unavailable(message))),
    ),
    args.includes("--deny-json") ? "json" : "exit code",
  )
}
