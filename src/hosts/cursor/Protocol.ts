/** Cursor's hook events and replies, as its documentation and the hook executor in its SDK give them. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { BeforeEdit, Sender } from "../../domain/hook/HookEvent.ts"
import type { Reply } from "../../domain/hook/Reply.ts"
import type { Protocol } from "../Protocol.ts"
import * as WireFormat from "../WireFormat.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["Write", "Delete"]

/**
 * Cursor's SDK uses the first name in each list. The editor's names are not documented, so likely ones are tried too.
 */
const EDIT_ARGUMENTS: WireFormat.EditArguments = {
  path: ["file_path", "path"],
  content: ["content", "contents"],
  before: "old_string",
  after: "new_string",
  everywhere: "replace_all",
}

/** Cursor discards any context that is longer than this. */
const MOST_CONTEXT = 10_000

export const recognises = (raw: Readonly<Record<string, unknown>>): boolean => "conversation_id" in raw

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    conversation_id: WireFormat.optionalText,
    generation_id: WireFormat.optionalText,
    workspace_roots: Schema.optionalKey(Schema.Array(Schema.String)),
    cwd: WireFormat.optionalText,
    prompt: WireFormat.optionalText,
    status: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_use_id: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

/** On Windows, Cursor gives a path as a URL would have it: `/c:/proj` for `c:/proj`. */
const asNative = (path: string): string => path.replace(/^\/(?=[a-z]:(\/|$))/i, "")

const withNativePaths = (event: BeforeEdit, isDeletion: boolean): BeforeEdit => ({
  ...event,
  edits: event.edits.map((edit) => {
    const path = asNative(edit.path)
    return isDeletion ? { _tag: "Delete", path } : { ...edit, path }
  }),
})

const translate = (event: ReturnType<typeof schema>["Type"]): WireFormat.Decoded => {
  const { hook_event_name: name, tool_name: tool, status } = event
  const roots = (event.workspace_roots ?? []).map(asNative)
  const sender: Sender = {
    host: "cursor",
    session: event.conversation_id || undefined,
    // If the event has neither id, all such events look alike, so the install that answered the first answers them all.
    id: `${name} ${event.tool_use_id || event.generation_id}`,
    cwd: event.cwd ? asNative(event.cwd) : roots[0],
  }
  if (tool && !EDIT_TOOLS.includes(tool)) return WireFormat.ignored(sender, `${tool} is not an edit tool`)
  switch (name) {
    case "preToolUse":
      return Result.map(WireFormat.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS), (edit) =>
        withNativePaths(edit, tool === "Delete"),
      )
    case "beforeSubmitPrompt": {
      const otherRoots = roots.filter((root) => root !== sender.cwd)
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt: event.prompt ?? undefined, otherRoots })
    }
    case "preCompact":
      return Result.succeed({ ...sender, _tag: "ContextReset", cause: "compacted" })
    case "stop":
      return status && status !== "completed"
        ? WireFormat.ignored(sender, `the turn ended as ${status}`)
        : Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return WireFormat.ignored(sender, `${name} is not an event of ours`)
  }
}

const fieldsOf = (reply: Reply): object => {
  switch (reply._tag) {
    case "Deny":
      return { permission: "deny", agent_message: reply.text, user_message: reply.text }
    case "Advice":
      return { additional_context: reply.text.slice(0, MOST_CONTEXT) }
    case "Continue":
      return { followup_message: reply.text }
    // Cursor cannot show a notice. The reply is still printed, since Cursor records a hook that prints nothing as
    // failed.
    case "Notice":
    case "Silence":
      return {}
  }
}

export const protocol: Protocol = {
  decode: WireFormat.decoder("Cursor", schema, translate),
  encode: (_event, reply) => JSON.stringify(fieldsOf(reply)),
}
