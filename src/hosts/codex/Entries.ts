/** The hooks and the server as Codex's config spells them. */

import * as Values from "../../domain/config/Values.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import type { Hook } from "../../domain/install/ConfigFile.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HookMode, Site } from "../../domain/install/Site.ts"
import { HOOK_SECONDS } from "../SharedWiring.ts"
import * as Commands from "./Commands.ts"

export const EDIT_EVENT = "PreToolUse"
const EVENTS = ["UserPromptSubmit", EDIT_EVENT, "Stop", "SessionStart", "SubagentStart", "SubagentStop"]

export const SERVERS_KEY = "mcp_servers"
export const SERVER_PATH: Values.DataPath = [SERVERS_KEY, Runtime.SERVER_NAME]

const placeholder = (field: string): string => `\${${field}}`

const inputOf = (fields: ReadonlyArray<string>): Values.Table =>
  Object.fromEntries(fields.map((field) => [field, placeholder(field)]))

/** The fields of an edit event that the first release's resident handler passed on. */
const FIRST_FIELDS = ["tool_input", "cwd", "session_id", "tool_use_id"]

/**
 * Our hooks, given the handlers of ours that are in the config already. Only edits are ever checked in the server, so
 * that a dead server cannot hide an incomplete change. The first release's resident handler keeps its input, since the
 * user has approved those bytes.
 */
export const hooks = (
  site: Site,
  mode: HookMode | undefined,
  existing: ReadonlyArray<Values.Table> = [],
): ReadonlyArray<Hook> => {
  const command = Commands.hook(site, existing)
  const hasFirstInput = existing.some(({ input }) => Values.isSame(input, inputOf(FIRST_FIELDS)))
  // A project's server replaces the user's of the same name, and then gets the calls of both installs.
  const input = {
    ...inputOf(hasFirstInput ? FIRST_FIELDS : [...FIRST_FIELDS, "turn_id"]),
    ...(site.scope === "user" && { install: "user" }),
  }
  const asProcess = { type: "command", command, timeout: HOOK_SECONDS }
  const resident = {
    type: "mcp_tool",
    server: Runtime.SERVER_NAME,
    tool: Runtime.HOOK_TOOL,
    timeout: HOOK_SECONDS,
    input,
  }
  return (mode === undefined ? [] : EVENTS).map((event) =>
    event === EDIT_EVENT
      ? { event, matcher: "^apply_patch$", handler: mode === "resident" ? resident : asProcess }
      : { event, handler: asProcess },
  )
}

export const server = (site: Site): Values.Table => ({
  ...Bootstrap.server(site, Commands.starterAt(site)),
  startup_timeout_sec: 30,
  tool_timeout_sec: 60,
  cwd: undefined,
})

/** These tell git where the user's config is. Without them it misses settings such as `safe.directory` and `wjson.off`. */
const GIT_VARIABLES = ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"]

/** Codex hides all but a few variables from a server. A resident check must see what the hook processes see. */
export const variables = (mode: HookMode | undefined): ReadonlyArray<string> => [
  ...["XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "WJSON_OFF", "WJSON_LOG"],
  ...GIT_VARIABLES,
  ...(mode === "resident" ? ["WJSON_DENY_ALL", "WORKSPACE_JSON_PATH", "WORKSPACE_JSON_ROOT"] : []),
]
