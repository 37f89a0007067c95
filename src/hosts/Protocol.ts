/**
 * How the hook reads one host's events and writes its replies. It is kept apart from `Host`, so that the hook loads no
 * installer.
 */
import type * as Result from "effect/Result"
import type { EventUnusable, HookEvent } from "../domain/hook/HookEvent.ts"
import type { Reply } from "../domain/hook/Reply.ts"

export interface Protocol {
  readonly decode: (raw: unknown) => Result.Result<HookEvent, EventUnusable>
  /** The JSON to answer with, or undefined to say nothing. `event` is undefined if it could not be decoded. */
  readonly encode: (event: HookEvent | undefined, reply: Reply) => string | undefined
}
