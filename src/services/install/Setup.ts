/** Wires hosts for this user, through a plugin where the host's program takes one and otherwise through its config. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import type { Plugin, Settable } from "../../domain/install/Plugin.ts"
import type * as Receipt from "../../domain/install/Receipt.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Text from "../../domain/Text.ts"
import { Disk } from "../system/Disk.ts"
import { FileLock } from "../system/FileLock.ts"
import { Settings } from "../system/Settings.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as Plan from "./Plan.ts"
import * as Plugins from "./Plugins.ts"
import { Prober } from "./Prober.ts"
import * as Receipts from "./Receipts.ts"
import * as RuntimeSteps from "./RuntimeSteps.ts"
import * as Survey from "./Survey.ts"

type Surveyed = Survey.HostSurvey<string, Settable>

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

/** Surveys the user's files. For a host that has our plugin, the configs are the plugin's own. */
export const survey = Effect.fn("Setup.survey")(function* <Id extends string, H extends Settable>(
  registry: Survey.Registry<Id, H>,
) {
  const found = yield* Survey.of(yield* Survey.userSite, registry)
  const { site, receipt } = found
  const hosts = yield* Effect.forEach(found.hosts, (each) =>
    Effect.gen(function* () {
      const pluginFolder = receipt.plugins?.[each.id] && (yield* Plugins.folderOf(each.id))
      const files = pluginFolder === undefined ? undefined : each.host.plugin?.(site, pluginFolder).files
      return { ...(files ? yield* Survey.reread(found, each, files) : each), pluginFolder }
    }),
  )
  return { ...found, hosts }
})

/** Whether the host is on this machine. Finding out starts nothing. */
const isPresent = Effect.fn("Setup.isPresent")(function* (site: Site, host: Settable) {
  const prober = yield* Prober
  const disk = yield* Disk
  return (yield* prober.isOnPath(host.program)) || (yield* disk.stat(host.userFolder(site))) !== undefined
})

/** The named hosts, or with none named, those on this machine. One that is set up is always refreshed. */
export const isChosen = (
  site: Site,
  { id, host, isInstalled }: Surveyed,
  named: ReadonlyArray<string>,
): Effect.Effect<boolean, never, Disk | Prober> =>
  isInstalled || named.length > 0 ? Effect.succeed(isInstalled || named.includes(id)) : isPresent(site, host)

/** Applies the steps with a receipt that has these changes, and that lists the folders which they make. */
const commit = Effect.fn("Setup.commit")(function* (
  site: Site,
  steps: ReadonlyArray<Plan.Step>,
  change: (receipt: Receipt.Receipt) => Partial<Receipt.Receipt>,
) {
  const disk = yield* Disk
  const before = yield* Receipts.read(site)
  const made = yield* Effect.filter(Plan.foldersAbove(steps.map(({ file }) => file)), (folder) =>
    Effect.map(disk.lstat(folder), (entry) => entry === undefined),
  )
  const receipt = { ...before, ...change(before), folders: [...new Set([...(before.folders ?? []), ...made])] }
  yield* Plan.apply(Plan.differing([...(yield* Receipts.steps(site, receipt)), ...steps]))
})

const including = ({ hosts }: Receipt.Receipt, id: string): ReadonlyArray<string> => [...new Set([...hosts, id])]

const forget = (site: Site, { id, configs }: Surveyed, steps: ReadonlyArray<Plan.Step>): ReturnType<typeof commit> =>
  commit(site, steps, ({ hosts, plugins = {}, files }) => ({
    hosts: hosts.filter((each) => each !== id),
    plugins: Record.remove(plugins, id),
    files: Record.filter(files, (_, name) => !configs.some(({ config }) => Receipts.nameOf(site, config) === name)),
  }))

const folderStep = (file: string): Plan.Step => ({ part: "runtime", file, before: "", after: undefined })

const throughConfig = Effect.fn("Setup.throughConfig")(function* (
  site: Site,
  each: Surveyed,
  wish: Wish,
  tense: Tense,
) {
  const own = yield* Survey.reread({ site, receipt: yield* Receipts.read(site) }, each, each.host.wiring(site))
  const { steps, files, changedHooks } = yield* ConfigSteps.install(site, own, wish)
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
  wish: Wish,
  tense: Tense,
) {
  const { id, host } = each
  const earlier = (yield* Receipts.read(site)).plugins?.[id]
  const steps = Plan.differing(yield* Plugins.steps(plugin, wish))
  if (earlier && steps.length === 0 && (yield* Plugins.isRegistered(plugin))) return { steps, runs: [] }
  const outcome: Outcome = { steps, runs: [...(earlier ? plugin.remove : []), ...plugin.add] }
  if (tense === "planned") return outcome
  const record = earlier ?? (yield* Plugins.originalsOf(plugin))
  if (earlier) yield* Plugins.remove(site, host.program, plugin, record)
  yield* commit(site, steps, (receipt) => ({
    hosts: including(receipt, id),
    plugins: { ...receipt.plugins, [id]: record },
  }))
  const added = yield* Effect.result(Effect.forEach(plugin.add, (args) => Plugins.run(site, host.program, args)))
  if (Result.isSuccess(added)) return outcome
  yield* Plugins.remove(site, host.program, plugin, record)
  yield* forget(site, each, [folderStep(yield* Plugins.folderOf(id))])
  const remark = `${added.failure.message}. Its user-level config is used instead.`
  return { ...(yield* throughConfig(site, each, wish, tense)), remarks: [remark] }
})

/** A host keeps the route that it was first wired by, so that it never has our hooks twice. */
export const add = Effect.fn("Setup.add")(function* (site: Site, each: Surveyed, wish: Wish, tense: Tense) {
  const prober = yield* Prober
  const hasPlugin = (yield* Receipts.read(site)).plugins?.[each.id] !== undefined
  const plugin = each.host.plugin?.(site, yield* Plugins.folderOf(each.id))
  const isOnPath = yield* prober.isOnPath(each.host.program)
  if (hasPlugin && !isOnPath)
    return { steps: [], runs: [], remarks: [`${each.host.program} is not on PATH, so its plugin stays as it is.`] }
  const outcome: Outcome =
    plugin && isOnPath && (hasPlugin || !each.isInstalled)
      ? yield* throughPlugin(site, each, plugin, wish, tense)
      : yield* throughConfig(site, each, wish, tense)
  return outcome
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

/** Copies the runtime to a folder of the user's, so that it outlasts the package that is running now. */
export const copyRuntime = Effect.fn("Setup.copyRuntime")(function* (site: Site, tense: Tense) {
  const steps = Plan.differing(yield* RuntimeSteps.copy(site))
  if (tense === "done") yield* commit(site, steps, () => ({}))
  return steps
})

/** Removes the runtime, the receipt and the folders that were made for them, once no host is left. */
export const clear = Effect.fn("Setup.clear")(function* (site: Site, tense: Tense) {
  const { folders = [] } = yield* Receipts.read(site)
  const steps = Plan.differing([...(yield* RuntimeSteps.remove(site)), ...(yield* Receipts.steps(site, undefined))])
  if (tense === "done") yield* Effect.andThen(Plan.apply(steps), Plan.removeEmpty(folders))
  return steps
})

/** One setup at a time. */
export const exclusively = Effect.fn("Setup.exclusively")(function* <A, E, R>(work: Effect.Effect<A, E, R>) {
  const locks = yield* FileLock
  const { home } = yield* Settings
  return yield* locks.withLock(Path.join(home(), ".wjson"), work)
})
