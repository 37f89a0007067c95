/** Plans a project's install or uninstall. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import { HostRegistry } from "./HostRegistry.ts"
import * as Plan from "./Plan.ts"
import * as Receipts from "./Receipts.ts"
import * as RuntimeSteps from "./RuntimeSteps.ts"
import type { SiteServices, SiteState } from "./SiteState.ts"
import * as Step from "./Step.ts"
import * as Wishes from "./Wishes.ts"

/** By host, the events whose hooks are new or different. */
export type ChangedHooks = Readonly<Record<string, ReadonlyArray<string> | undefined>>

export interface InstallPlan extends Plan.Plan {
  readonly changedHooks: ChangedHooks
  /** Whether any host has a hook afterwards. */
  readonly hasHook: boolean
}

export type UninstallPlan = Plan.Plan & Omit<ConfigSteps.UnwiringSteps, "steps">

/** Where a path leads, even if its last part does not exist yet. */
const destination = Effect.fn("ProjectPlans.destination")(function* (path: string) {
  const disk = yield* Disk
  const inRealFolder = Effect.map(disk.realPath(Path.dirname(path)), (folder) => Path.join(folder, Path.basename(path)))
  return yield* Effect.firstSuccessOf([disk.realPath(path), inRealFolder]).pipe(
    Effect.catchTag("DiskError", Log.noting("a path that does not exist yet", path)),
  )
})

/** Joins the hosts' steps into one for each file. It refuses to edit a user-level config, even through a link. */
const combine = Effect.fn("ProjectPlans.combine")(function* (
  { site, hosts }: SiteState,
  byHost: ReadonlyArray<{ readonly steps: ReadonlyArray<Step.FileStep> }>,
) {
  const all = byHost.flatMap(({ steps }) => steps)
  const userLevel = yield* Effect.forEach(
    hosts.flatMap(({ host }) => host.wiring({ ...site, scope: "user", root: site.home })),
    ({ file }) => destination(file),
  )
  const detail = "it is your user-level config, which only wjson setup edits"
  for (const { file } of all.filter(({ part }) => part === "config"))
    if (userLevel.includes(yield* destination(file))) return yield* new Step.InstallRefused({ file, detail })
  // Two hosts may describe the same entries in one file, and then the first one's step serves both.
  return all.filter((step) => all.find(({ file }) => file === step.file) === step)
})

/** Makes a plan of these steps, which also deletes the checkout's folders that they leave empty. */
const planWith = (site: Site, wanted: ReadonlyArray<Step.FileStep>): Plan.Plan => {
  const steps = Step.differing(wanted)
  const removals = steps.filter(({ after }) => after === undefined)
  return { site, steps, leftFolders: Plan.foldersAbove(removals).filter((folder) => Key.fromHost(site.root, folder)) }
}

export const install = Effect.fn("ProjectPlans.install")(function* (
  project: SiteState,
  request: Wishes.WiringRequest,
): Effect.fn.Return<InstallPlan, Step.PlanError, SiteServices> {
  const { site } = project
  const { defaultId } = yield* HostRegistry
  const wishes = Wishes.inProject(project, request, defaultId)
  const wired = yield* Effect.forEach(wishes, ({ state, wish }) =>
    Effect.map(ConfigSteps.install(state, wish), (steps) => ({ ...steps, id: state.id })),
  )
  const configs = yield* combine(project, wired)
  const files = Object.fromEntries(wired.flatMap((each) => Object.entries(each.files)))
  const receipt = yield* Receipts.steps(site, { format: 2, hosts: wired.map(({ id }) => id), files })
  const steps =
    site.runtime._tag === "Linked"
      ? [...receipt, ...configs, ...(yield* RuntimeSteps.remove(site))]
      : [...(yield* RuntimeSteps.copy(site)), ...receipt, ...configs]
  return {
    ...planWith(site, steps),
    changedHooks: Object.fromEntries(wired.map(({ id, changedHooks }) => [id, changedHooks])),
    hasHook: wishes.some(({ wish }) => wish.hook !== undefined),
  }
})

export const uninstall = Effect.fn("ProjectPlans.uninstall")(function* (
  project: SiteState,
): Effect.fn.Return<UninstallPlan, Step.PlanError, SiteServices> {
  const { site } = project
  const unwired = yield* Effect.forEach(project.hosts, ConfigSteps.uninstall)
  const configs = yield* combine(project, unwired)
  return {
    ...planWith(site, [...configs, ...(yield* RuntimeSteps.remove(site)), ...(yield* Receipts.steps(site, undefined))]),
    dropped: [...new Set(unwired.flatMap(({ dropped }) => dropped))],
    movedHooks: unwired.flatMap(({ movedHooks }) => movedHooks),
  }
})
