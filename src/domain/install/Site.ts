/** Where an install goes, and what it is asked to do there. */
import * as Key from "../Key.ts"
import * as Text from "../Text.ts"
import type { Pins } from "./Pin.ts"

/** Where the configured commands find the bundles. */
export type RuntimeLocation =
  /** In the checkout, committed with it. With `pins`, the commands run only a copy that matches them. */
  | { readonly _tag: "Copied"; readonly pins?: Pins }
  /** In `node_modules` or on PATH. */
  | { readonly _tag: "Linked" }
  /** In a folder of this user's, outside every repository. `fromHome` is absolute only if it lies outside the home. */
  | { readonly _tag: "Personal"; readonly folder: string; readonly fromHome: string }

/** The locations that a team can choose between. */
export type TeamRuntime = "Copied" | "Linked"

export interface Site {
  readonly scope: "project" | "user"
  /** The top of the checkout, or the user's home. */
  readonly root: string
  readonly runtime: RuntimeLocation
  /** The user's home and environment, which say where a host keeps its user-level files. */
  readonly home: string
  readonly env: Readonly<Record<string, string | undefined>>
}

/** A file's name for a message: from the top of the checkout, or from `~`. */
export const displayName = ({ scope, root }: Site, file: string): string => {
  const key = Key.fromHost(root, file)
  return key === undefined ? Text.fileName(file) : `${scope === "user" ? "~/" : ""}${Text.fileName(key)}`
}

/** Whether an edit is checked by a process of its own, or by the MCP server that is already running. */
export type HookMode = "process" | "resident"

/** What one host is to be given. */
export interface Wish {
  /** Undefined wires the MCP server alone. */
  readonly hook: HookMode | undefined
  /** A folder of linked worktrees for the host's sandbox to open. Undefined leaves any earlier grant as it is. */
  readonly worktreeRoot?: string | undefined
}
