/** The work of `install` and `init`: plans a team's install, carries it out, tries it, and says what remains. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import { type Check, note } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { TeamRuntime } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import type { Host } from "../../hosts/Host.ts"
import * as Hosts from "../../hosts/Hosts.ts"
import * as Wishes from "../../hosts/Wishes.ts"
import type { Tense } from "../../services/install/HostSetup.ts"
import { Installer } from "../../services/install/Installer.ts"
import * as Machine from "../../services/install/Machine.ts"
import * as Survey from "../../services/install/Survey.ts"
import { Settings } from "../../services/system/Settings.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as WriteTarget from "../../services/workspace/WriteTarget.ts"
import * as Artifact from "./doctor/Artifact.ts"
import * as Checks from "./doctor/Checks.ts"
import * as Files from "./doctor/Files.ts"
import * as Install from "./doctor/Install.ts"
import * as Probes from "./doctor/Probes.ts"
import { Unsuccessful } from "./Failure.ts"
import { type Lines, print } from "./Output.ts"
import * as PlanLines from "./PlanLines.ts"
import * as RemainingSteps from "./RemainingSteps.ts"
import * as TeamSettings from "./TeamSettings.ts"

export interface Request extends Wishes.Request {
  /** Undefined leaves the runtime where the configs now look for it. */
  readonly runtime?: TeamRuntime | undefined
  readonly settings: ReadonlyArray<TeamSettings.TeamSetting>
}

const plan = Effect.fn("install.plan")(function* (checkout: string, request: Request) {
  const installer = yield* Installer
  const survey = yield* Survey.ofProject(checkout, Hosts.ALL, request.runtime)
  const planned = yield* installer.planInstall(survey, Wishes.inProject(survey, request))
  const names = planned.steps.flatMap(({ file }) => Key.fromHost(checkout, file)?.split("/", 1) ?? [])
  for (const name of new Set(names)) yield* WriteTarget.requireCheckedOut(checkout, name)
  const hasHook = request.hook !== undefined || survey.hosts.some(({ hook }) => hook !== undefined)
  return { ...planned, site: survey.site, hasHook, settings: yield* TeamSettings.plan(checkout, request.settings) }
})

type Plan = Effect.Success<ReturnType<typeof plan>>

const toLines = (planned: Plan, tense: Tense): Lines => {
  const { site, settings } = planned
  return PlanLines.ofInstall(site, planned, settings ? TeamSettings.toLines(site.root, settings, tense) : [], tense)
}

/** The artifact that this run writes to, or else the usual one, from the top of the checkout. */
const artifactOf = ({ site, settings }: Plan): string =>
  (settings && Key.fromHost(site.root, settings.target.file)) ?? Location.CANONICAL

/** A dry run: prints the plan, and what would keep its settings from taking effect. */
export const show = Effect.fn("install.show")(function* (checkout: string, request: Request) {
  const planned = yield* plan(checkout, request)
  const checks = [
    ...(planned.hasHook ? [] : TeamSettings.withoutHook(request.settings)),
    ...(planned.settings ? yield* Machine.ignored(checkout, [artifactOf(planned)]) : []),
  ]
  yield* print([...toLines(planned, "planned"), ...(checks.length > 0 ? ["", ...Checks.toLines(checks)] : [])])
})

const notResident = ({ id, host }: Install.Install, { hosts, hook }: Wishes.Request): ReadonlyArray<Check> =>
  hook === "resident" && hosts.includes(id) && Wishes.bestMode(host) !== hook
    ? [note("resident", `${host.name} cannot have a server answer a hook, so each edit starts a process.`, "")]
    : []

const whatRemains = Effect.fn("install.whatRemains")(function* (
  survey: Survey.Survey<Hosts.HostId, Host>,
  changedHooks: RemainingSteps.ChangedHooks,
): Effect.fn.Return<Lines, never, Settings> {
  const { cwd, isSetUp } = yield* Settings
  const { root, runtime } = survey.site
  const isLinked = runtime._tag === "Linked"
  const copy = Shell.word(Key.relativeTo(cwd, Key.toHost(root, `${Runtime.FOLDER}/${Runtime.CLI}`)))
  const doctor = `${isLinked ? "wjson" : `node ${copy}`} doctor${isSetUp() ? " --run" : ""}`
  const names = [...Survey.wiredFiles(survey), `${Runtime.FOLDER}/`, `${Location.FOLDER}/`]
  return [
    ...RemainingSteps.toLines(Install.allIn(survey, root), changedHooks, doctor),
    `Commit ${names.join(", ")}. Teammates then need only ${isLinked ? "the package and " : ""}their own approvals.`,
  ]
})

/** Installs, then runs what it installed before saying that it works. */
export const installAndProve = Effect.fn("install.installAndProve")(function* (checkout: string, request: Request) {
  const installer = yield* Installer
  const { cwd } = yield* Settings
  const done = yield* installer.carryOut(checkout, plan(checkout, request))
  if (done.settings) yield* TeamSettings.write(done.settings)
  const survey = yield* Survey.ofProject(checkout, Hosts.ALL)
  const installs = Install.allIn(survey, checkout)
  const checks = [
    yield* Rulebook.from(cwd)(Artifact.check(checkout, "note")),
    ...(yield* Install.checkEach(installs, (each) =>
      Effect.map(Probes.both(each), (own) => [...own, ...notResident(each, request)]),
    )),
    ...(yield* Install.checkEach(installs, Install.checkSettings)),
    ...(survey.site.runtime._tag === "Linked" ? [Files.LINKED] : []),
    ...(done.hasHook ? [] : TeamSettings.withoutHook(request.settings)),
    ...(yield* Files.ignored(survey, artifactOf(done))),
    ...(yield* Files.unguarded(survey)),
  ]
  yield* print([...toLines(done, "done"), "", ...Checks.toLines(checks)])
  const failures = Checks.failures(checks)
  if (!failures.some(({ name }) => Probes.NAMES.includes(name)))
    yield* print(yield* whatRemains(survey, done.changedHooks))
  if (failures.length === 0) return
  yield* print(["", Checks.failureLine(checks)])
  return yield* new Unsuccessful({ exitCode: 1 })
})
