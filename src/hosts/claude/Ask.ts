/** Asks Claude Code itself what it would run here. No model is called. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import { type Check, fail, note, ok, unknown } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Text from "../../domain/Text.ts"
import type { HostChecks, Installed } from "../../services/install/HostRegistry.ts"
import { ProbeFailed, Prober } from "../../services/install/Prober.ts"
import * as Log from "../../services/system/Log.ts"
import * as LoadedHooks from "../LoadedHooks.ts"
import { PACKAGE_PLUGIN, SETUP_PLUGIN } from "../SharedWiring.ts"
import { hooks } from "./Wiring.ts"

const Row = Schema.Struct({
  event: Schema.String,
  source: Schema.String,
  pluginName: Schema.optionalKey(Schema.String),
  commandText: Schema.optionalKey(Schema.String),
  disabled: Schema.optionalKey(Schema.Boolean),
})
type Row = typeof Row.Type

const Answer = Schema.Struct({
  type: Schema.Literal("control_response"),
  response: Schema.Struct({ response: Schema.optionalKey(Schema.Struct({ hooks: Schema.Array(Row) })) }),
})

const HEADLESS = [
  ...["--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
  ...["--no-session-persistence", "--strict-mcp-config"],
]

/**
 * Lists the hooks that Claude Code loads. Starting it runs their SessionStart hooks, so a question about the user's
 * install leaves out the project's settings.
 */
const listHooks = Effect.fn("Claude.listHooks")(function* (cwd: string, scope: "project" | "user") {
  const prober = yield* Prober
  const args = scope === "user" ? [...HEADLESS, "--setting-sources", "user"] : HEADLESS
  const { send, expect } = yield* prober.open({ program: "claude", args, cwd, env: {} })
  yield* send({ type: "control_request", request_id: "1", request: { subtype: "get_hooks_listing" } })
  const { response } = yield* expect(Answer)
  if (response.response !== undefined) return response.response.hooks
  return yield* new ProbeFailed({ program: "claude", isMissing: false, detail: "this version cannot list its hooks" })
}, Effect.scoped)

const isOurs = ({ commandText = "" }: Row): boolean =>
  Bootstrap.isIn([commandText]) || commandText.endsWith(`/${Runtime.HOOK_TOOL}`)

const aboutRows = (rows: ReadonlyArray<Row>, remedy: string): Check =>
  LoadedHooks.check({
    host: "Claude Code",
    expected: hooks("", "process").map(({ event }) => event),
    listed: rows.map(({ event, disabled }) => ({ event, isEnabled: !disabled })),
    ifMissing: remedy,
    ifDisabled: "Remove disableAllHooks from its settings, or see /hooks for the policy that does it.",
  })

const aboutHooks = Effect.fn("Claude.aboutHooks")(function* ({ site, cwd, pluginFolder }: Installed) {
  const rows = (yield* listHooks(cwd, site.scope)).filter(isOurs)
  return pluginFolder === undefined
    ? aboutRows(
        rows.filter(({ source }) => source === `${site.scope}Settings`),
        "Run claude doctor: it skips a settings file that it finds invalid.",
      )
    : aboutRows(
        rows.filter(({ pluginName }) => pluginName === SETUP_PLUGIN),
        `Run claude plugin enable ${SETUP_PLUGIN}.`,
      )
})

/** A project's server needs approval. Without it the tools are missing, and a resident hook checks nothing. */
const aboutServer = Effect.fn("Claude.aboutServer")(function* ({ cwd, hook }: Installed) {
  const prober = yield* Prober
  const { stdout } = yield* prober.run({ program: "claude", args: ["mcp", "get", Runtime.SERVER_NAME], cwd, env: {} })
  const status = /Status: \W*([\w ]+\w)/.exec(stdout)?.[1]
  if (status === "Connected") return ok("trust", "Claude Code connects to the server.")
  const remedy = `Start claude here and approve ${Runtime.SERVER_NAME}. If it does not ask, run claude mcp reset-project-choices.`
  if (status === undefined) return unknown("trust", "Claude Code did not say whether the server is approved.", remedy)
  const detail = `Claude Code lists the server as ${Text.quote(status)}`
  return hook === "process"
    ? note("trust", `${detail}, so the model has no wjson tools. The hooks do not need it.`, remedy)
    : fail(
        "trust",
        `${detail}, so ${hook === "resident" ? "no edit is checked" : "the model has no wjson tools"}.`,
        remedy,
      )
})

export const ask = (installed: Installed): HostChecks =>
  Effect.all([
    ...(installed.hook === undefined ? [] : [aboutHooks(installed)]),
    ...(installed.site.scope === "project" ? [aboutServer(installed)] : []),
  ]).pipe(Effect.catchTag("ProbeFailed", LoadedHooks.unanswered("Claude Code")))

export const askAboutPackage = (cwd: string): HostChecks =>
  listHooks(cwd, "user").pipe(
    Effect.map((rows) => rows.filter(({ pluginName }) => pluginName === PACKAGE_PLUGIN)),
    Effect.map((rows) => (rows.length === 0 ? [] : [aboutRows(rows, `Run claude plugin update ${PACKAGE_PLUGIN}.`)])),
    Effect.catchTag("ProbeFailed", Log.noting("asking Claude Code about the plugin", [])),
  )
