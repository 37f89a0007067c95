/** What the process was started with. Services get the environment from here, so a test can give them another. */

import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { once } from "../../domain/Lazy.ts"
import * as Limits from "../../domain/Limits.ts"

/** In the data folder. `wjson setup` keeps its receipt there. */
export const SETUP_FILE = "setup.json"

export class Settings extends Context.Service<
  Settings,
  {
    readonly cwd: string
    /** The folder that holds the running bundle and its siblings. */
    readonly runtimeFolder: string
    /** The digest that the commands in that folder must have, if the config that started this process pins them. */
    readonly commandsPin: string | undefined
    /** Handed on to child processes. */
    readonly env: Readonly<Record<string, string | undefined>>
    /** `WORKSPACE_JSON_PATH`: the one artifact to use. */
    readonly artifactPath: string | undefined
    /** `WORKSPACE_JSON_ROOT`: where the search for an artifact starts. */
    readonly searchFrom: string | undefined
    /** `WJSON_VERIFY=1`: run the commands that are recorded as evidence. */
    readonly verify: boolean
    /** `WJSON_DENY_ALL=1`: deny every edit, to prove that a hook is live. */
    readonly denyAll: boolean
    /** `WJSON_OFF=1`: no hook says anything. */
    readonly isOff: boolean
    readonly logsDebug: boolean
    readonly gitMillis: number
    /** A person typed this command, so git may run their checkout's filters, as their own `git status` would. */
    readonly runsFilters: boolean
    readonly home: () => string
    readonly stateFolder: () => string
    readonly cacheFolder: () => string
    readonly dataFolder: () => string
    /** Whether `wjson setup` has asked for every repository of this user to be guarded. */
    readonly isSetUp: () => boolean
  }
>()("workspacejson-codex/services/Settings") {
  static readonly layer = (overrides: Partial<Settings["Service"]> = {}): Layer.Layer<Settings> =>
    Layer.sync(Settings, () => {
      const env = overrides.env ?? process.env
      const home = (): string => env.HOME || process.getBuiltinModule("node:os").homedir()
      const ourFolderIn = (chosen: string | undefined, usual: string): string =>
        Path.join(chosen && Path.isAbsolute(chosen) ? chosen : Path.join(home(), usual), "wjson")
      const dataFolder = once(() => ourFolderIn(env.XDG_DATA_HOME, ".local/share"))
      return {
        cwd: process.cwd(),
        runtimeFolder: import.meta.dirname,
        commandsPin: undefined,
        env,
        artifactPath: env.WORKSPACE_JSON_PATH || undefined,
        searchFrom: env.WORKSPACE_JSON_ROOT || undefined,
        verify: env.WJSON_VERIFY === "1",
        denyAll: env.WJSON_DENY_ALL === "1",
        isOff: env.WJSON_OFF === "1",
        logsDebug: env.WJSON_LOG === "debug",
        gitMillis: Limits.gitMillis,
        runsFilters: false,
        home,
        stateFolder: once(() => ourFolderIn(env.XDG_STATE_HOME, ".local/state")),
        dataFolder,
        cacheFolder: once(() => ourFolderIn(env.XDG_CACHE_HOME, ".cache")),
        isSetUp: () => Fs.existsSync(Path.join(dataFolder(), SETUP_FILE)),
        ...overrides,
      }
    })
}
