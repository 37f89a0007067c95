/** Chooses how one host is wired for this user: through a plugin where that keeps its settings portable, or its config. */
import * as Effect from "effect/Effect"
import * as FoundConfig from "../../domain/install/FoundConfig.ts"
import type { Plugin } from "../../domain/install/Plugin.ts"
import { Disk } from "../system/Disk.ts"
import type { Settings } from "../system/Settings.ts"
import * as Plan from "./Plan.ts"
import * as Plugins from "./Plugins.ts"
import { Prober } from "./Prober.ts"
import * as SiteState from "./SiteState.ts"
import type { PlanError } from "./Step.ts"
import * as UserPlans from "./UserPlans.ts"

export type HostSetupError = PlanError | Plan.ApplyError
type HostWork = Effect.fn.Return<UserPlans.HostPlan, HostSetupError, Plan.ApplyServices | Settings>

/** Whether the host is on this machine. Finding out starts nothing. */
export const isPresent = Effect.fn("HostSetup.isPresent")(function* ({ site, host }: SiteState.HostState) {
  const prober = yield* Prober
  const disk = yield* Disk
  return (yield* prober.isOnPath(host.program)) || (yield* disk.stat(host.userFolder(site))) !== undefined
})

export const remove = Effect.fn("HostSetup.remove")(function* (
  state: SiteState.HostState,
  mode: Plan.RunMode,
): HostWork {
  const { failedRuns, remarks = [], ...plan } = yield* Plan.carryOut(UserPlans.removal(state), mode)
  return { ...plan, remarks: [...remarks, ...failedRuns.map(({ message }) => `${message}.`)] }
})

/**
 * Replaces a plugin with entries in the host's config. Those are planned after the removal has been applied, since the
 * host's program may rewrite the same file.
 */
const replacePlugin = Effect.fnUntraced(function* (state: SiteState.HostState, mode: Plan.RunMode) {
  const removed = yield* remove(state, mode)
  return { removed, added: yield* Plan.carryOut(UserPlans.throughConfig(state), mode) }
})

/** Whether an earlier release's plugin is approved and in working order, and is the host's only wiring. */
const isWorthKeeping = Effect.fnUntraced(function* (state: SiteState.HostState, plugin: Plugin) {
  if (!plugin.holdsApproval || !state.configs.every(FoundConfig.isWired)) return false
  return (
    (yield* Plugins.isRegistered(plugin)) && !(yield* SiteState.withOwnConfigs(state)).configs.some(FoundConfig.isWired)
  )
})

const keptPlugin = (id: string): string =>
  `The plugin of an earlier setup stays, and with it your approval of its hooks. It puts this machine's home in the agent's config, and its server misses a git config that XDG_CONFIG_HOME locates. If you share that config between machines or set that variable, run wjson setup --remove --host ${id}, then wjson setup, and approve the hooks again.`

/** Wires a host by one route only, so that it never has our hooks twice. */
export const add = Effect.fn("HostSetup.add")(function* (state: SiteState.HostState, mode: Plan.RunMode): HostWork {
  const { site, id, host } = state
  const prober = yield* Prober
  const hasPlugin = state.pluginFolder !== undefined
  const plugin = host.plugin?.(site, yield* Plugins.folderOf(id))
  const isOnPath = yield* prober.isOnPath(host.program)
  if (hasPlugin && !isOnPath)
    return { site, steps: [], remarks: [`${host.program} is not on PATH, so its plugin stays as it is.`] }
  if (plugin?.installation && isOnPath && (hasPlugin || !state.isInstalled))
    return yield* Plan.carryOut(UserPlans.throughPlugin(state, plugin, plugin.installation), mode).pipe(
      Effect.catchTag("ProbeFailed", ({ message }) =>
        Effect.map(replacePlugin(state, mode), ({ added }) => ({
          ...added,
          remarks: [`${message}. Its user-level config is used instead.`],
        })),
      ),
    )
  if (!plugin || !hasPlugin) return yield* Plan.carryOut(UserPlans.throughConfig(state), mode)
  if (yield* isWorthKeeping(state, plugin)) return { site, steps: [], remarks: [keptPlugin(id)] }
  // An earlier release's plugin goes only once it is known that the config can take its place.
  yield* Plan.requireWritable(yield* UserPlans.throughConfig(state))
  const { removed, added } = yield* replacePlugin(state, mode)
  return { ...added, ...removed, steps: [...removed.steps, ...added.steps] }
})
