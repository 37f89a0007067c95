/** Codex as a client of the MCP server. A plugin's server does not start in the session's folder, so each call names it. */
import { fileURLToPath } from "node:url"
import * as Schema from "effect/Schema"

const SANDBOX_STATE = "codex/sandbox-state-meta"

/** Declaring these makes Codex send the folder. */
export const CAPABILITIES: Readonly<Record<string, object>> = { [SANDBOX_STATE]: {} }

const hasSandboxCwd = Schema.is(Schema.Struct({ sandboxCwd: Schema.String }))
const hasWorkspaces = Schema.is(Schema.Struct({ workspaces: Schema.Record(Schema.String, Schema.Unknown) }))

export const sessionFolderIn = (meta: Readonly<Record<string, unknown>>): string | undefined => {
  const [state, turn] = [meta[SANDBOX_STATE], meta["x-codex-turn-metadata"]]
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

/** A project's server replaces the user's of the same name and gets its calls too, so those name their install. */
export const speakerIn = (input: Readonly<Record<string, unknown>>): string | undefined =>
  input.install === "user" ? "user" : undefined
