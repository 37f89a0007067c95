/** What the MCP server knows of the hosts that call it. */
import * as Claude from "./claude/Client.ts"
import { recognises as isClaudes } from "./claude/Protocol.ts"
import * as Codex from "./codex/Client.ts"

/** The experimental capabilities that the server declares. */
export const CAPABILITIES: Readonly<Record<string, object>> = Codex.CAPABILITIES

/** The session's folder, from a call's `_meta`. Undefined on a host that starts the server in that folder. */
export const sessionFolderIn = (meta: Readonly<Record<string, unknown>> = {}): string | undefined =>
  Codex.sessionFolderIn(meta)

/** Turns the arguments of a resident check back into the event that they stand for. */
export const residentEvent = (input: Readonly<Record<string, unknown>>, sessionFolder: string | undefined): object =>
  isClaudes(input) ? Claude.residentEvent(input) : Codex.residentEvent(input, sessionFolder)

/**
 * The install that a resident check says it comes from. Only Codex needs this, since it may send the checks of one
 * install to the server of another.
 */
export const installIn = (input: Readonly<Record<string, unknown>>): string | undefined => Codex.installIn(input)
