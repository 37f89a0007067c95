/** Proves that wjson's wiring is live by running it: for `doctor`, and at the end of `install` and `setup`. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import { type Check, failures, type HostCheck, note } from "../../domain/install/Check.ts"
import * as Key from "../../domain/Key.ts"
import type { Assessor } from "../assess/Assessor.ts"
import type { RepositoryCache } from "../cache/RepositoryCache.ts"
import type { Git } from "../git/Git.ts"
import type { Repository } from "../git/Repository.ts"
import type { InstallOutcome, InstallRequest } from "../install/Installer.ts"
import type { ApplyServices } from "../install/Plan.ts"
import * as SiteState from "../install/SiteState.ts"
import * as TeamSettings from "../install/TeamSettings.ts"
import * as Wishes from "../install/Wishes.ts"
import type { Journal } from "../journal/Journal.ts"
import type { Rulebook } from "../workspace/Rulebook.ts"
import * as ArtifactCheck from "./ArtifactCheck.ts"
import { examine } from "./Examination.ts"
import * as FileChecks from "./FileChecks.ts"
import { checkEach, checkSettings, type HostInstall, installsIn } from "./HostInstall.ts"
import * as MachineChecks from "./MachineChecks.ts"
import * as Probes from "./Probes.ts"

/** What came of running a site's wiring, just after it was written. */
export interface WiringTrial {
  readonly state: SiteState.SiteState
  readonly checks: ReadonlyArray<HostCheck>
  /** Whether it works well enough for the user to go on to the remaining steps, such as approving the hooks. */
  readonly isUsable: boolean
}

type DoctorServices = SiteState.SiteServices | ApplyServices | Assessor | Git | Journal | Repository | RepositoryCache

/** The artifact that an install writes to, or else the usual one, from the top of the checkout. */
const artifactOf = ({ site, settings }: InstallOutcome): string =>
  (settings && Key.fromHost(site.root, settings.target.file)) ?? Location.CANONICAL

const idleSettings = ({ settings }: InstallRequest, { hasHook }: InstallOutcome): ReadonlyArray<Check> =>
  hasHook ? [] : TeamSettings.withoutHook(settings)

const notResident = ({ id, host }: HostInstall, { hosts, hook }: InstallRequest): ReadonlyArray<Check> =>
  hook === "resident" && hosts.includes(id) && Wishes.bestMode(host) !== hook
    ? [note("resident", `${host.name} cannot have a server answer a hook, so each edit starts a process.`, "")]
    : []

const previewInstall = Effect.fn("Doctor.previewInstall")(function* (request: InstallRequest, plan: InstallOutcome) {
  const ignored = plan.settings ? yield* FileChecks.ignored(plan.site.root, [artifactOf(plan)]) : []
  return [...idleSettings(request, plan), ...ignored]
})

const tryInstall = Effect.fn("Doctor.tryInstall")(function* (request: InstallRequest, done: InstallOutcome) {
  const checkout = done.site.root
  const state = yield* SiteState.readProject(checkout)
  const installs = installsIn(state, checkout)
  const checks = [
    yield* ArtifactCheck.check(checkout, "note"),
    ...(yield* checkEach(installs, (each) =>
      Effect.map(Probes.serverAndHooks(each), (own) => [...own, ...notResident(each, request)]),
    )),
    ...(yield* checkEach(installs, checkSettings)),
    ...(state.site.runtime._tag === "Linked" ? [FileChecks.LINKED] : []),
    ...idleSettings(request, done),
    ...(yield* FileChecks.ignored(checkout, FileChecks.toCommit(state, artifactOf(done)))),
    ...(yield* FileChecks.unguarded(state)),
  ]
  return { state, checks, isUsable: !failures(checks).some(({ name }) => Probes.NAMES.includes(name)) }
})

const trySetup = Effect.gen(function* () {
  const state = yield* SiteState.readUser
  const installs = installsIn(state, state.site.home)
  if (installs.length === 0) return { state, checks: [], isUsable: false }
  const checks = [
    ...(yield* MachineChecks.versions(state.site.home)),
    ...(yield* checkEach(installs, Probes.serverAndHooks)),
    ...(yield* checkEach(installs, checkSettings)),
  ]
  return { state, checks, isUsable: failures(checks).length === 0 }
})

const make = Effect.gen(function* () {
  const withServices = Effect.provideContext(yield* Effect.context<DoctorServices>())
  return Doctor.of({
    examine: (runsProject) => withServices(examine(runsProject)),
    previewInstall: (request, plan) => withServices(previewInstall(request, plan)),
    tryInstall: (request, done) => withServices(tryInstall(request, done)),
    trySetup: withServices(trySetup),
  })
})

export class Doctor extends Context.Service<
  Doctor,
  {
    /**
     * Every check that applies in the current folder. A user who has a setup may be in a repository that they have
     * only cloned, so the commands in its config are then run only if `runsProject`.
     */
    readonly examine: (
      runsProject: boolean,
    ) => Effect.Effect<ReadonlyArray<HostCheck>, Effect.Error<ReturnType<typeof examine>>, Rulebook>
    /** For a dry run: what would keep the requested settings from taking effect. */
    readonly previewInstall: (request: InstallRequest, plan: InstallOutcome) => Effect.Effect<ReadonlyArray<Check>>
    /** Runs a project's hooks and servers, but starts no host. The Rulebook must have been opened after the install. */
    readonly tryInstall: (request: InstallRequest, done: InstallOutcome) => Effect.Effect<WiringTrial, never, Rulebook>
    /** The same for the user's setup. */
    readonly trySetup: Effect.Effect<WiringTrial>
  }
>()("workspacejson-codex/services/Doctor") {
  static readonly layerNoDeps: Layer.Layer<Doctor, never, DoctorServices> = Layer.effect(Doctor, make)
}
