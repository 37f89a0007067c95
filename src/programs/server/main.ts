/** The server bundle. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import * as Judging from "../../services/Judging.ts"
import * as GitVerifier from "../../services/rules/GitVerifier.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import * as Respond from "../hook/Respond.ts"
import { TOOLS } from "./Catalogue.ts"
import * as Protocol from "./Protocol.ts"
import type { ToolError, ToolServices } from "./Tool.ts"

const failure = (text: string): Effect.Effect<Protocol.Outcome> => Effect.succeed({ text, isError: true })

const callTool = (
  { name, input }: Protocol.Call,
  sessionFolder: string,
): Effect.Effect<Protocol.Outcome, never, ToolServices> =>
  Effect.suspend(
    (): Effect.Effect<Protocol.Outcome, ToolError, ToolServices> =>
      TOOLS.find((tool) => tool.name === name)?.call(input, sessionFolder) ??
      failure(`Unknown tool ${Text.quote(name)}.`),
  ).pipe(
    Effect.catch(({ message }) => failure(message)),
    Effect.catchDefect((defect) => failure(`wjson hit an internal error: ${Text.quote(String(defect))}.`)),
  )

/** Codex's `mcp_tool` hook calls this tool. It is in no list, so the model never sees it. */
const callHook = ({
  input,
  sessionFolder,
}: Protocol.Call): Effect.Effect<Protocol.Outcome, never, Respond.HookServices> =>
  Respond.respond(
    Protocols.DEFAULT,
    { ...input, hook_event_name: "PreToolUse", workspace_cwd: sessionFolder ?? null },
    "project",
  ).pipe(Effect.map(({ json }) => ({ text: json })))

const forTools = Judging.layerNoDeps.pipe(
  Layer.provide(GitVerifier.layerNoDeps),
  Layer.provideMerge(Judging.system(Subprocess.run)),
)
const forHook = Layer.provideMerge(
  Respond.layerNoDeps,
  Judging.system(Subprocess.run, { gitMillis: Limits.hookGitMillis }),
)

const program = Effect.gen(function* () {
  // Built apart, so that the hook's Assessor has no verifier and its git has the shorter deadline.
  const tools = yield* Layer.build(Layer.fresh(forTools))
  const hook = yield* Layer.build(Layer.fresh(forHook))
  yield* Protocol.serve((call) =>
    call.name === Runtime.HOOK_TOOL
      ? Effect.provideContext(callHook(call), hook)
      : Effect.provideContext(callTool(call, call.sessionFolder ?? Context.get(tools, Settings).cwd), tools),
  )
  return yield* Effect.never
})

export const main = (): void => {
  Effect.runFork(Effect.scoped(program))
}
