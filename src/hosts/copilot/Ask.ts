/** Asks Copilot CLI itself what it would run here. No model is called. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Check, fail, ok } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HostChecks, Installed } from "../../services/install/HostRegistry.ts"
import { ProbeFailed, Prober } from "../../services/install/Prober.ts"
import * as Log from "../../services/system/Log.ts"
import * as LoadedHooks from "../LoadedHooks.ts"
import { PACKAGE_PLUGIN, SETUP_PLUGIN } from "../SharedWiring.ts"
import { HOOKS_FILE } from "./Wiring.ts"

/** Copilot's own names for our events. It lists hooks under these, and without their commands. */
const EVENTS = ["userPromptSubmitted", "preToolUse", "agentStop", "preCompact"]

const Row = Schema.Struct({
  hookType: Schema.String,
  origin: Schema.String,
  source: Schema.String,
  enabled: Schema.Boolean,
})
type Row = typeof Row.Type

const Hooks = Schema.Struct({ result: Schema.Struct({ hooks: Schema.Array(Row) }) })
const Servers = Schema.Struct({
  mcpServers: Schema.Record(Schema.String, Schema.Struct({ enabled: Schema.optionalKey(Schema.Boolean) })),
})

const listHooks = Effect.fn("Copilot.listHooks")(function* (cwd: string) {
  const prober = yield* Prober
  const { framed } = yield* prober.open({ program: "copilot", args: ["--headless", "--stdio"], cwd, env: {} })
  const request = { jsonrpc: "2.0", id: 1, method: "hooks.discover", params: { projectPaths: [cwd] } }
  return (yield* framed(request, Hooks)).result.hooks
}, Effect.scoped)

const listServers = Effect.fn("Copilot.listServers")(function* (cwd: string) {
  const prober = yield* Prober
  const { stdout, stderr } = yield* prober.run({ program: "copilot", args: ["mcp", "list", "--json"], cwd, env: {} })
  const { mcpServers } = yield* Effect.mapError(
    Schema.decodeUnknownEffect(Schema.fromJsonString(Servers))(stdout),
    () => new ProbeFailed({ program: "copilot", isMissing: false, detail: stderr || stdout || "no answer" }),
  )
  return mcpServers
})

const TRUST = "Start copilot here and trust the folder for future sessions."

const aboutRows = (rows: ReadonlyArray<Row>, ifMissing: string): Check =>
  LoadedHooks.check({
    host: "Copilot CLI",
    expected: EVENTS,
    listed: rows.map(({ hookType, enabled }) => ({ event: hookType, isEnabled: enabled })),
    ifMissing,
    ifDisabled: "Remove disableAllHooks and disabledHooks from its settings, and from Claude Code's in this project.",
  })

const aboutHooks = Effect.fn("Copilot.aboutHooks")(function* ({ site, cwd, pluginFolder }: Installed) {
  const rows = yield* listHooks(cwd)
  const inOurFile = (wanted: string): ReadonlyArray<Row> =>
    rows.filter(({ origin, source }) => origin === wanted && source.replaceAll("\\", "/").endsWith(HOOKS_FILE))
  if (site.scope === "project") return aboutRows(inOurFile("repository"), TRUST)
  if (pluginFolder === undefined) return aboutRows(inOurFile("user"), "Run wjson setup.")
  return aboutRows(
    rows.filter(({ source }) => source === SETUP_PLUGIN),
    `Run copilot plugin enable ${SETUP_PLUGIN}.`,
  )
})

const aboutServer = Effect.fn("Copilot.aboutServer")(function* ({ site, cwd }: Installed) {
  const server = (yield* listServers(cwd))[Runtime.SERVER_NAME]
  if (server === undefined)
    return fail("trust", "Copilot CLI does not load the server.", site.scope === "project" ? TRUST : "Run wjson setup.")
  return server.enabled === false
    ? fail("trust", "Copilot CLI has switched off the server.", `Run copilot mcp enable ${Runtime.SERVER_NAME}.`)
    : ok("trust", "Copilot CLI loads the server.")
})

export const ask = (installed: Installed): HostChecks =>
  Effect.all([...(installed.hook === undefined ? [] : [aboutHooks(installed)]), aboutServer(installed)]).pipe(
    Effect.catchTag("ProbeFailed", LoadedHooks.unanswered("Copilot CLI")),
  )

export const askAboutPackage = (cwd: string): HostChecks =>
  listHooks(cwd).pipe(
    Effect.map((rows) => rows.filter(({ source }) => source === PACKAGE_PLUGIN)),
    Effect.map((rows) => (rows.length === 0 ? [] : [aboutRows(rows, `Run copilot plugin update ${PACKAGE_PLUGIN}.`)])),
    Effect.catchTag("ProbeFailed", Log.noting("asking Copilot CLI about the plugin", [])),
  )
