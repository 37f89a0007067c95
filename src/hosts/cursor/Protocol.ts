/** Cursor's hook events and replies, as its documentation and the hook executor in its SDK give them. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { BeforeEdit, Sender } from "../../domain/hook/HookEvent.ts"
import type { Reply } from "../../domain/hook/Reply.ts"
import type { Protocol } from "../Protocol.ts"
import * as Wire from "../Wire.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["Write", "Delete"]

/** The SDK sends the first name of each. The editor's are not documented, so the likely ones are tried too. */
const EDIT_ARGUMENTS: Wire.EditArguments = {
  path: ["file_path", "path"],
  content: ["content", "contents"],
  before: "old_string",
  after: "new_string",
  everywhere: "replace_all",
}

/** Cursor drops longer context whole. */
const MOST_CONTEXT = 10_000

export const recognises = (raw: Readonly<Record<string, unknown>>): boolean => "conversation_id" in raw

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    conversation_id: Wire.optionalText,
    generation_id: Wire.optionalText,
    workspace_roots: Schema.optionalKey(Schema.Array(Schema.String)),
    cwd: Wire.optionalText,
    prompt: Wire.optionalText,
    status: Wire.optionalText,
    tool_name: Wire.optionalText,
    tool_use_id: Wire.optionalText,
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

const translate = (event: ReturnType<typeof schema>["Type"]): Wire.Decoded => {
  const { hook_event_name: name, tool_name: tool, status } = event
  const roots = (event.workspace_roots ?? []).map(asNative)
  const sender: Sender = {
    host: "cursor",
    session: event.conversation_id || undefined,
    // With neither id, the install that answered the first such event answers them all.
    id: `${name} ${event.tool_use_id || event.generation_id}`,
    cwd: event.cwd ? asNative(event.cwd) : roots[0],
  }
  if (tool && !EDIT_TOOLS.includes(tool)) return Wire.ignored(sender, `${tool} is not an edit tool`)
  switch (name) {
    case "preToolUse":
      return Result.map(Wire.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS), (edit) =>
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
        ? Wire.ignored(sender, `the turn ended as ${status}`)
        : Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return Wire.ignored(sender, `${name} is not an event of ours`)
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
    // It shows a person nothing unless the hook blocks, and records a hook that prints nothing as failed.
    case "Notice":
    case "Silence":
      return {}
  }
}

export const protocol: Protocol = {
  decode: Wire.decoder("Cursor", schema, translate),
  encode: (_event, reply) => JSON.stringify(fieldsOf(reply)),
}
