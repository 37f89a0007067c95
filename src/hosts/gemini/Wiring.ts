/** What goes in Gemini CLI's settings, in a project or for a user. */
import * as Path from "node:path"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import type { ConfigFile, Hook } from "../../domain/install/ConfigFile.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Shared from "../SharedWiring.ts"
import { EDIT_TOOLS } from "./Protocol.ts"

export const FOLDER = ".gemini"
export const EDIT_EVENT = "BeforeTool"

/** The name of our hooks. Gemini shows it in place of the command, and `/hooks disable` takes it. */
export const HOOK_NAME = "wjson"

export const userFolder = ({ env, home }: Site): string => Path.resolve(env.GEMINI_CLI_HOME || home, FOLDER)

export const settingsIn = (folder: string): string => Path.join(folder, "settings.json")

export const hooks = (command: string): ReadonlyArray<Hook> => {
  const handler = { name: HOOK_NAME, type: "command", command, timeout: Shared.HOOK_SECONDS * 1000 }
  const matcher = `^(${EDIT_TOOLS.join("|")})$`
  return [
    { event: "BeforeAgent", handler },
    { event: EDIT_EVENT, matcher, handler },
    { event: "AfterTool", matcher, handler },
    { event: "AfterAgent", handler },
  ]
}

export const wiring = (site: Site): ReadonlyArray<ConfigFile> => [
  {
    file: settingsIn(site.scope === "user" ? userFolder(site) : Path.join(site.root, FOLDER)),
    entries: ({ hook }) => ({
      hooks: hook === undefined ? [] : hooks(Shared.neverFailing(Shared.command(site, "gemini"))),
      server: Bootstrap.server(site),
    }),
  },
]
