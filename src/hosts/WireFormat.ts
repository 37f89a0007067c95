/** What the hosts' hook formats have in common. Each host's protocol supplies its own names. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"
import type { ProposedEdit } from "../domain/change/ProposedEdit.ts"
import {
  type BeforeEdit,
  type ContextReset,
  EventUnusable,
  type HookEvent,
  type Sender,
} from "../domain/hook/HookEvent.ts"
import type { Continue, Reply } from "../domain/hook/Reply.ts"
import * as Lazy from "../domain/Lazy.ts"
import type { Protocol } from "./Protocol.ts"

export type Decoded = Result.Result<HookEvent, EventUnusable>

export const optionalText = Schema.optionalKey(Schema.NullOr(Schema.String))

/** Decodes a host's event, then translates it. The schema is built on first use, since a process hears one host. */
export const decoder = <Event>(
  host: string,
  schema: () => Schema.Codec<Event>,
  translate: (event: Event) => Decoded,
): Protocol["decode"] => {
  const parser = Lazy.once(() => SchemaParser.decodeUnknownResult(schema()))
  return (raw) =>
    parser()(raw).pipe(
      Result.mapError(() => new EventUnusable({ detail: `is not a ${host} event` })),
      Result.flatMap(translate),
    )
}

export const ignored = (sender: Sender, why: string): Decoded => Result.succeed({ ...sender, _tag: "Ignored", why })

/** The values of a SessionStart's `source` after which the model has lost what we told it. */
export const RESETS: Readonly<Record<string, ContextReset["cause"]>> = { compact: "compacted", fork: "forked" }

/** What a host calls the arguments of its tools that edit one file. */
export interface EditArguments {
  readonly path: ReadonlyArray<string>
  readonly content: ReadonlyArray<string>
  readonly before: string
  readonly after: string
  readonly everywhere?: string
}

/** The edit that one call's arguments describe, or undefined if they name no file. */
export const editIn = (input: unknown, names: EditArguments): ProposedEdit | undefined => {
  if (!Predicate.isObject(input)) return undefined
  const text = (keys: ReadonlyArray<string>): string | undefined =>
    keys.map((key) => input[key]).find(Predicate.isString)
  const path = text(names.path)
  const before = text([names.before])
  const after = text([names.after])
  if (!path) return undefined
  // Replacing no text is how these tools create a file.
  const content = before === "" ? after : text(names.content)
  if (content !== undefined) return { _tag: "Write", path, content }
  if (before === undefined || after === undefined) return { _tag: "Unspecified", path }
  const everywhere = names.everywhere !== undefined && input[names.everywhere] === true
  return { _tag: "Replace", path, before, after, everywhere }
}

/** The event for a call of a tool that edits one file. */
export const oneFileEdit = (
  sender: Sender,
  input: unknown,
  names: EditArguments,
  traits: Pick<BeforeEdit, "defersAdvice" | "landsLater"> = {},
): Result.Result<BeforeEdit, EventUnusable> => {
  const edit = editIn(input, names)
  return edit === undefined
    ? Result.fail(new EventUnusable({ detail: "names no file", sender }))
    : Result.succeed({ ...sender, ...traits, _tag: "BeforeEdit", edits: [edit], tool: "one file" })
}

/**
 * The event for a call that may edit several files, on a host that asks about all of a message's edits before it
 * applies any. `lack` says what is wrong with a call that has no edits.
 */
export const batchEdit = (sender: Sender, edits: ReadonlyArray<ProposedEdit> | undefined, lack: string): Decoded =>
  edits === undefined
    ? Result.fail(new EventUnusable({ detail: lack, sender }))
    : Result.succeed({ ...sender, _tag: "BeforeEdit", edits, tool: "batch", landsLater: true })

/** A reply with its fields inside `hookSpecificOutput`, and perhaps a line for the person. */
export const nested = (
  hookEventName: string,
  fields: Readonly<Record<string, string>>,
  systemMessage?: string,
): string => JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields }, systemMessage })

export const block = (reason: string, systemMessage?: string): string =>
  JSON.stringify({ decision: "block", reason, systemMessage })

export const toUser = (systemMessage: string): string => JSON.stringify({ systemMessage })

/** A reply in Claude Code's form, which Copilot reads too. They differ only in how a turn is best continued. */
export const inNestedForm = (reply: Reply, continuation: (reply: Continue) => string): string | undefined => {
  switch (reply._tag) {
    case "Silence":
      return undefined
    case "Advice":
      return nested("PreToolUse", { additionalContext: reply.text })
    case "Deny":
      return nested("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: reply.text })
    case "Continue":
      return continuation(reply)
    case "Notice":
      return toUser(reply.text)
  }
}
