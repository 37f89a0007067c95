/** Everything that `doctor` looks at: this repository's install, the user's setup, and the machine. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { note, ok } from "../../../domain/install/Check.ts"
import * as Text from "../../../domain/Text.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Machine from "../../../services/install/Machine.ts"
import * as Setup from "../../../services/install/Setup.ts"
import * as Survey from "../../../services/install/Survey.ts"
import { Journal } from "../../../services/journal/Journal.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import * as Arguments from "../Arguments.ts"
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
    return time === undefined
      ? note(
          "fired",
          `${name} has not run the hook here yet.`,
          "An agent that has worked here since the install is skipping it.",
        )
      : ok("fired", `${name} last ran the hook here ${Text.ago(time, now)}.`)
  })
})

/** Asks each host that has no hooks of ours whether the package is installed there as a plugin. */
const packaged = (cwd: string, installs: ReadonlyArray<Install.Install>) =>
  Effect.forEach(Hosts.ALL, ([id, host]) => {
    const own = installs.filter((install) => install.id === id)
    const isAsked = installs.length === 0 || (own.length > 0 && own.every(({ hook }) => hook === undefined))
    const checks = (isAsked ? host.askAboutPackage?.(cwd) : undefined) ?? Effect.succeed([])
    return Effect.map(checks, (found) => found.map((check): Labelled => ({ ...check, host: id, scope: "user" })))
  }).pipe(Effect.map((all) => all.flat()))

export const examine = Effect.gen(function* () {
  const { start } = yield* Rulebook
  const user = yield* Setup.survey(Hosts.ALL)
  const personal = Install.allIn(user, start.checkout ?? start.folder)
  const checkout = personal.length > 0 ? start.checkout : yield* Arguments.checkoutOf(start)
  const cwd = checkout ?? start.folder
  const project = checkout === undefined ? undefined : yield* Survey.ofProject(checkout, Hosts.ALL)
  const shared = project ? Install.allIn(project, cwd) : []
  const installs = [...shared, ...personal]
  const plugins = yield* packaged(cwd, installs)
  // With nothing installed anywhere, the default host's checks say what is missing.
  const wanted = project?.hosts
    .filter(({ id }) => id === Hosts.DEFAULT)
    .map((each) => ({ ...each, site: project.site, cwd }))
  const wired = installs.length === 0 && plugins.length === 0 ? (wanted ?? []) : installs
  const hasPlugin = (id: Hosts.HostId): boolean => plugins.some(({ host }) => host === id)
  const hooked = [...installs.flatMap(({ id, hook }) => (hook ? [id] : [])), ...Hosts.IDS.filter(hasPlugin)]
  const isHookedElsewhere = ({ id, hook }: Install.Install): boolean => hook === undefined && hooked.includes(id)
  // Read first, since asking a host may make it run a hook.
  const fired = checkout === undefined ? [] : yield* lastRuns(checkout, hooked)
  const checks: ReadonlyArray<Labelled> = [
    ...(checkout === undefined ? [] : [yield* Artifact.check(checkout, "fail")]),
    ...(wired.length === 0 ? [ok("config", "there is no project install; the package is installed as a plugin.")] : []),
    ...(yield* Install.checkEach(wired, Files.config)),
    ...(yield* Effect.forEach(new Set(wired.map(({ site }) => site)), Files.runtime)),
    ...(yield* Install.checkEach(wired, (each) => (isHookedElsewhere(each) ? Probes.server : Probes.both)(each))),
    yield* Machine.stateFolder,
    ...(yield* Machine.versions(cwd)),
    ...(yield* Machine.switchedOff(checkout)),
    ...(yield* Install.checkEach(installs, (install) => install.host.ask(install))),
    ...plugins,
    ...(yield* Install.traps(installs)),
    ...(project && shared.length > 0 ? [...(yield* Files.ignored(project)), ...(yield* Files.unguarded(project))] : []),
    ...fired,
  ]
  return checks
})
