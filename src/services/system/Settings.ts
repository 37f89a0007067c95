/** What the process was started with. Only this file reads the environment. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import * as Limits from "../../domain/Limits.ts"

export class Settings extends Context.Service<
  Settings,
  {
    readonly cwd: string
    /** The folder that holds the running bundle and its siblings. */
    readonly runtimeFolder: string
    /** Handed on to child processes. */
    readonly env: Readonly<Record<string, string | undefined>>
    readonly artifactPath: string | undefined
    readonly searchFrom: string | undefined
    readonly verify: boolean
    readonly denyAll: boolean
    readonly gitMillis: number
    readonly stateFolder: () => string
    readonly codexHome: () => string
  }
>()("workspacejson-codex/services/Settings") {
  static readonly layer = (overrides: Partial<Settings["Service"]> = {}): Layer.Layer<Settings> =>
    Layer.sync(Settings, () => {
      const env = overrides.env ?? process.env
      const home = (): string => env.HOME || process.getBuiltinModule("node:os").homedir()
      const stateHome = (): string =>
        env.XDG_STATE_HOME && Path.isAbsolute(env.XDG_STATE_HOME)
          ? env.XDG_STATE_HOME
          : Path.join(home(), ".local", "state")
      return {
        cwd: process.cwd(),
        runtimeFolder: import.meta.dirname,
        env,
        artifactPath: env.WORKSPACE_JSON_PATH || undefined,
        searchFrom: env.WORKSPACE_JSON_ROOT || undefined,
        verify: env.WJSON_VERIFY === "1",
        denyAll: env.WJSON_DENY_ALL === "1",
        gitMillis: Limits.gitMillis,
        stateFolder: () => Path.join(stateHome(), "wjson"),
        codexHome: () => Path.resolve(env.CODEX_HOME || Path.join(home(), ".codex")),
        ...overrides,
      }
    })
}
