/** What `install` and `init` print: the plan, the checks of what was installed, and the steps that remain. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import { failures } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import { Doctor } from "../../services/doctor/Doctor.ts"
import { Installer, type InstallRequest } from "../../services/install/Installer.ts"
import type { ChangedHooks } from "../../services/install/ProjectPlans.ts"
import * as SiteState from "../../services/install/SiteState.ts"
import { Settings } from "../../services/system/Settings.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as CheckLines from "./CheckLines.ts"
import { Unsuccessful } from "./Failure.ts"
import { type Lines, print } from "./Output.ts"
import * as PlanLines from "./PlanLines.ts"
import * as RemainingSteps from "./RemainingSteps.ts"

/** A dry run: prints the plan, and what would keep its settings from taking effect. */
export const show = Effect.fn("install.show")(function* (checkout: string, request: InstallRequest) {
  const installer = yield* Installer
  const doctor = yield* Doctor
  const plan = yield* installer.install(checkout, request, "dry run")
  const checks = yield* doctor.previewInstall(request, plan)
  yield* print(PlanLines.forInstall(plan, "dry run"))
  if (checks.length > 0) yield* print(["", ...CheckLines.toLines(checks)])
})

const whatRemains = Effect.fn("install.whatRemains")(function* (
  project: SiteState.SiteState,
  changedHooks: ChangedHooks,
): Effect.fn.Return<Lines, never, Settings> {
  const { cwd, isSetUp } = yield* Settings
  const { root, runtime } = project.site
  const isLinked = runtime._tag === "Linked"
  const copy = Shell.word(Key.relativeTo(cwd, Key.toHost(root, `${Runtime.FOLDER}/${Runtime.CLI}`)))
  const doctor = `${isLinked ? "wjson" : `node ${copy}`} doctor${isSetUp() ? " --run" : ""}`
  const names = [...SiteState.wiredFiles(project), `${Runtime.FOLDER}/`, `${Location.FOLDER}/`]
  return [
    ...RemainingSteps.toLines(project, changedHooks, doctor),
    `Commit ${names.join(", ")}. Teammates then need only ${isLinked ? "the package and " : ""}their own approvals.`,
  ]
})

/** Installs, then runs what it installed before saying that it works. */
export const installAndProve = Effect.fn("install.installAndProve")(function* (
  checkout: string,
  request: InstallRequest,
) {
  const installer = yield* Installer
  const doctor = yield* Doctor
  const { cwd } = yield* Settings
  const done = yield* installer.install(checkout, request, "apply")
  const { state, checks, isUsable } = yield* Rulebook.from(cwd)(doctor.tryInstall(request, done))
  yield* print([...PlanLines.forInstall(done, "apply"), "", ...CheckLines.toLines(checks)])
  if (isUsable) yield* print(yield* whatRemains(state, done.changedHooks))
  if (failures(checks).length === 0) return
  yield* print(["", CheckLines.failureLine(checks)])
  return yield* new Unsuccessful({ exitCode: 1 })
})
