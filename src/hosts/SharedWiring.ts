/** What the hosts' configs have in common. */
import * as Path from "node:path"
import * as Schema from "effect/Schema"
import type { Table } from "../domain/config/Values.ts"
import * as Bootstrap from "../domain/install/Bootstrap.ts"
import type { ConfigFile } from "../domain/install/ConfigFile.ts"
import { MARKETPLACE, type Plugin } from "../domain/install/Plugin.ts"
import * as Runtime from "../domain/install/Runtime.ts"
import type { Site } from "../domain/install/Site.ts"

/** Hosts approve a hook by its bytes, and this is among them, so a new value makes every user approve again. */
export const HOOK_SECONDS = 10

/** How `doctor` recognises a deny, on the hosts that put it in `hookSpecificOutput`. */
export const NESTED_DENIAL = Schema.Struct({
  hookSpecificOutput: Schema.Struct({ permissionDecision: Schema.Literal("deny") }),
})

/** The hook command for one host's config. `via` names that config, so that only one answers when a host runs two. */
export const command = (site: Site, via: string, startsIn?: string): string =>
  Bootstrap.hookCommand(site, ["--deny-json", `--via=${via}`], { startsIn })

/**
 * Makes a command exit 0 even with no `node` on PATH, where Gemini would discard the prompt and Copilot would deny every
 * edit. The usual `|| true` would not parse in Windows PowerShell.
 */
export const neverFailing = (command: string): string => `${command}; exit 0`

/**
 * Like `neverFailing`, for a config that Cursor runs too. Cursor appends the event as a here-document, which only the
 * last command on the line can read. So in a POSIX shell our command must come last, and a trap sets the exit code.
 *
 * PowerShell cannot parse that trap, so the line hides it. PowerShell does not treat a backslash as an escape: it reads
 * the trap as a quoted argument of the harmless `set`, and runs the closing `exit 0`. A POSIX shell passes those last
 * words to Node, which ignores them.
 *
 * On Windows, Cursor pipes the event to the first command instead, so there it needs hooks of its own.
 */
export const neverFailingAndLast = (command: string): string =>
  String.raw`set wjson \"; trap 'exit 0' EXIT; set wjson \"; ${command} \; exit 0`

/** Claude Code and Copilot read the same entry. Without `alwaysLoad`, Claude Code shows only the tools' names. */
export const sharedServer = (site: Site): Table => ({ ...Bootstrap.server(site), alwaysLoad: true })

export const sharedServerFile = (site: Site): ConfigFile => ({
  file: Path.join(site.root, ".mcp.json"),
  entries: () => ({ server: sharedServer(site) }),
})

/** The package itself, when a person has installed it as a plugin. */
export const PACKAGE_PLUGIN = `${Runtime.PLUGIN_NAME}@wjson`

export const SETUP_PLUGIN = `${Runtime.PLUGIN_NAME}@${MARKETPLACE}`

/** The commands that remove the plugin that `setup` installed, which Claude Code and Copilot spell alike. */
export const PLUGIN_REMOVAL: Plugin["remove"] = [
  ["plugin", "uninstall", SETUP_PLUGIN],
  ["plugin", "marketplace", "remove", MARKETPLACE],
]
