/** Cursor's hook events and replies, as its documentation gives them. None of this has been run against Cursor. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { BeforeEdit, Sender } from "../../domain/hook/HookEvent.ts"
import type { Protocol } from "../Protocol.ts"
import * as Wire from "../Wire.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["Write", "Delete"]

/** Its documentation does not name these, so the likely names are all tried. The path alone is enough to judge by. */
const EDIT_ARGUMENTS: Wire.EditArguments = {
  path: ["file_path", "path"],
  content: ["content", "contents"],
  before: "old_string",
  after: "new_string",
  everywhere: "replace_all",
}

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

const asDeletion = (event: BeforeEdit): BeforeEdit => ({
  ...event,
  edits: event.edits.map(({ path }) => ({ _tag: "Delete", path })),
})

const translate = (event: ReturnType<typeof schema>["Type"]): Wire.Decoded => {
  const { hook_event_name: name, tool_name: tool, status } = event
  const sender: Sender = {
    host: "cursor",
    session: event.conversation_id || undefined,
    // With neither id, the install that answered the first such event answers them all.
    id: `${name} ${event.tool_use_id || event.generation_id}`,
    cwd: event.cwd || event.workspace_roots?.[0],
  }
  if (tool && !EDIT_TOOLS.includes(tool)) return Wire.ignored(sender, `${tool} is not an edit tool`)
  switch (name) {
    case "preToolUse": {
      const edit = Wire.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS, { defersAdvice: true })
      return tool === "Delete" ? Result.map(edit, asDeletion) : edit
    }
    case "postToolUse":
      return Result.succeed({ ...sender, _tag: "AfterEdit" })
    case "beforeSubmitPrompt":
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt: event.prompt ?? undefined })
    case "stop":
      return status && status !== "completed"
        ? Wire.ignored(sender, `the turn ended as ${status}`)
        : Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return Wire.ignored(sender, `${name} is not an event of ours`)
  }
}

export const protocol: Protocol = {
  decode: Wire.decoder("Cursor", schema, translate),
  encode: (event, reply) => {
    switch (reply._tag) {
      case "Silence":
        return undefined
      case "Deny":
        return JSON.stringify({ permission: "deny", agent_message: reply.text, user_message: reply.text })
      case "Continue":
        return JSON.stringify({ followup_message: reply.text })
      case "Advice":
      case "Notice":
        // It takes context only after a tool, and shows a person nothing unless the hook blocks.
        return event?._tag === "AfterEdit" ? JSON.stringify({ additional_context: reply.text }) : undefined
    }
  },
}
