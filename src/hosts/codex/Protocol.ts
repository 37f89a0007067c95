/** Codex's hook events and replies. It drops a reply with any field that it does not know. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { ProposedEdit } from "../../domain/change/ProposedEdit.ts"
import * as UnifiedDiff from "../../domain/change/UnifiedDiff.ts"
import { EventUnusable, type Sender } from "../../domain/hook/HookEvent.ts"
import * as ApplyPatch from "../ApplyPatch.ts"
import type { Protocol } from "../Protocol.ts"
import * as WireFormat from "../WireFormat.ts"

/** Only the fields that we use. */
const schema = () =>
  Schema.Struct({
    hook_event_name: WireFormat.optionalText,
    session_id: WireFormat.optionalText,
    turn_id: WireFormat.optionalText,
    agent_id: WireFormat.optionalText,
    /** What patch paths are relative to. It follows `workdir` and `cd`. */
    cwd: WireFormat.optionalText,
    /** The session's folder, where that differs from `cwd`. */
    workspace_cwd: WireFormat.optionalText,
    source: WireFormat.optionalText,
    transcript_path: WireFormat.optionalText,
    tool_name: WireFormat.optionalText,
    tool_use_id: WireFormat.optionalText,
    tool_input: Schema.optionalKey(Schema.Unknown),
  })
type Event = ReturnType<typeof schema>["Type"]

/** Undefined if the input holds nothing that reads as a patch. */
const editsIn = (input: unknown): ReadonlyArray<ProposedEdit> | undefined => {
  const given = Predicate.isObject(input) ? (input.command ?? input.patch ?? input.input) : input
  for (const text of [given].flat().filter(Predicate.isString)) {
    const edits = ApplyPatch.parse(text)
    if (edits !== undefined) return edits
    const diffed = UnifiedDiff.changedPaths(text)
    if (diffed.length > 0) return diffed.map((path) => ({ _tag: "Unspecified", path }))
  }
  return undefined
}

/** Session and turn ids are version 7 UUIDs, which begin with the time in milliseconds. */
const timeIn = (id: string): number | undefined => {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? []
  return high === undefined ? undefined : Number.parseInt(`${high}${low}`, 16)
}

const senderOf = (event: Event): Sender => {
  const id = event.tool_use_id ?? event.turn_id
  return {
    host: "codex",
    session: event.session_id ?? undefined,
    began: timeIn(event.session_id ?? ""),
    agent: event.agent_id ?? undefined,
    turn: event.turn_id ?? undefined,
    turnBegan: timeIn(event.turn_id ?? ""),
    id: id ? `${event.hook_event_name ?? "PreToolUse"} ${id}` : undefined,
    cwd: event.cwd ?? undefined,
    sessionFolder: event.workspace_cwd ?? undefined,
  }
}

/** The first line of a fork's transcript names its parent. */
const forkedFrom = (transcript: string): string | undefined => /^.*?"forked_from_id":"([\w-]+)"/.exec(transcript)?.[1]

const translate = (event: Event): WireFormat.Decoded => {
  const sender = senderOf(event)
  switch (event.hook_event_name ?? "PreToolUse") {
    case "PreToolUse": {
      // Shell commands are not read: a heredoc patch raises its own event, and the end of the turn catches the rest.
      if ((event.tool_name ?? "apply_patch") !== "apply_patch")
        return WireFormat.ignored(sender, `${event.tool_name} is not the patch tool`)
      const edits = editsIn(event.tool_input)
      return edits === undefined
        ? Result.fail(new EventUnusable({ detail: "holds no patch", sender }))
        : Result.succeed({ ...sender, _tag: "BeforeEdit", edits, tool: "batch" })
    }
    case "SessionStart": {
      const parent = event.transcript_path ? { file: event.transcript_path, nameIn: forkedFrom } : undefined
      return Result.succeed({
        ...sender,
        _tag: "ContextReset",
        cause: WireFormat.RESETS[event.source ?? ""] ?? "started",
        parent,
      })
    }
    case "UserPromptSubmit":
    case "SubagentStart":
      return Result.succeed({ ...sender, _tag: "TurnStarted" })
    case "Stop":
    case "SubagentStop":
      return Result.succeed({ ...sender, _tag: "TurnEnding" })
    default:
      return WireFormat.ignored(sender, `${event.hook_event_name} is not an event of ours`)
  }
}

export const protocol: Protocol = {
  decode: WireFormat.decoder("Codex", schema, translate),
  encode: (_event, reply) => {
    switch (reply._tag) {
      case "Silence":
        return undefined
      case "Advice":
        return WireFormat.nested("PreToolUse", { additionalContext: reply.text })
      case "Deny":
        // In code mode a script can catch the denial and hide its reason; the context still arrives.
        return WireFormat.nested("PreToolUse", {
          permissionDecision: "deny",
          permissionDecisionReason: reply.text,
          additionalContext: reply.text,
        })
      case "Continue":
        return WireFormat.block(reply.text, reply.notice)
      case "Notice":
        return WireFormat.toUser(reply.text)
    }
  },
}
