/** Every host that wjson can be wired to. To add one, write its record in a folder of its own and list it here. */
import * as Layer from "effect/Layer"
import { HostRegistry } from "../services/install/HostRegistry.ts"
import { host as claude } from "./claude/Host.ts"
import { host as codex } from "./codex/Host.ts"
import { host as copilot } from "./copilot/Host.ts"
import { host as cursor } from "./cursor/Host.ts"
import { host as gemini } from "./gemini/Host.ts"
import type { Host } from "./Host.ts"

export const IDS = ["codex", "claude", "gemini", "copilot", "cursor"] as const
export type HostId = (typeof IDS)[number]

export const HOSTS: Readonly<Record<HostId, Host>> = { codex, claude, gemini, copilot, cursor }

/** What `install` wires when no host is named. */
export const DEFAULT: HostId = "codex"

export const ALL: ReadonlyArray<readonly [HostId, Host]> = IDS.map((id) => [id, HOSTS[id]])

export const nameOf = (id: string): string => ALL.find(([known]) => known === id)?.[1].name ?? id

export const layer: Layer.Layer<HostRegistry> = Layer.succeed(HostRegistry, { all: ALL, defaultId: DEFAULT })
