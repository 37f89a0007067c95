/** Everything that `doctor` looks at: this repository's install, the user's setup, and the machine. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type Check, type HostCheck, note, ok, unknown } from "../../domain/install/Check.ts"
import * as Text from "../../domain/Text.ts"
import { HostRegistry } from "../install/HostRegistry.ts"
import * as SiteState from "../install/SiteState.ts"
import { Journal } from "../journal/Journal.ts"
import * as Checkout from "../workspace/Checkout.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as ArtifactCheck from "./ArtifactCheck.ts"
import * as FileChecks from "./FileChecks.ts"
import { checkEach, checkSettings, type HostInstall, installsIn } from "./HostInstall.ts"
import * as MachineChecks from "./MachineChecks.ts"
import * as Probes from "./Probes.ts"

/** Says when each host last ran the hook here. Nothing else shows that a host really calls it. */
const lastRuns = Effect.fn("Doctor.lastRuns")(function* (checkout: string, hosts: HostRegistry["Service"]["all"]) {
  const journal = yield* Journal
  const runs = yield* journal.lastRuns(checkout)
  const now = yield* Clock.currentTimeMillis
  return hosts.map(([id, { name }]) => {
    const time = runs.find(({ host }) => host === id)?.time
    const remedy = "An agent that has worked here since the install is skipping it."
    return time === undefined
      ? note("fired", `${name} has not run the hook here yet.`, remedy)
      : ok("fired", `${name} last ran the hook here ${Text.ago(time, now)}.`)
  })
})

/** Where our hooks are missing, asks the host whether the package is installed there as a plugin. */
const packaged = Effect.fn("Doctor.packaged")(function* (cwd: string, installs: ReadonlyArray<HostInstall>) {
  const registry = yield* HostRegistry
  const checks: Array<HostCheck> = []
  for (const [id, { askAboutPackage }] of registry.all) {
    const own = installs.filter((install) => install.id === id)
    const isAsked = installs.length === 0 || (own.length > 0 && own.every(({ hook }) => hook === undefined))
    const found = isAsked && askAboutPackage ? yield* askAboutPackage(cwd) : []
    checks.push(...found.map((check): HostCheck => ({ ...check, host: id, scope: "user" })))
  }
  return checks
})

const NOT_RUN: Check = unknown(
  "hook",
  "the commands in this repository's config were not tried, since it may be one that you have only cloned.",
  "If you trust it, run wjson doctor --run.",
)

/** The installs that apply in the current folder. With a setup, that folder need not be in a checkout. */
const locate = Effect.gen(function* () {
  const { start } = yield* Rulebook
  const user = yield* SiteState.readUser
  const cwd = start.checkout ?? start.folder
  const personal = installsIn(user, cwd)
  const checkout = personal.length > 0 ? start.checkout : yield* Checkout.containing(start)
  // Where the home is itself a checkout, the configs at its top are the setup's.
  const isProject = checkout !== undefined && !(personal.length > 0 && checkout === user.site.home)
  const project = isProject ? yield* SiteState.readProject(checkout) : undefined
  return { cwd, checkout, project, personal, shared: project ? installsIn(project, cwd) : [] }
})

/**
 * After `setup`, wjson is also used in repositories that the user has only cloned. So the commands in a repository's
 * own config are then run only if `runsProject`.
 */
export const examine = Effect.fn("Doctor.examine")(function* (runsProject: boolean) {
  const registry = yield* HostRegistry
  const { cwd, checkout, project, personal, shared } = yield* locate
  const installs = [...shared, ...personal]
  const withheld = personal.length > 0 && !runsProject ? shared : []
  const plugins = yield* packaged(cwd, installs)
  // With nothing installed anywhere, the default host's checks say what is missing.
  const lacking = project?.hosts.flatMap((each) => (each.id === registry.defaultId ? { ...each, cwd } : []))
  const wired = installs.length === 0 && plugins.length === 0 ? (lacking ?? []) : installs
  const hooked = registry.all.filter(
    ([id]) =>
      installs.some((each) => each.id === id && each.hook !== undefined) || plugins.some(({ host }) => host === id),
  )
  const probe = (install: HostInstall): ReturnType<typeof Probes.serverAndHooks> => {
    if (withheld.includes(install)) return Effect.succeed([NOT_RUN])
    return install.hook === undefined && hooked.some(([id]) => id === install.id)
      ? Probes.server(install)
      : Probes.serverAndHooks(install)
  }
  // Read first, since asking a host may make it run a hook.
  const fired = checkout === undefined ? [] : yield* lastRuns(checkout, hooked)
  const checks: ReadonlyArray<HostCheck> = [
    ...(checkout === undefined ? [] : [yield* ArtifactCheck.check(checkout, "fail")]),
    ...(wired.length === 0 ? [ok("config", "there is no project install; the package is installed as a plugin.")] : []),
    ...(yield* checkEach(wired, FileChecks.config)),
    ...(yield* Effect.forEach(new Set(wired.map(({ site }) => site)), FileChecks.runtime)),
    ...(yield* checkEach(wired, probe)),
    yield* MachineChecks.stateFolder,
    ...(yield* MachineChecks.versions(cwd)),
    ...(yield* MachineChecks.switches(cwd)),
    ...(yield* checkEach(
      installs.filter((each) => !withheld.includes(each)),
      (each) => each.host.ask(each),
    )),
    ...plugins,
    ...(yield* checkEach(installs, checkSettings)),
    ...(project && shared.length > 0
      ? [
          ...(yield* FileChecks.ignored(project.site.root, FileChecks.toCommit(project))),
          ...(yield* FileChecks.unguarded(project)),
        ]
      : []),
    ...fired,
  ]
  return checks
})
