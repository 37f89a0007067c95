/** The server bundle. Its main thread speaks the protocol and answers resident hooks, and a second one answers tools. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import * as Clients from "../../hosts/Clients.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import * as GitVerifier from "../../services/evidence/GitVerifier.ts"
import * as LocalMiner from "../../services/history/LocalMiner.ts"
import * as Judging from "../../services/Judging.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import * as Respond from "../hook/Respond.ts"
import * as StartedBy from "../hook/StartedBy.ts"
import * as Mcp from "./Mcp.ts"
import * as Thread from "./Thread.ts"
import type { Tool } from "./Tool.ts"
import { TOOLS } from "./ToolList.ts"

const failure = (text: string): Effect.Effect<Mcp.CallOutcome> => Effect.succeed({ text, isError: true })

const toolNamed = (name: string): Tool | undefined => TOOLS.find((tool) => tool.name === name)

const callTool = Effect.fnUntraced(
  function* ({ name, input, sessionFolder }: Mcp.Call) {
    const { cwd } = yield* Settings
    const tool = yield* Effect.orDie(Effect.fromNullishOr(toolNamed(name)))
    return yield* tool.call(input, sessionFolder ?? cwd)
  },
  Effect.catchTag(["BadToolInput", "Unanswered"], ({ message }) => failure(message)),
  Effect.catchDefect((defect) => failure(`wjson hit an internal error: ${Text.quote(String(defect))}.`)),
)

/** A host's resident hook calls this tool. It is in no list, so the model never sees it. */
const callHook = (
  { input, sessionFolder }: Mcp.Call,
  installName: string,
): Effect.Effect<Mcp.CallOutcome, never, Respond.HookServices> => {
  const event = Clients.residentEvent(input, sessionFolder)
  const caller = Clients.installIn(input) ?? installName
  return Effect.map(Respond.respond(Protocols.forEvent(event), event, caller), ({ json }) => ({ text: json }))
}

const serve = Effect.fnUntraced(function* (args: ReadonlyArray<string>) {
  const { installName, settings } = StartedBy.fromArguments(args)
  const system = Judging.system(Subprocess.run, { ...settings, gitMillis: Limits.hookGitMillis })
  const services = yield* Layer.build(Layer.provideMerge(Respond.layerNoDeps, system))
  const callInThread = Thread.caller(args)
  yield* Mcp.serve((call) => {
    if (call.name === Runtime.HOOK_TOOL) return Effect.provideContext(callHook(call, installName), services)
    return toolNamed(call.name) && callInThread(call)
  })
  return yield* Effect.never
})

/** Unlike the hook's, the tools' services mine what the cache lacks, may verify evidence, and give git more time. */
const serveTools = Effect.fnUntraced(function* ({ settings }: StartedBy.Install) {
  const services = yield* Layer.build(
    LocalMiner.layerNoDeps.pipe(
      Layer.provideMerge(Judging.layerNoDeps),
      Layer.provide(GitVerifier.layerNoDeps),
      Layer.provideMerge(Judging.system(Subprocess.run, settings)),
    ),
  )
  Thread.answerCalls((call) => Effect.provideContext(callTool(call), services))
  return yield* Effect.never
})

export const main = (args: ReadonlyArray<string>): void => {
  Effect.runFork(Effect.scoped(serve(args)))
}

/** Where the second thread starts. */
export const answerTools = (args: ReadonlyArray<string>): void => {
  Effect.runFork(Effect.scoped(serveTools(StartedBy.fromArguments(args))))
}
