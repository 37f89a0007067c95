/** What goes in Copilot CLI's config, in a project or for a user. */
import * as Path from "node:path"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import type { ConfigFile, Hook } from "../../domain/install/ConfigFile.ts"
import type { Plugin } from "../../domain/install/Plugin.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Shared from "../SharedWiring.ts"
import { EDIT_TOOLS } from "./Protocol.ts"

export const EDIT_EVENT = "PreToolUse"
export const HOOKS_FILE = "hooks/wjson.json"

export const userFolder = ({ env, home }: Site): string => Path.resolve(env.COPILOT_HOME || Path.join(home, ".copilot"))

export const projectHooksFile = ({ root }: Site): string => Path.join(root, ".github", HOOKS_FILE)

export const hooks = (command: string): ReadonlyArray<Hook> => {
  const handler = { type: "command", command, timeoutSec: Shared.HOOK_SECONDS }
  return [
    { event: "UserPromptSubmit", handler },
    { event: EDIT_EVENT, matcher: EDIT_TOOLS.join("|"), handler },
    { event: "Stop", handler },
    { event: "PreCompact", handler },
  ]
}

const hooksFile = (site: Site, file: string): ConfigFile => ({
  file,
  hookLayout: "flat",
  required: { version: 1 },
  entries: ({ hook }) => ({
    hooks: hook === undefined ? [] : hooks(Shared.neverFailing(Shared.command(site, "copilot"))),
  }),
})

export const wiring = (site: Site): ReadonlyArray<ConfigFile> =>
  site.scope === "project"
    ? [hooksFile(site, projectHooksFile(site)), Shared.sharedServerFile(site)]
    : [
        hooksFile(site, Path.join(userFolder(site), HOOKS_FILE)),
        { file: Path.join(userFolder(site), "mcp-config.json"), entries: () => ({ server: Bootstrap.server(site) }) },
      ]

/** The plugin that an earlier release's `setup` installed. */
export const plugin = (site: Site): Plugin => ({
  remove: Shared.PLUGIN_REMOVAL,
  rewrites: ["settings.json", "config.json"].map((name) => Path.join(userFolder(site), name)),
})
