/**
 * The hook events and replies of VS Code's agent, from its documentation and source. It has no config of ours: it runs
 * the hooks written for Copilot CLI and Claude Code, for every tool, since it ignores their matchers.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { ProposedEdit } from "../../domain/change/ProposedEdit.ts"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import type { Continue } from "../../domain/hook/Reply.ts"
import * as ApplyPatch from "../ApplyPatch.ts"
import * as Copilot from "../copilot/Protocol.ts"
import type { Protocol } from "../Protocol.ts"
import * as WireFormat from "../WireFormat.ts"

const EDIT_TOOLS: ReadonlyArray<unknown> = [
  "create_file",
  "replace_string_in_file",
  "multi_replace_string_in_file",
  "insert_edit_into_file",
  "edit_notebook_file",
  "apply_patch",
]

const EDIT_ARGUMENTS: WireFormat.EditArguments = {
  path: ["filePath"],
  content: ["content"],
  before: "oldString",
  after: "newString",
}

/**
 * Whether an event is VS Code's. Its events have a `timestamp`, as Copilot CLI's do, and differ only by a field or by a
 * tool's name. Those that cannot be told apart go to Copilot CLI's protocol, which reads a prompt or a compaction the
 * same way.
 */
export const recognises = (raw: Readonly<Record<string, unknown>>): boolean => {
  if (!("timestamp" in raw) || "parent_agent_id" in raw) return false
  if (raw.hook_event_name === "Stop") return !("stop_reason" in raw)
  if (raw.hook_event_name === "UserPromptSubmit") return "transcript_path" in raw
  return raw.hook_event_name === "PreToolUse" && EDIT_TOOLS.includes(raw.tool_name)
}

/** Whether VS Code is asking about a tool that edits nothing. Copilot CLI's matcher keeps such events from us. */
export const isForOtherTool = (raw: unknown): boolean =>
  Predicate.isObject(raw) &&
  "timestamp" in raw &&
  raw.hook_event_name === "PreToolUse" &&
  ![...EDIT_TOOLS, ...Copilot.EDIT_TOOLS].includes(raw.tool_name)

const schema = () =>
  Schema.Struct({
    hook_event_name: Schema.String,
    session_id: WireFormat.optionalText,
    timestamp: Schema.Unknown,
    cwd: WireFormat.optionalText,
    prompt: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_use_id: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })

const replacementsIn = (input: unknown): ReadonlyArray<ProposedEdit> | undefined => {
  const replacements = Predicate.isObject(input) && Array.isArray(input.replacements) ? input.replacements : []
  const edits = replacements.flatMap((each) => WireFormat.editIn(each, EDIT_ARGUMENTS) ?? [])
  return edits.length > 0 ? edits : undefined
}

const patchIn = (input: unknown): ReadonlyArray<ProposedEdit> | undefined =>
  Predicate.isObject(input) && Predicate.isString(input.input) ? ApplyPatch.parse(input.input) : undefined

const toolCall = (sender: Sender, tool: string, input: unknown): WireFormat.Decoded => {
  if (tool === "apply_patch") return WireFormat.batchEdit(sender, patchIn(input), "holds no patch")
  if (tool === "multi_replace_string_in_file")
    return WireFormat.batchEdit(sender, replacementsIn(input), "names no file")
  return WireFormat.oneFileEdit(sender, input, EDIT_ARGUMENTS, { landsLater: true })
}

const translate = (event: ReturnType<typeof schema>["Type"]): WireFormat.Decoded => {
  const name = event.hook_event_name
  const sender: Sender = {
    host: "vscode",
    session: event.session_id || undefined,
    // The host gives every hook of one event the same timestamp, so it can serve as the event's id.
    id: `${name} ${event.tool_use_id ?? event.timestamp}`,
    cwd: event.cwd || undefined,
  }
  switch (name) {
    case "PreToolUse":
      return toolCall(sender, event.tool_name ?? "", event.tool_input)
    case "UserPromptSubmit":
      return Result.succeed({ ...sender, _tag: "TurnStarted", prompt: event.prompt ?? undefined })
    case "Stop":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return WireFormat.ignored(sender, `${name} is not an event of ours`)
  }
}

/**
 * Gives the decision twice. VS Code reads the nested one; the top-level one is for Copilot CLI, in case we took its
 * event for VS Code's.
 */
const continuation = ({ text, notice }: Continue): string => {
  const decision = { decision: "block", reason: text }
  return JSON.stringify({
    ...decision,
    hookSpecificOutput: { hookEventName: "Stop", ...decision },
    systemMessage: notice,
  })
}

export const protocol: Protocol = {
  decode: WireFormat.decoder("VS Code", schema, translate),
  encode: (_event, reply) => WireFormat.inNestedForm(reply, continuation),
}
