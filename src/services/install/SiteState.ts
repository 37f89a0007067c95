/** Reads every host's config at a site, and says what is installed there. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Editor from "../../domain/config/Editor.ts"
import type * as Values from "../../domain/config/Values.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import type { ConfigFile } from "../../domain/install/ConfigFile.ts"
import * as FoundConfig from "../../domain/install/FoundConfig.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import type * as Receipt from "../../domain/install/Receipt.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HookMode, Site, TeamRuntime } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as RuntimePins from "../system/RuntimePins.ts"
import { Settings } from "../system/Settings.ts"
import { HostRegistry, type InstallableHost } from "./HostRegistry.ts"
import * as Plugins from "./Plugins.ts"
import * as Receipts from "./Receipts.ts"
import { InstallRefused, orRefuse, type PlanError } from "./Step.ts"

/**
 * The size limit for a config that lacks our entries. One that has them may be twice as large, so that they can always
 * be removed.
 */
const MOST_CONFIG_BYTES = 1024 * 1024

export interface ConfigState extends FoundConfig.FoundConfig {
  /** Why it cannot be edited, if so. This is raised only if a plan needs to edit it. */
  readonly flaw: PlanError | undefined
}

/** One host at one site. */
export interface HostState {
  readonly id: string
  readonly host: InstallableHost
  readonly site: Site
  readonly configs: ReadonlyArray<ConfigState>
  readonly isInstalled: boolean
  readonly hook: HookMode | undefined
  /** The folder of the plugin that `setup` installed, if it took that route. `configs` are then the plugin's own. */
  readonly pluginFolder?: string | undefined
}

export interface SiteState {
  readonly site: Site
  readonly hosts: ReadonlyArray<HostState>
}

export type SiteServices = Disk | HostRegistry | Settings

const readConfig = Effect.fn("SiteState.readConfig")(function* (
  site: Site,
  receipt: Receipt.Receipt,
  config: ConfigFile,
): Effect.fn.Return<ConfigState, never, Disk | Settings> {
  const disk = yield* Disk
  const { file, predecessor } = config
  const reading = yield* Effect.result(orAbsent(disk.readText(file, 2 * MOST_CONFIG_BYTES)))
  const text = Result.getOrUndefined(reading)
  const parsed = Editor.parse(file, text ?? "")
  const mark = predecessor && (yield* disk.lstat(Path.join(predecessor.runtime.folder, predecessor.runtime.mark)))
  const found: FoundConfig.FoundConfig = {
    config,
    text,
    data: Result.getOrElse(parsed, () => ({})),
    receipt: yield* Receipts.forFile(site, receipt, config),
    hasPredecessorRuntime: mark !== undefined,
    digest: Receipts.digest,
  }
  const isTooLarge = Buffer.byteLength(text ?? "") > MOST_CONFIG_BYTES && !FoundConfig.isWired(found)
  const detail = Result.isFailure(parsed)
    ? parsed.failure
    : isTooLarge && `it is larger than the limit of ${Limits.inMebibytes(MOST_CONFIG_BYTES)}`
  return {
    ...found,
    flaw: Result.isFailure(reading) ? reading.failure : detail ? new InstallRefused({ file, detail }) : undefined,
  }
})

/** A config's data, or none if it is absent or broken. */
export const readData = (file: string): Effect.Effect<Values.Table, never, Disk> =>
  Disk.use((disk) => disk.readText(file)).pipe(
    Effect.flatMap((text) => orRefuse(file, Editor.parse(file, text))),
    Effect.catchTag(["DiskError", "InstallRefused"], Log.noting(file, {})),
  )

/** Whether our entries are in it, even if it no longer parses. */
export const mentionsUs = (state: ConfigState): boolean =>
  FoundConfig.isWired(state) ||
  FoundConfig.isPredecessors(state) ||
  (state.flaw !== undefined && Bootstrap.isIn([state.text]))

/** The configs that hold our entries, from the site's root. */
export const wiredFiles = ({ site, hosts }: SiteState): ReadonlyArray<string> => [
  ...new Set(
    hosts.flatMap(({ configs }) => configs.filter(mentionsUs)).map(({ config }) => Receipts.nameOf(site, config)),
  ),
]

const readConfigs = Effect.fnUntraced(function* (site: Site, files: ReadonlyArray<ConfigFile>) {
  const receipt = yield* Receipts.read(site)
  const configs = yield* Effect.forEach(files, (config) => readConfig(site, receipt, config))
  return { configs, hook: Handlers.modeOf(configs.flatMap(FoundConfig.handlersOf)) }
})

/** The same host with its own configs as they are now, in place of any plugin's. */
export const withOwnConfigs = (state: HostState): Effect.Effect<HostState, never, Disk | Settings> =>
  Effect.map(readConfigs(state.site, state.host.wiring(state.site)), (own) => ({ ...state, ...own }))

const read = Effect.fn("SiteState.read")(function* (
  where: Pick<Site, "scope" | "root" | "runtime">,
): Effect.fn.Return<SiteState, never, SiteServices> {
  const registry = yield* HostRegistry
  const { home, env } = yield* Settings
  const site: Site = { ...where, home: home(), env }
  const receipt = yield* Receipts.read(site)
  const everyFile = registry.all.flatMap(([, host]) => host.wiring(site).map(({ file }) => file))
  // A server in a file that two hosts read does not say which of them it was installed for.
  const isShared = ({ config }: ConfigState): boolean => everyFile.filter((file) => file === config.file).length > 1
  const hosts: Array<HostState> = []
  for (const [id, host] of registry.all) {
    const own = yield* readConfigs(site, host.wiring(site))
    const isInstalled = receipt.hosts.includes(id) || own.configs.some((each) => mentionsUs(each) && !isShared(each))
    const hasPlugin = site.scope === "user" && receipt.plugins?.[id] !== undefined
    const pluginFolder = hasPlugin ? yield* Plugins.folderOf(id) : undefined
    const live = pluginFolder === undefined ? own : yield* readConfigs(site, Plugins.configsIn(pluginFolder))
    hosts.push({ id, host, site, isInstalled, pluginFolder, ...live })
  }
  return { site, hosts }
})

/** What `setup` has installed for this user. */
export const readUser: Effect.Effect<SiteState, never, SiteServices> = Settings.use(({ home, dataFolder }) => {
  const folder = Path.join(dataFolder(), Runtime.PERSONAL_FOLDER)
  const key = Key.fromHost(home(), folder)
  // The dot keeps Node from taking a name that starts with a dash for an option.
  const fromHome = key === undefined ? folder : `./${key}`
  return read({ scope: "user", root: home(), runtime: { _tag: "Personal", folder, fromHome } })
})

/** What is installed in a checkout. Unless `runtime` says otherwise, the runtime stays where the configs look for it. */
export const readProject = Effect.fn("SiteState.readProject")(function* (
  root: string,
  runtime?: TeamRuntime,
): Effect.fn.Return<SiteState, never, SiteServices> {
  const asLinked = read({ scope: "project", root, runtime: { _tag: "Linked" } })
  if (runtime === "Linked") return yield* asLinked
  const state = yield* read({ scope: "project", root, runtime: { _tag: "Copied", pins: yield* RuntimePins.current } })
  const servers = state.hosts.flatMap(({ configs }) => configs.map(FoundConfig.serverOf))
  return runtime === undefined && servers.some(Bootstrap.isLinked) ? yield* asLinked : state
})
