/** Gemini CLI's hook events and replies. Its subagents' events look like their parent's. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import type { Protocol } from "../Protocol.ts"
import * as Wire from "../Wire.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["replace", "write_file"]

const EDIT_ARGUMENTS: Wire.EditArguments = {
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
    session_id: Wire.optionalText,
    timestamp: Wire.optionalText,
    cwd: Wire.optionalText,
    prompt: Wire.optionalText,
    tool_name: Wire.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): Wire.Decoded => {
  const { hook_event_name: name, tool_name: tool, timestamp } = event
  const sender: Sender = {
    host: "gemini",
    session: event.session_id || undefined,
    // Every hook of one event is given the same time.
    id: timestamp ? `${name} ${timestamp}` : undefined,
    cwd: event.cwd || undefined,
  }
  if (tool && !EDIT_TOOLS.includes(tool)) return Wire.ignored(sender, `${tool} is not an edit tool`)
  switch (name) {
    case "BeforeTool":
      return Wire.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS, { defersAdvice: true })
    case "AfterTool":
      return Result.succeed({ ...sender, _tag: "AfterEdit" })
    case "BeforeAgent":
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt: event.prompt ?? undefined })
    case "AfterAgent":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return Wire.ignored(sender, `${name} is not an event of ours`)
  }
}

export const protocol: Protocol = {
  decode: Wire.decoder("Gemini CLI", schema, translate),
  encode: (event, reply) => {
    switch (reply._tag) {
      case "Silence":
        return undefined
      case "Advice":
        // Context is dropped before a tool. Advice that could not be kept for afterwards goes to the person instead.
        return event?._tag === "AfterEdit"
          ? Wire.nested("AfterTool", { additionalContext: reply.text })
          : Wire.toUser(reply.text)
      case "Deny":
        return Wire.block(reply.text)
      case "Continue":
        return Wire.block(reply.text, reply.notice)
      case "Notice":
        return Wire.toUser(reply.text)
    }
  },
}
