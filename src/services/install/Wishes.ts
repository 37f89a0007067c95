/** What each host is to be given, from what was asked for. */
import type { HookMode, Wish } from "../../domain/install/Site.ts"
import type { InstallableHost } from "./HostRegistry.ts"
import type { HostState, SiteState } from "./SiteState.ts"

export interface WiringRequest {
  /** The ids of the hosts that were named. */
  readonly hosts: ReadonlyArray<string>
  /**
   * A mode installs hooks in that mode. "any" keeps a host's present mode, and gives "process" to one without hooks.
   * Undefined changes nothing.
   */
  readonly hook: HookMode | "any" | undefined
  readonly worktreeRoot?: string | undefined
}

/** The quickest way to check an edit that the host has. */
export const bestMode = ({ probe }: InstallableHost): HookMode =>
  probe.residentEdit === undefined ? "process" : "resident"

const modeFor = ({ host, hook: present }: HostState, { hook }: WiringRequest): HookMode | undefined => {
  if (hook === "any") return present ?? "process"
  return hook === "resident" ? bestMode(host) : (hook ?? present)
}

/**
 * The hosts to wire in a project, each with its wish. A host that is installed but not named is refreshed as it is. If
 * none is named, the default host is wired, except on a plain upgrade: a request for nothing new where something is
 * installed.
 */
export const inProject = (
  { hosts }: SiteState,
  request: WiringRequest,
  defaultId: string,
): ReadonlyArray<{ readonly state: HostState; readonly wish: Wish }> => {
  const { hook, worktreeRoot } = request
  const isUpgrade = hook === undefined && worktreeRoot === undefined && hosts.some(({ isInstalled }) => isInstalled)
  const named = request.hosts.length > 0 || isUpgrade ? request.hosts : [defaultId]
  return hosts.flatMap((state) => {
    if (named.includes(state.id)) return { state, wish: { hook: modeFor(state, request), worktreeRoot } }
    return state.isInstalled ? { state, wish: { hook: state.hook } } : []
  })
}
