/** Gemini CLI's hook events and replies. Its subagents' events look like their parent's. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import type { Protocol } from "../Protocol.ts"
import * as WireFormat from "../WireFormat.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["replace", "write_file"]

const EDIT_ARGUMENTS: WireFormat.EditArguments = {
  path: ["file_path"],
  content: ["content"],
  before: "old_string",
  after: "new_string",
  everywhere: "allow_multiple",
}

export const recognises = (raw: Readonly<Record<string, unknown>>): boolean =>
  /^(Before|After)[A-Z]/.test(String(raw.hook_event_name))

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    session_id: WireFormat.optionalText,
    timestamp: WireFormat.optionalText,
    cwd: WireFormat.optionalText,
    prompt: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): WireFormat.Decoded => {
  const { hook_event_name: name, tool_name: tool, timestamp } = event
  const sender: Sender = {
    host: "gemini",
    session: event.session_id || undefined,
    // The host gives every hook of one event the same timestamp, so it can serve as the event's id.
    id: timestamp ? `${name} ${timestamp}` : undefined,
    cwd: event.cwd || undefined,
  }
  if (tool && !EDIT_TOOLS.includes(tool)) return WireFormat.ignored(sender, `${tool} is not an edit tool`)
  switch (name) {
    case "BeforeTool":
      return WireFormat.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS, { defersAdvice: true })
    case "AfterTool":
      return Result.succeed({ ...sender, _tag: "AfterEdit" })
    case "BeforeAgent":
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt: event.prompt ?? undefined })
    case "AfterAgent":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return WireFormat.ignored(sender, `${name} is not an event of ours`)
  }
}

export const protocol: Protocol = {
  decode: WireFormat.decoder("Gemini CLI", schema, translate),
  encode: (event, reply) => {
    switch (reply._tag) {
      case "Silence":
        return undefined
      case "Advice":
        // Gemini drops context that is given before a tool runs, so advice is kept for AfterTool. If it could not be
        // kept, the user is shown it instead.
        return event?._tag === "AfterEdit"
          ? WireFormat.nested("AfterTool", { additionalContext: reply.text })
          : WireFormat.toUser(reply.text)
      case "Deny":
        return WireFormat.block(reply.text)
      case "Continue":
        return WireFormat.block(reply.text, reply.notice)
      case "Notice":
        return WireFormat.toUser(reply.text)
    }
  },
}
