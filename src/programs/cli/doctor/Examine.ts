/** Everything that `doctor` looks at: this repository's install, the user's setup, and the machine. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type Check, note, ok, unknown } from "../../../domain/install/Check.ts"
import * as Text from "../../../domain/Text.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Machine from "../../../services/install/Machine.ts"
import * as Setup from "../../../services/install/Setup.ts"
import * as Survey from "../../../services/install/Survey.ts"
import { Journal } from "../../../services/journal/Journal.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Artifact from "./Artifact.ts"
import type { Labelled } from "./Checks.ts"
import * as Files from "./Files.ts"
import * as Install from "./Install.ts"
import * as Probes from "./Probes.ts"

/** Only a real run shows that a host calls the hook. */
const lastRuns = Effect.fn("doctor.lastRuns")(function* (checkout: string, hosts: ReadonlyArray<Hosts.HostId>) {
  const journal = yield* Journal
  const runs = yield* journal.lastRuns(checkout)
  const now = yield* Clock.currentTimeMillis
  return [...new Set(hosts)].map((id) => {
    const { name } = Hosts.HOSTS[id]
    const time = runs.find(({ host }) => host === id)?.time
    const remedy = "An agent that has worked here since the install is skipping it."
    return time === undefined
      ? note("fired", `${name} has not run the hook here yet.`, remedy)
      : ok("fired", `${name} last ran the hook here ${Text.ago(time, now)}.`)
  })
})

/** Where our hooks are missing, asks the host whether the package is installed there as a plugin. */
const packaged = Effect.fn("doctor.packaged")(function* (cwd: string, installs: ReadonlyArray<Install.Install>) {
  const checks: Array<Labelled> = []
  for (const [id, { askAboutPackage }] of Hosts.ALL) {
    const own = installs.filter((install) => install.id === id)
    const isAsked = installs.length === 0 || (own.length > 0 && own.every(({ hook }) => hook === undefined))
    const found = isAsked && askAboutPackage ? yield* askAboutPackage(cwd) : []
    checks.push(...found.map((check): Labelled => ({ ...check, host: id, scope: "user" })))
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
  const user = yield* Setup.survey(Hosts.ALL)
  const cwd = start.checkout ?? start.folder
  const personal = Install.allIn(user, cwd)
  const checkout = personal.length > 0 ? start.checkout : yield* Checkout.containing(start)
  // Where the home is itself a checkout, the configs at its top are the setup's.
  const isProject = checkout !== undefined && !(personal.length > 0 && checkout === user.site.home)
  const project = isProject ? yield* Survey.ofProject(checkout, Hosts.ALL) : undefined
  return { cwd, checkout, project, personal, shared: project ? Install.allIn(project, cwd) : [] }
})

/** After `setup`, wjson is used in repositories that the user has only cloned, so theirs run only if `runsProject`. */
export const examine = Effect.fn("doctor.examine")(function* (runsProject: boolean) {
  const { cwd, checkout, project, personal, shared } = yield* locate
  const installs = [...shared, ...personal]
  const withheld = personal.length > 0 && !runsProject ? shared : []
  const plugins = yield* packaged(cwd, installs)
  // With nothing installed anywhere, the default host's checks say what is missing.
  const lacking = project?.hosts.flatMap((each) =>
    each.id === Hosts.DEFAULT ? { ...each, site: project.site, cwd } : [],
  )
  const wired = installs.length === 0 && plugins.length === 0 ? (lacking ?? []) : installs
  const hooked = Hosts.IDS.filter(
    (id) =>
      installs.some((each) => each.id === id && each.hook !== undefined) || plugins.some(({ host }) => host === id),
  )
  const probe = (install: Install.Install): ReturnType<typeof Probes.both> => {
    if (withheld.includes(install)) return Effect.succeed([NOT_RUN])
    return install.hook === undefined && hooked.includes(install.id) ? Probes.server(install) : Probes.both(install)
  }
  // Read first, since asking a host may make it run a hook.
  const fired = checkout === undefined ? [] : yield* lastRuns(checkout, hooked)
  const checks: ReadonlyArray<Labelled> = [
    ...(checkout === undefined ? [] : [yield* Artifact.check(checkout, "fail")]),
    ...(wired.length === 0 ? [ok("config", "there is no project install; the package is installed as a plugin.")] : []),
    ...(yield* Install.checkEach(wired, Files.config)),
    ...(yield* Effect.forEach(new Set(wired.map(({ site }) => site)), Files.runtime)),
    ...(yield* Install.checkEach(wired, probe)),
    yield* Machine.stateFolder,
    ...(yield* Machine.versions(cwd)),
    ...(yield* Machine.switches(cwd)),
    ...(yield* Install.checkEach(
      installs.filter((each) => !withheld.includes(each)),
      (each) => each.host.ask(each),
    )),
    ...plugins,
    ...(yield* Install.checkEach(installs, Install.checkSettings)),
    ...(project && shared.length > 0 ? [...(yield* Files.ignored(project)), ...(yield* Files.unguarded(project))] : []),
    ...fired,
  ]
  return checks
})
