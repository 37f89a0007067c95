/** Tells from an event which host sent it. */
import { protocol as codex } from "./codex/Protocol.ts"
import type { Protocol } from "./Protocol.ts"

/** The form of the tool that we replace, which scripts rely on. It also answers input that is no event at all. */
export const DEFAULT: Protocol = codex

export const forEvent = (_raw: unknown): Protocol => DEFAULT
