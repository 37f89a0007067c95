/** Tells from an event which host sent it. A flag could not: Copilot, Cursor and VS Code also run Claude Code's hooks. */
import * as Predicate from "effect/Predicate"
import * as Claude from "./claude/Protocol.ts"
import { protocol as codex } from "./codex/Protocol.ts"
import * as Copilot from "./copilot/Protocol.ts"
import * as Cursor from "./cursor/Protocol.ts"
import * as Gemini from "./gemini/Protocol.ts"
import type { Protocol } from "./Protocol.ts"
import * as VsCode from "./vscode/Protocol.ts"

/**
 * Codex's protocol is the default, since scripts written for @workspacejson/codex-mcp rely on it. It also answers input
 * that is no event at all.
 */
export const DEFAULT: Protocol = codex

/**
 * The order matters: Gemini's and VS Code's events have Copilot's `timestamp`, and Copilot and Cursor use Claude Code's
 * tool names.
 */
const OTHERS = [Cursor, Gemini, VsCode, Copilot, Claude]

export const forEvent = (raw: unknown): Protocol =>
  (Predicate.isObject(raw) ? OTHERS.find(({ recognises }) => recognises(raw))?.protocol : undefined) ?? DEFAULT
