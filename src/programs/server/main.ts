/** The server bundle. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import * as Clients from "../../hosts/Clients.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import * as Judging from "../../services/Judging.ts"
import { History } from "../../services/mining/History.ts"
import * as LocalMiner from "../../services/mining/LocalMiner.ts"
import { Miner } from "../../services/mining/Miner.ts"
import * as GitVerifier from "../../services/rules/GitVerifier.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import * as Install from "../hook/Install.ts"
import * as Respond from "../hook/Respond.ts"
import * as Protocol from "./Protocol.ts"
import type { Tool, ToolServices } from "./Tool.ts"
import { TOOLS } from "./ToolList.ts"

const failure = (text: string): Effect.Effect<Protocol.Outcome> => Effect.succeed({ text, isError: true })

const callTool = (
  tool: Tool,
  input: unknown,
  sessionFolder: string,
): Effect.Effect<Protocol.Outcome, never, ToolServices> =>
  Effect.suspend(() => tool.call(input, sessionFolder)).pipe(
    Effect.catch(({ message }) => failure(message)),
    Effect.catchDefect((defect) => failure(`wjson hit an internal error: ${Text.quote(String(defect))}.`)),
  )

/** A host's resident hook calls this tool. It is in no list, so the model never sees it. */
const callHook = (
  { input, sessionFolder }: Protocol.Call,
  speaker: string,
): Effect.Effect<Protocol.Outcome, never, Respond.HookServices> => {
  const event = Clients.residentEvent(input, sessionFolder)
  const caller = Clients.speakerIn(input) ?? speaker
  return Effect.map(Respond.respond(Protocols.forEvent(event), event, caller), ({ json }) => ({ text: json }))
}

const serve = Effect.fnUntraced(function* ({ speaker, settings }: Install.Install) {
  const forTools = LocalMiner.layerNoDeps.pipe(
    Layer.provide(Layer.provideMerge(Miner.layerNoDeps, History.layerNoDeps)),
    Layer.provideMerge(Judging.layerNoDeps),
    Layer.provide(GitVerifier.layerNoDeps),
    Layer.provideMerge(Judging.system(Subprocess.run, settings)),
  )
  const forHook = Layer.provideMerge(
    Respond.layerNoDeps,
    Judging.system(Subprocess.run, { ...settings, gitMillis: Limits.hookGitMillis }),
  )
  // Built apart, so that the hook's Assessor has no verifier and its git has the shorter deadline.
  const tools = yield* Layer.build(Layer.fresh(forTools))
  const hook = yield* Layer.build(Layer.fresh(forHook))
  const { cwd } = Context.get(tools, Settings)
  yield* Protocol.serve((call) => {
    if (call.name === Runtime.HOOK_TOOL) return Effect.provideContext(callHook(call, speaker), hook)
    const tool = TOOLS.find(({ name }) => name === call.name)
    return tool && Effect.provideContext(callTool(tool, call.input, call.sessionFolder ?? cwd), tools)
  })
  return yield* Effect.never
})

export const main = (args: ReadonlyArray<string>): void => {
  Effect.runFork(Effect.scoped(serve(Install.of(args))))
}
