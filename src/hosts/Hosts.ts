/** Every host that wjson can be wired to. To add one, write its record in a folder of its own and list it here. */
import { host as codex } from "./codex/Host.ts"
import type { Host } from "./Host.ts"

export const IDS = ["codex"] as const
export type HostId = (typeof IDS)[number]

export const HOSTS: Readonly<Record<HostId, Host>> = { codex }

/** What `install` wires when no host is named. */
export const DEFAULT: HostId = "codex"

export const ALL: ReadonlyArray<readonly [HostId, Host]> = IDS.map((id) => [id, HOSTS[id]])
