/**
 * Copilot CLI's hook events and replies, in the form that it uses for hooks declared under Claude Code's event names.
 * Ours are declared that way, so one form serves whether Copilot found the hook in its own config or in Claude Code's.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import type { Continue } from "../../domain/hook/Reply.ts"
import * as ApplyPatch from "../ApplyPatch.ts"
import type { Protocol } from "../Protocol.ts"
import * as Wire from "../Wire.ts"

/** Claude Code's names, though the arguments keep Copilot's. A patch is an `Edit` too. */
export const EDIT_TOOLS: ReadonlyArray<string> = ["Edit", "Write"]

const EDIT_ARGUMENTS: Wire.EditArguments = {
  path: ["path"],
  content: ["file_text"],
  before: "old_str",
  after: "new_str",
}

const NOTIFICATION = "<system_notification>"

export const recognises = (raw: Readonly<Record<string, unknown>>): boolean => "timestamp" in raw

const schema = () =>
  Schema.Struct({
    /** Absent from the events that it has only in its own form. */
    hook_event_name: Wire.optionalText,
    /** A subagent has a session of its own. */
    session_id: Wire.optionalText,
    agent_id: Wire.optionalText,
    parent_agent_id: Wire.optionalText,
    timestamp: Schema.Unknown,
    cwd: Wire.optionalText,
    prompt: Wire.optionalText,
    tool_name: Wire.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): Wire.Decoded => {
  const { hook_event_name: name, tool_name: tool, tool_input: input } = event
  const sender: Sender = {
    host: "copilot",
    session: event.parent_agent_id || event.session_id || undefined,
    agent: event.agent_id || undefined,
    // Every hook of one event is given the same time.
    id: `${name} ${event.timestamp}`,
    cwd: event.cwd || undefined,
  }
  switch (name) {
    case "PreToolUse":
      if (!EDIT_TOOLS.includes(tool ?? "")) return Wire.ignored(sender, `${tool} is not an edit tool`)
      // `str_replace_editor` is an Edit whatever its command, though this one only reads.
      if (Predicate.isObject(input) && input.command === "view") return Wire.ignored(sender, "a view changes nothing")
      return Predicate.isString(input)
        ? Wire.batchEdit(sender, ApplyPatch.parse(input), "holds no patch")
        : Wire.oneFileEdit(sender, input, EDIT_ARGUMENTS, { landsLater: true })
    case "PreCompact":
      return Result.succeed({ ...sender, _tag: "ContextReset", cause: "compacted" })
    case "UserPromptSubmit": {
      const prompt = event.prompt ?? ""
      // The parent stops without saying that a subagent is at work, so a new turn here would hide that one's edits.
      if (prompt.startsWith(`${NOTIFICATION}\nAgent `)) return Wire.ignored(sender, "a background subagent has ended")
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt, isAutomatic: prompt.startsWith(NOTIFICATION) })
    }
    // A subagent raises this as well as SubagentStop.
    case "Stop":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return Wire.ignored(sender, `${name} is not an event of ours`)
  }
}

/** Copilot CLI shows no `systemMessage`. It does show a line of progress, which it takes out before it reads the reply. */
const continuation = ({ text, notice }: Continue): string =>
  notice === undefined
    ? Wire.block(text)
    : `${JSON.stringify({ type: "progress", message: notice })}\n${Wire.block(text)}`

export const protocol: Protocol = {
  decode: Wire.decoder("Copilot CLI", schema, translate),
  encode: (_event, reply) => Wire.inNestedForm(reply, continuation),
}
