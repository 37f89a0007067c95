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
import * as WireFormat from "../WireFormat.ts"

/**
 * Copilot gives its tools Claude Code's names here, but keeps its own names for their arguments. A patch is an `Edit`
 * too.
 */
export const EDIT_TOOLS: ReadonlyArray<string> = ["Edit", "Write"]

const EDIT_ARGUMENTS: WireFormat.EditArguments = {
  path: ["path"],
  content: ["file_text"],
  before: "old_str",
  after: "new_str",
}

const NOTIFICATION = "<system_notification>"

export const recognises = (raw: Readonly<Record<string, unknown>>): boolean => "timestamp" in raw

const schema = () =>
  Schema.Struct({
    /** Absent from events that Claude Code has no name for. */
    hook_event_name: WireFormat.optionalText,
    /** A subagent has a session of its own. */
    session_id: WireFormat.optionalText,
    agent_id: WireFormat.optionalText,
    parent_agent_id: WireFormat.optionalText,
    timestamp: Schema.Unknown,
    cwd: WireFormat.optionalText,
    prompt: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): WireFormat.Decoded => {
  const { hook_event_name: name, tool_name: tool, tool_input: input } = event
  const sender: Sender = {
    host: "copilot",
    session: event.parent_agent_id || event.session_id || undefined,
    agent: event.agent_id || undefined,
    // The host gives every hook of one event the same timestamp, so it can serve as the event's id.
    id: `${name} ${event.timestamp}`,
    cwd: event.cwd || undefined,
  }
  switch (name) {
    case "PreToolUse":
      if (!EDIT_TOOLS.includes(tool ?? "")) return WireFormat.ignored(sender, `${tool} is not an edit tool`)
      // `str_replace_editor` is an Edit whatever its command, though this one only reads.
      if (Predicate.isObject(input) && input.command === "view")
        return WireFormat.ignored(sender, "a view changes nothing")
      return Predicate.isString(input)
        ? WireFormat.batchEdit(sender, ApplyPatch.parse(input), "holds no patch")
        : WireFormat.oneFileEdit(sender, input, EDIT_ARGUMENTS, { landsLater: true })
    case "PreCompact":
      return Result.succeed({ ...sender, _tag: "ContextReset", cause: "compacted" })
    case "UserPromptSubmit": {
      const prompt = event.prompt ?? ""
      // This prompt starts no turn. Copilot does not say that a background subagent is at work when its parent stops,
      // so a new turn here would hide that subagent's edits.
      if (prompt.startsWith(`${NOTIFICATION}\nAgent `))
        return WireFormat.ignored(sender, "a background subagent has ended")
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt, isAutomatic: prompt.startsWith(NOTIFICATION) })
    }
    // A subagent raises this as well as SubagentStop.
    case "Stop":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return WireFormat.ignored(sender, `${name} is not an event of ours`)
  }
}

/**
 * Copilot CLI ignores `systemMessage`, so a notice goes out as a progress line. Copilot shows that line, and removes it
 * before it reads the reply.
 */
const continuation = ({ text, notice }: Continue): string =>
  notice === undefined
    ? WireFormat.block(text)
    : `${JSON.stringify({ type: "progress", message: notice })}\n${WireFormat.block(text)}`

export const protocol: Protocol = {
  decode: WireFormat.decoder("Copilot CLI", schema, translate),
  encode: (_event, reply) => WireFormat.inNestedForm(reply, continuation),
}
