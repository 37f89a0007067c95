/** What each host is to be given, from what was asked for. */
import type { HookMode } from "../domain/install/Site.ts"
import type { Wishes } from "../services/install/Installer.ts"
import type { Survey } from "../services/install/Survey.ts"
import type { Host } from "./Host.ts"
import { DEFAULT, type HostId } from "./Hosts.ts"

export interface Request {
  readonly hosts: ReadonlyArray<HostId>
  /** "any" keeps a host's mode if it has hooks, and undefined also leaves it without them if it has none. */
  readonly hook: HookMode | "any" | undefined
  readonly worktreeRoot?: string | undefined
}

/** The quickest way to check an edit that the host has. */
export const bestMode = ({ probe }: Host): HookMode => (probe.residentEdit === undefined ? "process" : "resident")

/** A request that asks for nothing only refreshes what is installed, if anything is. */
export const inProject = ({ hosts }: Survey<HostId, Host>, request: Request): Wishes => {
  const { hook, worktreeRoot } = request
  const isUpgrade = hook === undefined && worktreeRoot === undefined && hosts.some(({ isInstalled }) => isInstalled)
  const named = request.hosts.length > 0 || isUpgrade ? request.hosts : [DEFAULT]
  return Object.fromEntries(
    hosts
      .filter(({ id }) => named.includes(id))
      .map(({ id, host, hook: present }) => [
        id,
        { hook: hook === "any" ? (present ?? "process") : hook === "resident" ? bestMode(host) : hook, worktreeRoot },
      ]),
  )
}
