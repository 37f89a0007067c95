/** What goes in Claude Code's settings, in a project or for a user, and in the plugin that setup makes. */
import * as Path from "node:path"
import type { Table } from "../../domain/config/Values.ts"
import type { ConfigFile, Hook } from "../../domain/install/ConfigFile.ts"
import type { Plugin } from "../../domain/install/Plugin.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HookMode, Site } from "../../domain/install/Site.ts"
import { RESETS } from "../Wire.ts"
import * as Shared from "../Wiring.ts"
import { RESIDENT_FIELDS } from "./Client.ts"
import { EDIT_TOOLS } from "./Protocol.ts"

export const FOLDER = ".claude"
export const EDIT_EVENT = "PreToolUse"

export const userFolder = ({ env, home }: Site): string =>
  Path.resolve(env.CLAUDE_CONFIG_DIR || Path.join(home, FOLDER))

const settingsFile = (site: Site): string =>
  Path.join(site.scope === "user" ? userFolder(site) : Path.join(site.root, FOLDER), "settings.json")

const residentHandler = (server: string): Table => ({
  type: "mcp_tool",
  server,
  tool: Runtime.HOOK_TOOL,
  timeout: Shared.HOOK_SECONDS,
  input: Object.fromEntries(RESIDENT_FIELDS.map((field) => [field, `\${${field}}`])),
})

/** Only the edit can be resident. The prompt may come before the server is up, and a dead one must not hide a turn. */
export const hooks = (
  command: string,
  mode: HookMode | undefined,
  server = Runtime.SERVER_NAME,
): ReadonlyArray<Hook> => {
  if (mode === undefined) return []
  const handler = { type: "command", command, timeout: Shared.HOOK_SECONDS }
  return [
    { event: "SessionStart", matcher: Object.keys(RESETS).join("|"), handler },
    { event: "UserPromptSubmit", handler },
    {
      event: EDIT_EVENT,
      matcher: EDIT_TOOLS.join("|"),
      handler: mode === "resident" ? residentHandler(server) : handler,
    },
    { event: "SubagentStart", handler },
    { event: "SubagentStop", handler },
    { event: "Stop", handler },
  ]
}

/**
 * A hook starts wherever the model last changed folder, which may be another repository. A project's command looks for
 * its runtime from the current folder, so it first goes back to where the session began.
 */
const commandAt = (site: Site): string =>
  Shared.command(site, "claude", site.scope === "project" ? "CLAUDE_PROJECT_DIR" : undefined)

export const wiring = (site: Site): ReadonlyArray<ConfigFile> => [
  { file: settingsFile(site), entries: ({ hook }) => ({ hooks: hooks(commandAt(site), hook) }) },
  site.scope === "user"
    ? {
        file: Path.resolve(site.env.CLAUDE_CONFIG_DIR || site.home, ".claude.json"),
        entries: () => ({ server: Shared.sharedServer(site) }),
      }
    : Shared.sharedServerFile(site),
]

export const plugin = (site: Site, folder: string): Plugin => ({
  files: [
    ...Shared.pluginManifests(folder),
    { file: Path.join(folder, ".mcp.json"), entries: () => ({ server: Shared.sharedServer(site) }) },
    {
      file: Path.join(folder, "hooks/hooks.json"),
      entries: ({ hook }) => ({
        hooks: hooks(commandAt(site), hook, `plugin:${Runtime.PLUGIN_NAME}:${Runtime.SERVER_NAME}`),
      }),
    },
  ],
  ...Shared.pluginCommands(folder),
  rewrites: [settingsFile(site)],
})
