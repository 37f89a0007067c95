/** Codex as a client of the MCP server. A plugin's server does not start in the session's folder, so each call names it. */
import { fileURLToPath } from "node:url"
import * as Schema from "effect/Schema"

const SANDBOX_STATE = "codex/sandbox-state-meta"

/** Codex sends the session's folder only to a server that declares these. */
export const CAPABILITIES: Readonly<Record<string, object>> = { [SANDBOX_STATE]: {} }

const hasSandboxCwd = Schema.is(Schema.Struct({ sandboxCwd: Schema.String }))
const hasWorkspaces = Schema.is(Schema.Struct({ workspaces: Schema.Record(Schema.String, Schema.Unknown) }))

export const sessionFolderIn = (meta: Readonly<Record<string, unknown>>): string | undefined => {
  const state = meta[SANDBOX_STATE]
  const turn = meta["x-codex-turn-metadata"]
  if (hasSandboxCwd(state))
    return state.sandboxCwd.startsWith("file:") ? fileURLToPath(state.sandboxCwd) : state.sandboxCwd
  return hasWorkspaces(turn) ? Object.keys(turn.workspaces)[0] : undefined
}

/** The event as a hook process would get it. */
export const residentEvent = (input: Readonly<Record<string, unknown>>, sessionFolder: string | undefined): object => ({
  ...input,
  hook_event_name: "PreToolUse",
  workspace_cwd: sessionFolder ?? null,
})

/**
 * A project's server replaces the user's of the same name, and gets the user's resident checks too. So those checks say
 * which install they come from.
 */
export const installIn = (input: Readonly<Record<string, unknown>>): string | undefined =>
  input.install === "user" ? "user" : undefined
