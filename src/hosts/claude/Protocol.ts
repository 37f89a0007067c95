/** Claude Code's hook events and replies. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { HookEvent, Sender } from "../../domain/hook/HookEvent.ts"
import type { Protocol } from "../Protocol.ts"
import * as WireFormat from "../WireFormat.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["Edit", "Write", "NotebookEdit"]

const EDIT_ARGUMENTS: WireFormat.EditArguments = {
  path: ["file_path", "notebook_path"],
  content: ["content"],
  before: "old_string",
  after: "new_string",
  everywhere: "replace_all",
}

/**
 * The kinds of background task that keep a turn open. A shell is not one of them, since it may never end, as with a
 * development server.
 */
const AGENT_TASKS: ReadonlyArray<string> = ["subagent", "workflow"]

/**
 * Whether an event is Claude Code's. Older versions send no `prompt_id`, so an edit is also recognised by its tool,
 * provided that it lacks Codex's `turn_id`.
 */
export const recognises = (raw: Readonly<Record<string, unknown>>): boolean =>
  "prompt_id" in raw ||
  ("session_id" in raw && !("turn_id" in raw) && EDIT_TOOLS.some((name) => name === raw.tool_name))

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    session_id: WireFormat.optionalText,
    prompt_id: WireFormat.optionalText,
    agent_id: WireFormat.optionalText,
    agent_type: WireFormat.optionalText,
    cwd: WireFormat.optionalText,
    source: WireFormat.optionalText,
    prompt: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_use_id: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
    background_tasks: Schema.optionalKey(Schema.Array(Schema.Struct({ type: WireFormat.optionalText }))),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): WireFormat.Decoded => {
  const { hook_event_name: name, tool_name: tool } = event
  const id = event.tool_use_id || event.agent_id || event.prompt_id
  const sender: Sender = {
    host: "claude",
    session: event.session_id || undefined,
    agent: event.agent_id || undefined,
    turn: event.prompt_id || undefined,
    id: id ? `${name} ${id}` : undefined,
    cwd: event.cwd || undefined,
  }
  switch (name) {
    case "PreToolUse":
      return EDIT_TOOLS.includes(tool ?? "")
        ? WireFormat.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS)
        : WireFormat.ignored(sender, `${tool} is not an edit tool`)
    case "SessionStart":
      return Result.succeed({
        ...sender,
        _tag: "ContextReset",
        cause: WireFormat.RESETS[event.source ?? ""] ?? "started",
      })
    case "UserPromptSubmit":
    case "SubagentStart": {
      const isAutomatic = event.prompt?.startsWith("<task-notification>") ?? false
      return Result.succeed({ ...sender, _tag: "TurnStarted", isAutomatic })
    }
    case "SubagentStop":
      return event.agent_type === ""
        ? WireFormat.ignored(sender, "the agent is one of Claude Code's own, such as the one that compacts")
        : Result.succeed({ ...sender, _tag: "TurnEnding" })
    case "Stop": {
      const hasBackgroundWork = event.background_tasks?.some(({ type }) => AGENT_TASKS.includes(type ?? "")) ?? false
      return Result.succeed({ ...sender, _tag: "TurnEnding", hasBackgroundWork })
    }
    default:
      return WireFormat.ignored(sender, `${name} is not an event of ours`)
  }
}

const stopEventOf = (event: HookEvent | undefined): string => (event?.agent === undefined ? "Stop" : "SubagentStop")

export const protocol: Protocol = {
  decode: WireFormat.decoder("Claude Code", schema, translate),
  // A turn is continued with added context. A block would also work, but the model would see it twice, once as an error
  // that quotes our command.
  encode: (event, reply) =>
    WireFormat.inNestedForm(reply, ({ text, notice }) =>
      WireFormat.nested(stopEventOf(event), { additionalContext: text }, notice),
    ),
}
