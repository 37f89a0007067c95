/** Plans a project's install or uninstall as a list of file changes, and applies a plan. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Wirable } from "../../domain/install/ConfigFile.ts"
import type { Wish } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import { FileLock, type LockBusy } from "../system/FileLock.ts"
import * as Log from "../system/Log.ts"
import type { Settings } from "../system/Settings.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as Plan from "./Plan.ts"
import * as Receipts from "./Receipts.ts"
import * as RuntimeSteps from "./RuntimeSteps.ts"
import type * as Survey from "./Survey.ts"

type AnySurvey = Survey.Survey<string, Wirable>

export interface Planned {
  /** Only what differs, in an order that leaves a working config wherever it is cut short. */
  readonly steps: ReadonlyArray<Plan.Step>
}

export interface InstallPlan extends Planned {
  /** By host, the events whose hooks are new or different. */
  readonly changedHooks: Readonly<Record<string, ReadonlyArray<string>>>
}

export interface UninstallPlan extends Planned {
  /** What the user had set on our server, which cannot stay without it. */
  readonly dropped: ReadonlyArray<string>
  /** Configs in which the user's hooks move up, on a host that ties its trust to their position. */
  readonly movedHooks: ReadonlyArray<string>
}

/** By host. An undefined `hook` keeps the hooks as they are, and a host that is installed but not named is refreshed. */
export type Wishes = Readonly<Record<string, Wish | undefined>>

/** Where a path leads, even if its last part does not exist yet. */
const destination = Effect.fn("Installer.destination")(function* (path: string) {
  const disk = yield* Disk
  const inRealFolder = Effect.map(disk.realPath(Path.dirname(path)), (folder) => Path.join(folder, Path.basename(path)))
  return yield* Effect.firstSuccessOf([disk.realPath(path), inRealFolder]).pipe(
    Effect.catchTag("DiskError", Log.noting("a path that does not exist yet", path)),
  )
})

const refuseUserLevel = Effect.fn("Installer.refuseUserLevel")(function* (
  { site, hosts }: AnySurvey,
  steps: ReadonlyArray<Plan.Step>,
) {
  const userLevel = yield* Effect.forEach(
    hosts.flatMap(({ host }) => host.wiring({ ...site, scope: "user", root: site.home })),
    ({ file }) => destination(file),
  )
  for (const { file } of steps.filter(({ part }) => part === "config")) {
    if (userLevel.includes(yield* destination(file)))
      return yield* new Plan.InstallRefused({
        file,
        detail: "it is your user-level config, which only wjson setup edits",
      })
  }
})

/** Two hosts may describe the same entries in one file, and then the first speaks for both. */
const oncePerFile = (steps: ReadonlyArray<Plan.Step>): ReadonlyArray<Plan.Step> =>
  steps.filter((step) => steps.find(({ file }) => file === step.file) === step)

const planInstall = Effect.fn("Installer.planInstall")(function* (survey: AnySurvey, wishes: Wishes) {
  const { site } = survey
  const hosts = survey.hosts.filter(({ id, isInstalled }) => isInstalled || wishes[id] !== undefined)
  const wired = yield* Effect.forEach(hosts, (each) =>
    ConfigSteps.install(site, each, { ...wishes[each.id], hook: wishes[each.id]?.hook ?? each.hook }),
  )
  const configs = oncePerFile(wired.flatMap(({ steps }) => steps))
  yield* refuseUserLevel(survey, configs)
  const files = Object.fromEntries(wired.flatMap((each) => Object.entries(each.files)))
  const receipt = yield* Receipts.steps(site, { format: 2, hosts: hosts.map(({ id }) => id), files })
  const steps =
    site.runtime._tag === "Linked"
      ? [...receipt, ...configs, ...(yield* RuntimeSteps.remove(site))]
      : [...(yield* RuntimeSteps.copy(site)), ...receipt, ...configs]
  const changedHooks = Object.fromEntries(hosts.map(({ id }, index) => [id, wired[index]?.changedHooks ?? []]))
  return { steps: Plan.differing(steps), changedHooks }
})

const planUninstall = Effect.fn("Installer.planUninstall")(function* (survey: AnySurvey) {
  const { site } = survey
  const unwired = yield* Effect.forEach(survey.hosts, (each) => ConfigSteps.uninstall(site, each))
  const configs = oncePerFile(unwired.flatMap(({ steps }) => steps))
  yield* refuseUserLevel(survey, configs)
  return {
    steps: Plan.differing([
      ...configs,
      ...(yield* RuntimeSteps.remove(site)),
      ...(yield* Receipts.steps(site, undefined)),
    ]),
    dropped: [...new Set(unwired.flatMap(({ dropped }) => dropped))],
    movedHooks: unwired.flatMap(({ movedHooks }) => movedHooks),
  }
})

const apply = Effect.fn("Installer.apply")(function* (checkout: string, steps: ReadonlyArray<Plan.Step>) {
  yield* Plan.apply(steps)
  const removed = steps.flatMap(({ file, after }) => (after === undefined ? [file] : []))
  yield* Plan.removeEmpty(Plan.foldersAbove(removed).filter((folder) => Key.fromHost(checkout, folder)))
})

const make = Effect.gen(function* () {
  const locks = yield* FileLock
  const provide = Effect.provideContext(yield* Effect.context<Disk | FileLock | Settings>())
  return Installer.of({
    planInstall: (survey, wishes) => provide(planInstall(survey, wishes)),
    planUninstall: (survey) => provide(planUninstall(survey)),
    carryOut: (checkout, planning) =>
      locks.withLock(
        Key.toHost(checkout, ".wjson"),
        Effect.tap(planning, ({ steps }) => provide(apply(checkout, steps))),
      ),
  })
})

export class Installer extends Context.Service<
  Installer,
  {
    readonly planInstall: (survey: AnySurvey, wishes: Wishes) => Effect.Effect<InstallPlan, Plan.PlanError>
    readonly planUninstall: (survey: AnySurvey) => Effect.Effect<UninstallPlan, Plan.PlanError>
    /** Plans and applies under one lock, so that no other install slips in between. */
    readonly carryOut: <P extends Planned, E, R>(
      checkout: string,
      planning: Effect.Effect<P, E, R>,
    ) => Effect.Effect<P, E | Plan.PlanError | LockBusy, R>
  }
>()("workspacejson-codex/services/Installer") {
  static readonly layerNoDeps: Layer.Layer<Installer, never, Disk | FileLock | Settings> = Layer.effect(Installer, make)
}
