/** What we put in `.codex/config.toml`, and how to know it again by content alone. */
import * as Predicate from "effect/Predicate"
import * as Values from "../toml/Values.ts"
import * as Bootstrap from "./Bootstrap.ts"
import * as Runtime from "./Runtime.ts"

export const SERVER_PATH: Values.TomlPath = ["mcp_servers", Runtime.SERVER_NAME]
export const ROOTS_PATH: Values.TomlPath = ["sandbox_workspace_write", "writable_roots"]
export const DOC_BYTES_PATH: Values.TomlPath = ["project_doc_max_bytes"]
export const DOC_BYTES = 65_536

/** Always refreshed; undefined means removed. Every other key of the server is the user's. */
export const SERVER: Values.Table = {
  command: "node",
  args: Bootstrap.SERVER_ARGUMENTS,
  startup_timeout_sec: 30,
  tool_timeout_sec: 60,
  cwd: undefined,
}

/** Codex hides these from MCP servers, and a resident check must see what the hook processes see. */
export const RESIDENT_VARIABLES: ReadonlyArray<string> = [
  "XDG_STATE_HOME",
  "WJSON_DENY_ALL",
  "WORKSPACE_JSON_PATH",
  "WORKSPACE_JSON_ROOT",
]

export type HookMode = "process" | "resident"
export const EVENTS = ["UserPromptSubmit", "PreToolUse", "Stop"] as const
export type HookEvent = (typeof EVENTS)[number]

export const PATCH_MATCHER = "^apply_patch$"

const PROCESS_HANDLER: Values.Table = { type: "command", command: Bootstrap.HOOK_COMMAND, timeout: 10 }
const placeholder = (field: string): string => `\${${field}}`
const RESIDENT_HANDLER: Values.Table = {
  type: "mcp_tool",
  server: Runtime.SERVER_NAME,
  tool: Runtime.HOOK_TOOL,
  timeout: 10,
  input: Object.fromEntries(
    ["tool_input", "cwd", "session_id", "tool_use_id"].map((field) => [field, placeholder(field)]),
  ),
}

export const HANDLER_KEYS: ReadonlyArray<string> = [
  ...new Set(Object.keys({ ...PROCESS_HANDLER, ...RESIDENT_HANDLER })),
]

/** The end of the turn is always a process of its own, so a dead server cannot hide an incomplete change. */
export const handlerFor = (event: HookEvent, mode: HookMode): Values.Table =>
  event === "PreToolUse" && mode === "resident" ? RESIDENT_HANDLER : PROCESS_HANDLER

export const LEGACY_FOLDER = ".codex/workspacejson-codex-mcp"
export const LEGACY_OWNER_FILE = ".workspacejson-codex-mcp-owned"
export const LEGACY_COMMENTS = /^[ \t]*# workspacejson-codex-mcp (managed MCP block|PreToolUse hook).*$/gm

export interface FoundHandler {
  readonly event: string
  readonly group: number
  readonly index: number
  readonly path: Values.TomlPath
  readonly handler: Values.Table
  readonly owner: "ours" | "legacy"
}

const ownerOf = ({ command, server, tool }: Values.Table): FoundHandler["owner"] | undefined => {
  if (server === Runtime.SERVER_NAME && tool === Runtime.HOOK_TOOL) return "ours"
  if (!Predicate.isString(command)) return undefined
  if (command.includes(Bootstrap.pathOf(Runtime.HOOK))) return "ours"
  return /workspacejson-codex-mcp[\\/].*pre-edit-check/.test(command) ? "legacy" : undefined
}

/** Our hook handlers and the original tool's, in the order of the file. */
export const handlersIn = (config: Values.Table): ReadonlyArray<FoundHandler> =>
  EVENTS.flatMap((event) =>
    Values.listAt(config, ["hooks", event]).flatMap((entry, group) =>
      Values.listAt(entry, ["hooks"]).flatMap((handler, index) => {
        const owner = Values.isTable(handler) ? ownerOf(handler) : undefined
        const path = ["hooks", event, group, "hooks", index]
        return Values.isTable(handler) && owner ? [{ event, group, index, path, handler, owner }] : []
      }),
    ),
  )

export const hookModeIn = (config: Values.Table): HookMode | undefined => {
  const handlers = handlersIn(config)
  if (handlers.length === 0) return undefined
  return handlers.some(({ handler }) => handler.type === "mcp_tool") ? "resident" : "process"
}

const serverArguments = (config: Values.Table): string => Values.listAt(config, [...SERVER_PATH, "args"]).join(" ")

export const hasOurServer = (config: Values.Table): boolean =>
  serverArguments(config).includes(Bootstrap.pathOf(Runtime.SERVER))
export const hasLegacyServer = (config: Values.Table): boolean =>
  serverArguments(config).includes("@workspacejson/codex-mcp")

export const RULES_FILE = ".codex/rules/wjson-worktrees.rules"
export const RULES_MARK = "# Written by wjson install --with-worktrees; wjson uninstall removes it."

const allow = (subcommand: string, example: string): string => `
prefix_rule(
    pattern = ["git", "${subcommand}"],
    decision = "allow",
    justification = "Linked worktrees keep their index in the main .git folder, which the sandbox makes read-only. This grant has no directory boundary: it lets git ${subcommand} run outside the sandbox in any repository.",
    match = ["git ${subcommand} ${example}"],
    not_match = ["git push", "git -C elsewhere ${subcommand} ${example}"],
)
`

export const RULES_TEXT: string = `${RULES_MARK}\n${allow("add", "-A")}${allow("commit", "-m message")}`
