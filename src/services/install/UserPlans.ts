/**
 * Plans the parts of a user's setup. Each host has a plan of its own, so that one broken config stops no other host.
 * They share one receipt, which each plan reads afresh.
 */
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import type { Plugin, PluginInstallation } from "../../domain/install/Plugin.ts"
import type { Receipt } from "../../domain/install/Receipt.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Text from "../../domain/Text.ts"
import { Disk } from "../system/Disk.ts"
import type { Settings } from "../system/Settings.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as Plan from "./Plan.ts"
import * as Plugins from "./Plugins.ts"
import { ProbeFailed, Prober } from "./Prober.ts"
import * as Receipts from "./Receipts.ts"
import * as RuntimeSteps from "./RuntimeSteps.ts"
import * as SiteState from "./SiteState.ts"
import * as Step from "./Step.ts"
import * as Wishes from "./Wishes.ts"

export interface HostPlan extends Plan.Plan {
  /** The events whose hooks are new or different. */
  readonly changedHooks?: ReadonlyArray<string>
  /** Anything else that the user should be told. */
  readonly remarks?: ReadonlyArray<string>
}

type Planning<P> = Effect.fn.Return<P, Step.PlanError, Disk | Settings>

/** `setup` gives every host its quickest kind of hook. */
export const wishFor = ({ host }: SiteState.HostState): Wish => ({ hook: Wishes.bestMode(host) })

/** The steps that store the receipt with these changes, and that add to it the folders which `steps` will create. */
const recording = Effect.fn("UserPlans.recording")(function* (
  site: Site,
  steps: ReadonlyArray<Step.FileStep>,
  change: (receipt: Receipt) => Partial<Receipt>,
): Planning<ReadonlyArray<Step.FileStep>> {
  const disk = yield* Disk
  const before = yield* Receipts.read(site)
  const created = yield* Effect.filter(Plan.foldersAbove(steps), (folder) =>
    Effect.map(disk.lstat(folder), (entry) => entry === undefined),
  )
  const folders = [...new Set([...(before.folders ?? []), ...created])]
  return yield* Receipts.steps(site, { ...before, ...change(before), folders })
})

const withHost = ({ hosts }: Receipt, id: string): ReadonlyArray<string> => [...new Set([...hosts, id])]

/** Copies the runtime to a folder of the user's, so that it outlasts the package that is running now. */
export const copyRuntime = Effect.fn("UserPlans.copyRuntime")(function* (site: Site): Planning<Plan.Plan> {
  const steps = Step.differing(yield* RuntimeSteps.copy(site))
  return { site, steps: Step.differing([...(yield* recording(site, steps, () => ({}))), ...steps]) }
})

/** Removes the runtime, the receipt and the folders that `setup` made. It is for when no host is left. */
export const clear = Effect.fn("UserPlans.clear")(function* (site: Site): Planning<Plan.Plan> {
  const { folders = [] } = yield* Receipts.read(site)
  const steps = [...(yield* RuntimeSteps.remove(site)), ...(yield* Receipts.steps(site, undefined))]
  return { site, steps: Step.differing(steps), leftFolders: folders }
})

/** Puts our entries in the host's own user-level configs. */
export const throughConfig = Effect.fn("UserPlans.throughConfig")(function* (
  state: SiteState.HostState,
): Planning<HostPlan> {
  const { site, id } = state
  const own = yield* SiteState.withOwnConfigs(state)
  const { steps, files, changedHooks } = yield* ConfigSteps.install(own, wishFor(state))
  const receipt = yield* recording(site, steps, (before) => ({
    hosts: withHost(before, id),
    files: { ...before.files, ...files },
  }))
  return { site, steps: Step.differing([...receipt, ...steps]), changedHooks }
})

/** Writes the plugin and has the host add it. One that is outdated, or that the host has lost, is removed first. */
export const throughPlugin = Effect.fn("UserPlans.throughPlugin")(function* (
  state: SiteState.HostState,
  plugin: Plugin,
  installation: PluginInstallation,
): Planning<HostPlan> {
  const { site, id, host } = state
  const earlier = (yield* Receipts.read(site)).plugins?.[id]
  const wanted = yield* Effect.forEach(installation.files, (config) =>
    Effect.flatMap(ConfigSteps.entriesAlone(config, wishFor(state)), (text) =>
      Step.ownFile("runtime", config.file, text),
    ),
  )
  const files = Step.differing(wanted)
  if (earlier && files.length === 0 && (yield* Plugins.isRegistered(plugin)))
    return { site, steps: Step.differing([yield* Step.tidyingNow(Plugins.forgettingFolder(installation))]) }
  const record = earlier ?? { originals: yield* Plugins.rewrittenTexts(plugin) }
  const receipt = yield* recording(site, files, (before) => ({
    hosts: withHost(before, id),
    plugins: { ...before.plugins, [id]: record },
  }))
  const removal = earlier ? [...Plugins.removing(host.program, plugin), ...Plugins.restoring(earlier)] : []
  const addition = Plugins.adding(host.program, plugin, installation)
  return { site, steps: Step.differing([...removal, ...receipt, ...files, ...addition]) }
})

/** Unwires one host. The receipt forgets it last, so that a run that is cut short can be repeated. */
export const removal = Effect.fn("UserPlans.removal")(function* (
  state: SiteState.HostState,
): Effect.fn.Return<HostPlan, Step.PlanError | ProbeFailed, Disk | Prober | Settings> {
  const { site, id, host, configs } = state
  const disk = yield* Disk
  const prober = yield* Prober
  const record = (yield* Receipts.read(site)).plugins?.[id]
  const folder = yield* Plugins.folderOf(id)
  const plugin = host.plugin?.(site, folder)
  const forgetting = yield* recording(site, [], ({ hosts, plugins = {}, files }) => ({
    hosts: hosts.filter((each) => each !== id),
    plugins: Record.remove(plugins, id),
    files: Record.filter(files, (_, name) => !configs.some(({ config }) => Receipts.nameOf(site, config) === name)),
  }))
  if (record === undefined || plugin === undefined) {
    const { steps, dropped } = yield* ConfigSteps.uninstall(state)
    const remarks = dropped.map((setting) => `Your own setting goes with the server: ${Text.visible(setting)}`)
    return { site, steps: Step.differing([...steps, ...forgetting]), remarks }
  }
  const isOnPath = yield* prober.isOnPath(host.program)
  // Without its program the plugin would stay in the host, and find no runtime. That is harmless if the host is gone too.
  if (!isOnPath && (yield* disk.stat(host.userFolder(site))) !== undefined)
    return yield* new ProbeFailed({ program: host.program, isMissing: true, detail: "" })
  const runs = isOnPath ? Plugins.removing(host.program, plugin) : []
  const steps = [...runs, ...Plugins.restoring(record), Step.removingFolder("runtime", folder), ...forgetting]
  return { site, steps: Step.differing(steps) }
})
