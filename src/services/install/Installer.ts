/** Wires a repository's agents for the whole team, or unwires them. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { TeamRuntime } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import type { Repository } from "../git/Repository.ts"
import type { LockBusy } from "../system/FileLock.ts"
import type { ArtifactWriter, WriteError } from "../workspace/ArtifactWriter.ts"
import type { Rulebook } from "../workspace/Rulebook.ts"
import * as WriteTarget from "../workspace/WriteTarget.ts"
import * as Plan from "./Plan.ts"
import * as ProjectPlans from "./ProjectPlans.ts"
import * as SiteState from "./SiteState.ts"
import * as Step from "./Step.ts"
import * as TeamSettings from "./TeamSettings.ts"
import type { WiringRequest } from "./Wishes.ts"
import * as WorktreeGrant from "./WorktreeGrant.ts"

export interface InstallRequest extends WiringRequest {
  /** Undefined leaves the runtime where the configs now look for it. */
  readonly runtime?: TeamRuntime | undefined
  readonly settings: ReadonlyArray<TeamSettings.TeamSetting>
}

export interface InstallOutcome extends ProjectPlans.InstallPlan {
  /** The change to the artifact, if the request names any setting. */
  readonly settings: TeamSettings.SettingsPlan | undefined
}

type UninstallError = Step.PlanError | Plan.ApplyError | LockBusy
type InstallError = UninstallError | WriteError | Effect.Error<ReturnType<typeof WriteTarget.at>>
type InstallerServices = SiteState.SiteServices | Plan.ApplyServices | ArtifactWriter | Git | Repository

const planInstall = Effect.fn("Installer.planInstall")(function* (checkout: string, request: InstallRequest) {
  const plan = yield* ProjectPlans.install(yield* SiteState.readProject(checkout, request.runtime), request)
  const topNames = Step.filesIn(plan.steps).flatMap(({ file }) => Key.fromHost(checkout, file)?.split("/", 1) ?? [])
  for (const name of new Set(topNames)) yield* WriteTarget.requireCheckedOut(checkout, name)
  return { ...plan, settings: yield* TeamSettings.plan(checkout, request.settings) }
})

const make = Effect.gen(function* () {
  const withServices = Effect.provideContext(yield* Effect.context<InstallerServices>())
  return Installer.of({
    worktreeRoot: (checkout, named, typed) => withServices(WorktreeGrant.rootFor(checkout, named, typed)),
    install: Effect.fn("Installer.install")(function* (checkout, request, mode) {
      const outcome = yield* Plan.exclusively(checkout, mode, Plan.carryOut(planInstall(checkout, request), mode))
      // The artifact has a writer and a lock of its own.
      if (outcome.settings && mode === "apply") yield* TeamSettings.write(outcome.settings)
      return outcome
    }, withServices),
    uninstall: (checkout, mode) => {
      const planning = Effect.flatMap(SiteState.readProject(checkout), ProjectPlans.uninstall)
      return withServices(Plan.exclusively(checkout, mode, Plan.carryOut(planning, mode)))
    },
  })
})

/** `install` and `uninstall` return their plan, which they have also applied if the mode is "apply". */
export class Installer extends Context.Service<
  Installer,
  {
    /** Checks the folder that the user typed, or else the default one, and spells it as the host's config needs it. */
    readonly worktreeRoot: (
      checkout: string,
      named: ReadonlyArray<string>,
      typed: string | undefined,
    ) => Effect.Effect<string, WorktreeGrant.GrantRefused | GitError, Rulebook>
    readonly install: (
      checkout: string,
      request: InstallRequest,
      mode: Plan.RunMode,
    ) => Effect.Effect<InstallOutcome, InstallError, Rulebook>
    /** Unwires every host, and keeps the artifact. */
    readonly uninstall: (
      checkout: string,
      mode: Plan.RunMode,
    ) => Effect.Effect<ProjectPlans.UninstallPlan, UninstallError>
  }
>()("workspacejson-codex/services/Installer") {
  static readonly layerNoDeps: Layer.Layer<Installer, never, InstallerServices> = Layer.effect(Installer, make)
}
