/** Wires one host for this user: through a plugin where that keeps its settings portable, or else through its config. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Found from "../../domain/install/Found.ts"
import type { Installation, Plugin, Settable } from "../../domain/install/Plugin.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Text from "../../domain/Text.ts"
import { Disk } from "../system/Disk.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as Plan from "./Plan.ts"
import * as Plugins from "./Plugins.ts"
import { Prober } from "./Prober.ts"
import * as Receipts from "./Receipts.ts"
import { commit, forget, including } from "./SetupReceipt.ts"
import * as Survey from "./Survey.ts"

export type Surveyed = Survey.HostSurvey<string, Settable>

/** What was done for one host or, in a dry run, would be. */
export interface Outcome {
  readonly steps: ReadonlyArray<Plan.Step>
  /** The arguments of each run of the host's program. */
  readonly runs: ReadonlyArray<ReadonlyArray<string>>
  readonly changedHooks?: ReadonlyArray<string>
  /** What went otherwise than meant, without stopping the work. */
  readonly remarks?: ReadonlyArray<string>
}

export type Tense = "planned" | "done"

/** Whether the host is on this machine. Finding out starts nothing. */
export const isPresent = Effect.fn("Setup.isPresent")(function* (site: Site, host: Settable) {
  const prober = yield* Prober
  const disk = yield* Disk
  return (yield* prober.isOnPath(host.program)) || (yield* disk.stat(host.userFolder(site))) !== undefined
})

const folderStep = (file: string): Plan.Step => ({ part: "runtime", file, before: "", after: undefined })

/** The host with its own user-level configs, as they are now, in place of any plugin's. */
const withOwnConfigs = Effect.fnUntraced(function* (site: Site, each: Surveyed) {
  return yield* Survey.reread({ site, receipt: yield* Receipts.read(site) }, each, each.host.wiring(site))
})

/** What to add to each of the host's user-level configs, for a person who keeps those read-only. */
export const entriesByFile = Effect.fn("Setup.entriesByFile")(function* (site: Site, each: Surveyed, wish: Wish) {
  const own = yield* withOwnConfigs(site, each)
  const entries = yield* Effect.forEach(own.configs, ({ config }) =>
    Effect.map(ConfigSteps.entriesAlone(config, wish, ConfigSteps.dataIn(own)), (text) =>
      text === undefined ? [] : [{ file: config.file, text }],
    ),
  )
  return entries.flat()
})

const throughConfig = Effect.fn("Setup.throughConfig")(function* (
  site: Site,
  each: Surveyed,
  wish: Wish,
  tense: Tense,
) {
  const { steps, files, changedHooks } = yield* ConfigSteps.install(site, yield* withOwnConfigs(site, each), wish)
  if (tense === "done")
    yield* commit(site, steps, (receipt) => ({
      hosts: including(receipt, each.id),
      files: { ...receipt.files, ...files },
    }))
  return { steps: Plan.differing(steps), runs: [], changedHooks } satisfies Outcome
})

const throughPlugin = Effect.fn("Setup.throughPlugin")(function* (
  site: Site,
  each: Surveyed,
  plugin: Plugin,
  installation: Installation,
  wish: Wish,
  tense: Tense,
) {
  const disk = yield* Disk
  const { id, host } = each
  const earlier = (yield* Receipts.read(site)).plugins?.[id]
  const steps = Plan.differing(yield* Plugins.steps(installation, wish))
  if (earlier && steps.length === 0 && (yield* Plugins.isRegistered(plugin))) {
    const forgetting = yield* Plugins.forgettingFolder(installation)
    if (tense === "done") yield* Plan.apply(forgetting)
    return { steps: forgetting, runs: [] }
  }
  const outcome: Outcome = { steps, runs: [...(earlier ? plugin.remove : []), ...installation.add] }
  if (tense === "planned") return outcome
  // The host's program might replace a link to read-only settings, rather than refuse to write them.
  for (const file of plugin.rewrites) yield* disk.checkWritable(file)
  const record = earlier ?? (yield* Plugins.originalsOf(plugin))
  if (earlier) yield* Plugins.remove(site, host.program, plugin, record)
  yield* commit(site, steps, (receipt) => ({
    hosts: including(receipt, id),
    plugins: { ...receipt.plugins, [id]: record },
  }))
  const added = yield* Effect.result(Effect.forEach(installation.add, (args) => Plugins.run(site, host.program, args)))
  if (Result.isSuccess(added)) {
    yield* Plan.apply(yield* Plugins.forgettingFolder(installation))
    return outcome
  }
  yield* Plugins.remove(site, host.program, plugin, record)
  yield* forget(site, each, [folderStep(yield* Plugins.folderOf(id))])
  const remark = `${added.failure.message}. Its user-level config is used instead.`
  return { ...(yield* throughConfig(site, each, wish, tense)), remarks: [remark] }
})

