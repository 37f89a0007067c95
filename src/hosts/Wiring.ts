/** What the hosts' configs have in common. */
import * as Path from "node:path"
import * as Schema from "effect/Schema"
import type { Table } from "../domain/config/Values.ts"
import * as Bootstrap from "../domain/install/Bootstrap.ts"
import { type ConfigFile, holding } from "../domain/install/ConfigFile.ts"
import { MARKETPLACE } from "../domain/install/Plugin.ts"
import * as Runtime from "../domain/install/Runtime.ts"
import type { Site } from "../domain/install/Site.ts"

export const HOOK_SECONDS = 10

/** How `doctor` knows a deny, on the hosts that nest it. */
export const NESTED_DENIAL = Schema.Struct({
  hookSpecificOutput: Schema.Struct({ permissionDecision: Schema.Literal("deny") }),
})

/**
 * The hook command for one host's config. `via` names that config, so that only one answers when a host runs two.
 * It always exits 0: with no `node` on PATH, Gemini would discard the prompt, and Copilot would deny every edit.
 * The usual `|| true` would not parse in Windows PowerShell.
 */
export const command = (site: Site, via: string, startsIn?: string): string =>
  `${Bootstrap.hookCommand(site, ["--deny-json", `--via=${via}`], startsIn)}; exit 0`

/** Claude Code and Copilot read the same entry. Without `alwaysLoad`, Claude Code shows only the tools' names. */
export const sharedServer = (site: Site): Table => ({ ...Bootstrap.server(site), alwaysLoad: true })

export const sharedServerFile = (site: Site): ConfigFile => ({
  file: Path.join(site.root, ".mcp.json"),
  entries: () => ({ server: sharedServer(site) }),
})

/** The package itself, when a person has installed it as a plugin. */
export const PACKAGE_PLUGIN = `${Runtime.PLUGIN_NAME}@wjson`

export const SETUP_PLUGIN = `${Runtime.PLUGIN_NAME}@${MARKETPLACE}`

/** The manifests of a folder that is both a marketplace and its one plugin, for Claude Code or Copilot. */
export const pluginManifests = (folder: string): ReadonlyArray<ConfigFile> => [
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
]

/** The commands that add and remove that plugin, which both hosts spell alike. */
export const pluginCommands = (
  folder: string,
): Readonly<Record<"add" | "remove", ReadonlyArray<ReadonlyArray<string>>>> => ({
  add: [
    ["plugin", "marketplace", "add", folder],
    ["plugin", "install", SETUP_PLUGIN],
  ],
  remove: [
    ["plugin", "uninstall", SETUP_PLUGIN],
    ["plugin", "marketplace", "remove", MARKETPLACE],
  ],
})
