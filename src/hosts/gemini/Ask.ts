/** What Gemini CLI would run here. It can be asked about trust and the server; for hooks there are only its settings. */
import * as Path from "node:path"
import { stripVTControlCharacters } from "node:util"
import * as Effect from "effect/Effect"
import * as Values from "../../domain/config/Values.ts"
import { type Check, fail, ok, unknown } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Text from "../../domain/Text.ts"
import type { HostChecks, Installed } from "../../services/install/HostRegistry.ts"
import { type ProbeFailed, Prober } from "../../services/install/Prober.ts"
import * as SiteState from "../../services/install/SiteState.ts"
import * as Log from "../../services/system/Log.ts"
import * as LoadedHooks from "../LoadedHooks.ts"
import { FOLDER, HOOK_NAME, settingsIn, userFolder } from "./Wiring.ts"

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
}

/** Every settings file that Gemini reads here. A later one overrides an earlier one. */
const settingsFiles = ({ site, cwd }: Installed): ReadonlyArray<string> => {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH, GEMINI_CLI_SYSTEM_DEFAULTS_PATH } = site.env
  const system = GEMINI_CLI_SYSTEM_SETTINGS_PATH || settingsIn(SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli")
  const defaults = GEMINI_CLI_SYSTEM_DEFAULTS_PATH || Path.join(Path.dirname(system), "system-defaults.json")
  return [defaults, settingsIn(userFolder(site)), settingsIn(Path.join(cwd, FOLDER)), system]
}

/**
 * Finds a setting that switches our hooks off. The last file that sets `enabled` decides that, while the `disabled`
 * lists of all the files add up.
 */
export const checkSettings = Effect.fn("Gemini.checkSettings")(function* (installed: Installed) {
  if (installed.hook === undefined) return []
  const configs = yield* Effect.forEach(settingsFiles(installed), (file) =>
    Effect.map(SiteState.readData(file), (data) => ({ file, hooks: Values.tableAt(data, ["hooksConfig"]) })),
  )
  const switcher = configs.findLast(({ hooks }) => hooks.enabled !== undefined)
  const disabler = configs.find(({ hooks }) => Values.listAt(hooks, ["disabled"]).includes(HOOK_NAME))
  if (switcher?.hooks.enabled === false)
    return [
      fail(
        "hook",
        `${Text.fileName(switcher.file)} switches off every hook.`,
        "Remove hooksConfig.enabled there, or ask whoever manages that file.",
      ),
    ]
  if (disabler === undefined) return []
  const remedy = `Take ${HOOK_NAME} out of hooksConfig.disabled there, or ask whoever manages that file.`
  return [fail("hook", `${Text.fileName(disabler.file)} switches off the wjson hooks.`, remedy)]
})

const HOOKS_UNKNOWN = unknown(
  "trust",
  "Gemini CLI cannot be asked which hooks it loads, so only its settings were read.",
  "Look in its /hooks panel.",
)

const aboutServer = (said: string, { site }: Installed): Check => {
  const remedy = "Start gemini here and trust the folder."
  if (said.includes("folder is untrusted"))
    return site.scope === "project"
      ? fail("trust", "Gemini CLI loads none of this project's config: the folder is not trusted.", remedy)
      : unknown("trust", "this folder is not trusted, so Gemini CLI starts no server here.", remedy)
  const line = said.split("\n").find((each) => new RegExp(`^\\S+ ${Runtime.SERVER_NAME}[: ]`).test(each))
  const status = line?.split(" - ").at(-1)?.trim()
  if (status === "Connected") return ok("trust", "Gemini CLI trusts this folder, and connects to the server.")
  return status === undefined
    ? unknown("trust", `Gemini CLI did not list the server: ${Text.quote(said.trim())}`, "Run gemini mcp list.")
    : fail("trust", `Gemini CLI lists the server as ${Text.quote(status)}.`, "Look in its /mcp panel.")
}

/** Runs a subcommand of Gemini CLI, and returns both of its outputs. Most of what it says goes to standard error. */
const gemini = (args: ReadonlyArray<string>, cwd: string): Effect.Effect<string, ProbeFailed, Prober> =>
  Prober.use(({ run }) => run({ program: "gemini", args, cwd, env: {} })).pipe(
    Effect.map(({ stdout, stderr }) => stripVTControlCharacters(stdout + stderr)),
  )

export const ask = (installed: Installed): HostChecks =>
  gemini(["mcp", "list"], installed.cwd).pipe(
    Effect.map((said) => [aboutServer(said, installed), ...(installed.hook === undefined ? [] : [HOOKS_UNKNOWN])]),
    Effect.catchTag("ProbeFailed", LoadedHooks.unanswered("Gemini CLI")),
  )

/** Gemini heads each extension with a tick if it is enabled here, and a cross if it is not. */
export const askAboutPackage = (cwd: string): HostChecks =>
  gemini(["extensions", "list"], cwd).pipe(
    Effect.map((said) => {
      const mark = new RegExp(`^(\\S) ${Runtime.PLUGIN_NAME} \\(`, "m").exec(said)?.[1]
      if (mark === undefined) return []
      if (mark === "✓") return [ok("trust", "Gemini CLI has the wjson extension enabled."), HOOKS_UNKNOWN]
      const remedy = `Run gemini extensions enable ${Runtime.PLUGIN_NAME}.`
      return [fail("trust", "Gemini CLI has the wjson extension switched off.", remedy)]
    }),
    Effect.catchTag("ProbeFailed", Log.noting("asking Gemini CLI about the extension", [])),
  )
