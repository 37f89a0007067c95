/** Claude Code's hook events and replies. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { HookEvent, Sender } from "../../domain/hook/HookEvent.ts"
import type { Protocol } from "../Protocol.ts"
import * as Wire from "../Wire.ts"

export const EDIT_TOOLS: ReadonlyArray<string> = ["Edit", "Write", "NotebookEdit"]

const EDIT_ARGUMENTS: Wire.EditArguments = {
  path: ["file_path", "notebook_path"],
  content: ["content"],
  before: "old_string",
  after: "new_string",
  everywhere: "replace_all",
}

/** A background shell, such as a development server, may never end, and must not hold the turn open. */
const AGENT_TASKS: ReadonlyArray<string> = ["subagent", "workflow"]

/** Older versions send no `prompt_id`, so an edit is also known by its tool, in a session that is not Codex's. */
export const recognises = (raw: Readonly<Record<string, unknown>>): boolean =>
  "prompt_id" in raw ||
  ("session_id" in raw && !("turn_id" in raw) && EDIT_TOOLS.some((name) => name === raw.tool_name))

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    session_id: Wire.optionalText,
    prompt_id: Wire.optionalText,
    agent_id: Wire.optionalText,
    agent_type: Wire.optionalText,
    cwd: Wire.optionalText,
    source: Wire.optionalText,
    prompt: Wire.optionalText,
    tool_name: Wire.optionalText,
    tool_use_id: Wire.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
    background_tasks: Schema.optionalKey(Schema.Array(Schema.Struct({ type: Wire.optionalText }))),
  })

const translate = (event: ReturnType<typeof schema>["Type"]): Wire.Decoded => {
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
        ? Wire.oneFileEdit(sender, event.tool_input, EDIT_ARGUMENTS)
        : Wire.ignored(sender, `${tool} is not an edit tool`)
    case "SessionStart":
      return Result.succeed({ ...sender, _tag: "ContextReset", cause: Wire.RESETS[event.source ?? ""] ?? "started" })
    case "UserPromptSubmit":
    case "SubagentStart": {
      const isAutomatic = event.prompt?.startsWith("<task-notification>") ?? false
      return Result.succeed({ ...sender, _tag: "TurnStarted", isAutomatic })
    }
    case "SubagentStop":
      return event.agent_type === ""
        ? Wire.ignored(sender, "the agent is one of Claude Code's own, such as the one that compacts")
        : Result.succeed({ ...sender, _tag: "TurnEnding" })
    case "Stop": {
      const hasBackgroundWork = event.background_tasks?.some(({ type }) => AGENT_TASKS.includes(type ?? "")) ?? false
      return Result.succeed({ ...sender, _tag: "TurnEnding", hasBackgroundWork })
    }
    default:
      return Wire.ignored(sender, `${name} is not an event of ours`)
  }
}

const stopEventOf = (event: HookEvent | undefined): string => (event?.agent === undefined ? "Stop" : "SubagentStop")

export const protocol: Protocol = {
  decode: Wire.decoder("Claude Code", schema, translate),
  // Context continues the turn too. A block would reach the model twice, once as an error with our command.
  encode: (event, reply) =>
    Wire.inNestedForm(reply, ({ text, notice }) =>
      Wire.nested(stopEventOf(event), { additionalContext: text }, notice),
    ),
}
