/** What goes in Claude Code's settings, in a project or for a user, and in the plugin that setup makes. */
import * as Path from "node:path"
import type { Table } from "../../domain/config/Values.ts"
import { type ConfigFile, type Hook, holding } from "../../domain/install/ConfigFile.ts"
import { HOOKS_FILE, MARKETPLACE, type Plugin, SERVER_FILE } from "../../domain/install/Plugin.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HookMode, Site } from "../../domain/install/Site.ts"
import * as Shared from "../SharedWiring.ts"
import { RESETS } from "../WireFormat.ts"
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

/**
 * Only the edit hook can be resident. A prompt may come before the server has started, and the end of a turn must be
 * checked even if the server has died.
 */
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
 * The hook command for a site.
 *
 * Claude Code starts a hook in whatever folder the model last changed to, which may be another repository. So a
 * project's command first goes back to where the session began, and looks for its runtime from there. It must also
 * never fail, because Copilot runs it too and would deny the edit. No host that runs the user's command blocks on a
 * failure.
 */
const commandAt = (site: Site): string =>
  site.scope === "project"
    ? Shared.neverFailingAndLast(Shared.command(site, "claude", "CLAUDE_PROJECT_DIR"))
    : Shared.command(site, "claude")

export const wiring = (site: Site): ReadonlyArray<ConfigFile> => [
  { file: settingsFile(site), entries: ({ hook }) => ({ hooks: hooks(commandAt(site), hook) }) },
  site.scope === "user"
    ? {
        file: Path.resolve(site.env.CLAUDE_CONFIG_DIR || site.home, ".claude.json"),
        entries: () => ({ server: Shared.sharedServer(site) }),
      }
    : Shared.sharedServerFile(site),
]

/** The folder is both a marketplace and its one plugin. */
const pluginFiles = (site: Site, folder: string): ReadonlyArray<ConfigFile> => [
  holding(Path.join(folder, ".claude-plugin/marketplace.json"), {
    name: MARKETPLACE,
    owner: { name: "wjson" },
    plugins: [{ name: Runtime.PLUGIN_NAME, source: "./" }],
  }),
  holding(Path.join(folder, ".claude-plugin/plugin.json"), {
    name: Runtime.PLUGIN_NAME,
    version: "1.0.0",
    description: "Added by wjson setup. Run wjson setup --remove to take it out.",
  }),
  { file: Path.join(folder, SERVER_FILE), entries: () => ({ server: Shared.sharedServer(site) }) },
  {
    file: Path.join(folder, HOOKS_FILE),
    entries: ({ hook }) => ({
      hooks: hooks(commandAt(site), hook, `plugin:${Runtime.PLUGIN_NAME}:${Runtime.SERVER_NAME}`),
    }),
  },
]

export const plugin = (site: Site, folder: string): Plugin => ({
  installation: {
    files: pluginFiles(site, folder),
    add: [
      ["plugin", "marketplace", "add", folder],
      ["plugin", "install", Shared.SETUP_PLUGIN],
    ],
    // Claude Code also records the folder in plugins/known_marketplaces.json, which stays on this machine and is enough.
    folderSetting: { file: settingsFile(site), path: ["extraKnownMarketplaces", MARKETPLACE] },
  },
  remove: Shared.PLUGIN_REMOVAL,
  rewrites: [settingsFile(site)],
})
