/** Runs the very commands in the config. With WJSON_DENY_ALL set, only a live hook can answer with a deny. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as Values from "../../../domain/toml/Values.ts"
import { type ProbeFailed, Prober } from "../../../services/install/Prober.ts"
import { type Check, fail, note, ok } from "./Checks.ts"
import type { Site } from "./Local.ts"

const [SERVER, HOOK] = ["server", "hook"]
export const NAMES: ReadonlyArray<string> = [SERVER, HOOK]

const REINSTALL = "Run wjson install, and check that node 20.19 or later is on PATH."
const DENY_ALL = { WJSON_DENY_ALL: "1" }
const Denial = Schema.Struct({ hookSpecificOutput: Schema.Struct({ permissionDecision: Schema.Literal("deny") }) })

const sampleEdit = (cwd: string): object => ({
  hook_event_name: "PreToolUse",
  cwd,
  tool_name: "apply_patch",
  tool_input: { command: "*** Begin Patch\n*** Add File: wjson-doctor.txt\n+sample\n*** End Patch" },
})

const asFailure =
  (name: string) =>
  ({ message }: ProbeFailed): Effect.Effect<ReadonlyArray<Check>> =>
    Effect.succeed([fail(name, `${message}.`, REINSTALL)])

export const server = Effect.fn("doctor.server")(
  function* ({ checkout, config, hookConfig }: Site) {
    if (!Entries.hasOurServer(config))
      return [fail(SERVER, "it is not in the config.", "Run wjson install --with-hook.")]
    const entry = Values.get(config, Entries.SERVER_PATH)
    const isResident = Entries.hookModeIn(hookConfig) === "resident"
    if (Values.get(entry, ["enabled"]) === false) {
      return [
        (isResident ? fail : note)(
          SERVER,
          "your config sets enabled = false, so Codex does not start it.",
          "Remove that line to switch it on.",
        ),
      ]
    }
    const ownVariables = Object.entries(Values.get(entry, ["env"]) ?? {}).map(([name, value]) => [name, String(value)])
    const { request, send } = yield* (yield* Prober).open({
      program: String(Values.get(entry, ["command"])),
      args: Values.listAt(entry, ["args"]).map(String),
      cwd: checkout,
      env: { ...Object.fromEntries(ownVariables), ...DENY_ALL },
    })
    const hello = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "wjson doctor", version: Product.version },
    }
    const { serverInfo } = yield* request(
      "initialize",
      hello,
      Schema.Struct({ serverInfo: Schema.Struct({ version: Schema.String }) }),
    )
    yield* send({ jsonrpc: "2.0", method: "notifications/initialized" })
    const { tools } = yield* request("tools/list", {}, Schema.Struct({ tools: Schema.Array(Schema.Unknown) }))
    const handshake = ok(
      SERVER,
      `version ${Text.excerpt(serverInfo.version, 20)} answered an MCP handshake with ${Text.count(tools.length, "tool")}.`,
    )
    if (!isResident) return [handshake]
    const text = Schema.String.check(Schema.isIncluding('"permissionDecision":"deny"'))
    yield* request(
      "tools/call",
      { name: Runtime.HOOK_TOOL, arguments: sampleEdit(checkout) },
      Schema.Struct({ content: Schema.Tuple([Schema.Struct({ text })]) }),
    )
    return [handshake, ok(HOOK, "the server denied a sample edit when told to.")]
  },
  Effect.scoped,
  Effect.catchTag("ProbeFailed", asFailure(SERVER)),
)

export const hooks = Effect.fn("doctor.hooks")(
  function* ({ checkout, config, hookConfig }: Site) {
    const handlers = [hookConfig, config].map(Entries.handlersIn).find((found) => found.length > 0) ?? []
    if (handlers.length === 0)
      return [note(HOOK, "none is installed, so no edit is checked.", "Run wjson install --with-hook.")]
    for (const command of new Set(
      handlers.flatMap(({ handler }) => (handler.type === "command" ? String(handler.command) : [])),
    )) {
      const shell =
        process.platform === "win32"
          ? { program: "powershell", args: ["-NoProfile", "-Command", command] }
          : { program: "bash", args: ["-c", command] }
      const { send, expect } = yield* (yield* Prober).open({ ...shell, cwd: checkout, env: DENY_ALL })
      yield* send(sampleEdit(checkout))
      yield* expect(Denial)
    }
    return [ok(HOOK, "the command in the config denied a sample edit when told to.")]
  },
  Effect.scoped,
  Effect.catchTag("ProbeFailed", asFailure(HOOK)),
)
