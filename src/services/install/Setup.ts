/** Wires this user's agents for every repository, or unwires them. All of them share one copy of the runtime. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { LockBusy } from "../system/FileLock.ts"
import { Settings } from "../system/Settings.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as HostSetup from "./HostSetup.ts"
import * as Plan from "./Plan.ts"
import * as SiteState from "./SiteState.ts"
import type { InstallRefused } from "./Step.ts"
import * as UserPlans from "./UserPlans.ts"

export class NoAgentFound extends Data.TaggedError("NoAgentFound")<{
  readonly programs: ReadonlyArray<string>
  readonly remedy: string
}> {
  override get message(): string {
    return `No agent was found: none of ${this.programs.join(", ")} is on PATH or has a config folder. ${this.remedy}`
  }
}

/** One host could not be wired or unwired. That does not stop the others. */
export class HostFailed extends Data.TaggedError("HostFailed")<{
  readonly message: string
  readonly remedy?: string
}> {}

export interface HostOutcome {
  readonly state: SiteState.HostState
  readonly result: Result.Result<UserPlans.HostPlan, HostFailed>
}

export interface SetupOutcome {
  /** What copies the runtime, or removes it. A removal has no steps while a host still needs the runtime. */
  readonly runtime: Plan.Plan
  readonly hosts: ReadonlyArray<HostOutcome>
}

/** What a person would add to one of a host's configs by hand. */
export interface ManualEntries {
  readonly state: SiteState.HostState
  readonly file: string
  readonly text: string
}

type SetupError = HostSetup.HostSetupError | LockBusy
type SetupServices = SiteState.SiteServices | Plan.ApplyServices

const outcomeOf = <R>(
  state: SiteState.HostState,
  work: Effect.Effect<UserPlans.HostPlan, HostSetup.HostSetupError, R>,
  ifUnwritable: string,
): Effect.Effect<HostOutcome, never, R> =>
  work.pipe(
    Effect.catchTags({
      DiskError: ({ message }) => Effect.fail(new HostFailed({ message, remedy: ifUnwritable })),
      InstallRefused: ({ message }) => Effect.fail(new HostFailed({ message })),
      ProbeFailed: ({ message }) => Effect.fail(new HostFailed({ message })),
    }),
    Effect.result,
    Effect.map((result) => ({ state, result })),
  )

/** The named hosts, or with none named, those on this machine. One that is set up is always included, to refresh it. */
const choose = Effect.fn("Setup.choose")(function* (named: ReadonlyArray<string>) {
  const { site, hosts } = yield* SiteState.readUser
  const chosen = yield* Effect.filter(hosts, (state) => {
    if (state.isInstalled) return Effect.succeed(true)
    return named.length > 0 ? Effect.succeed(named.includes(state.id)) : HostSetup.isPresent(state)
  })
  if (chosen.length > 0) return { site, chosen }
  return yield* new NoAgentFound({ programs: hosts.map(({ host }) => host.program), remedy: "Name one with --host." })
})

const among = (
  named: ReadonlyArray<string>,
  hosts: ReadonlyArray<SiteState.HostState>,
): ReadonlyArray<SiteState.HostState> => hosts.filter(({ id }) => named.length === 0 || named.includes(id))

const add = Effect.fn("Setup.add")(function* (named: ReadonlyArray<string>, mode: Plan.RunMode) {
  const { site, chosen } = yield* choose(named)
  const runtime = yield* Plan.carryOut(UserPlans.copyRuntime(site), mode)
  const hosts = yield* Effect.forEach(chosen, (state) => {
    const remedy = `If you keep that file read-only, wjson setup --print --host ${state.id} shows the entries to add to it.`
    return outcomeOf(state, HostSetup.add(state, mode), remedy)
  })
  const isRuntimeUsed = (yield* SiteState.readUser).hosts.some(({ isInstalled }) => isInstalled)
  if (!isRuntimeUsed) yield* Plan.carryOut(UserPlans.clear(site), mode)
  return { runtime, hosts }
})

const remove = Effect.fn("Setup.remove")(function* (named: ReadonlyArray<string>, mode: Plan.RunMode) {
  const user = yield* SiteState.readUser
  const installed = user.hosts.filter(({ isInstalled }) => isInstalled)
  const remedy = "If you keep that file read-only, take the wjson entries out of it, then run this again."
  const hosts = yield* Effect.forEach(among(named, installed), (state) =>
    outcomeOf(state, HostSetup.remove(state, mode), remedy),
  )
  const isRuntimeUsed = hosts.filter(({ result }) => Result.isSuccess(result)).length < installed.length
  if (isRuntimeUsed) return { runtime: { site: user.site, steps: [] }, hosts }
  return { runtime: yield* Plan.carryOut(UserPlans.clear(user.site), mode), hosts }
})

const manualEntries = Effect.fn("Setup.manualEntries")(function* (named: ReadonlyArray<string>) {
  const entries: Array<ManualEntries> = []
  for (const state of among(named, (yield* choose(named)).chosen)) {
    const own = yield* SiteState.withOwnConfigs(state)
    for (const { config } of own.configs) {
      const text = yield* ConfigSteps.entriesAlone(config, UserPlans.wishFor(state), ConfigSteps.dataIn(own))
      if (text !== undefined) entries.push({ state, file: config.file, text })
    }
  }
  return entries
})

const make = Effect.gen(function* () {
  const { home } = yield* Settings
  const withServices = Effect.provideContext(yield* Effect.context<SetupServices>())
  return Setup.of({
    add: (named, mode) => withServices(Plan.exclusively(home(), mode, add(named, mode))),
    remove: (named, mode) => withServices(Plan.exclusively(home(), mode, remove(named, mode))),
    manualEntries: (named) => withServices(manualEntries(named)),
  })
})

/** `named` holds the ids of the hosts that the user named. The plans are also applied if the mode is "apply". */
export class Setup extends Context.Service<
  Setup,
  {
    /** Wires the named hosts, or else every one on this machine, and refreshes those that are wired already. */
    readonly add: (
      named: ReadonlyArray<string>,
      mode: Plan.RunMode,
    ) => Effect.Effect<SetupOutcome, SetupError | NoAgentFound>
    /** Unwires the named hosts, or else all. The runtime goes with the last of them. */
    readonly remove: (named: ReadonlyArray<string>, mode: Plan.RunMode) => Effect.Effect<SetupOutcome, SetupError>
    /** For a person who keeps their configs read-only. It writes nothing. */
    readonly manualEntries: (
      named: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<ManualEntries>, InstallRefused | NoAgentFound>
  }
>()("workspacejson-codex/services/Setup") {
  static readonly layerNoDeps: Layer.Layer<Setup, never, SetupServices> = Layer.effect(Setup, make)
}