/** Whether an earlier release's plugin is approved and in working order, and is the host's only wiring. */
const isWorthKeeping = Effect.fnUntraced(function* (site: Site, each: Surveyed, plugin: Plugin) {
  if (!plugin.holdsApproval || !each.configs.every(Found.isWired)) return false
  return (yield* Plugins.isRegistered(plugin)) && !(yield* withOwnConfigs(site, each)).configs.some(Found.isWired)
})

/** Replaces an earlier release's plugin with entries in the host's config, once those are known to be writable. */
const fromPluginToConfig = Effect.fnUntraced(function* (site: Site, each: Surveyed, wish: Wish, tense: Tense) {
  const disk = yield* Disk
  for (const { file } of (yield* throughConfig(site, each, wish, "planned")).steps) yield* disk.checkWritable(file)
  const removed: Outcome = yield* remove(site, each, tense)
  const added = yield* throughConfig(site, each, wish, tense)
  return { ...added, ...removed, steps: [...removed.steps, ...added.steps] } satisfies Outcome
})

const remarking = (remark: string): Outcome => ({ steps: [], runs: [], remarks: [remark] })

/** A host is only ever wired by one route, so that it never has our hooks twice. */
export const add = Effect.fn("Setup.add")(function* (site: Site, each: Surveyed, wish: Wish, tense: Tense) {
  const prober = yield* Prober
  const { id, host } = each
  const hasPlugin = (yield* Receipts.read(site)).plugins?.[id] !== undefined
  const plugin = host.plugin?.(site, yield* Plugins.folderOf(id))
  const isOnPath = yield* prober.isOnPath(host.program)
  if (hasPlugin && !isOnPath) return remarking(`${host.program} is not on PATH, so its plugin stays as it is.`)
  if (plugin?.installation && isOnPath && (hasPlugin || !each.isInstalled))
    return yield* throughPlugin(site, each, plugin, plugin.installation, wish, tense)
  if (!plugin || !hasPlugin) return yield* throughConfig(site, each, wish, tense)
  if (!(yield* isWorthKeeping(site, each, plugin))) return yield* fromPluginToConfig(site, each, wish, tense)
  return remarking(
    `The plugin of an earlier setup stays, and with it your approval of its hooks. It puts this machine's home in the agent's config, and its server misses a git config that XDG_CONFIG_HOME locates. If you share that config between machines or set that variable, run wjson setup --remove --host ${id}, then wjson setup, and approve the hooks again.`,
  )
})

export const remove = Effect.fn("Setup.remove")(function* (site: Site, each: Surveyed, tense: Tense) {
  const { id, host } = each
  const record = (yield* Receipts.read(site)).plugins?.[id]
  const folder = yield* Plugins.folderOf(id)
  const plugin = host.plugin?.(site, folder)
  if (record === undefined || plugin === undefined) {
    const { steps, dropped } = yield* ConfigSteps.uninstall(site, each)
    if (tense === "done") yield* forget(site, each, steps)
    const remarks = dropped.map((setting) => `Your own setting goes with the server: ${Text.visible(setting)}`)
    return { steps: Plan.differing(steps), runs: [], remarks } satisfies Outcome
  }
  const outcome: Outcome = { steps: [folderStep(folder)], runs: plugin.remove }
  if (tense === "planned") return outcome
  const failures = yield* Plugins.remove(site, host.program, plugin, record)
  // Without its program the plugin stays in the host, and would find no runtime.
  const missing = failures.find(({ isMissing }) => isMissing)
  if (missing && (yield* isPresent(site, host))) return yield* missing
  yield* forget(site, each, outcome.steps)
  return { ...outcome, remarks: missing ? [] : failures.map(({ message }) => `${message}.`) }
})
