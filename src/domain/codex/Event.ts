/** What Codex sends a hook. Only the fields that we use are decoded. */
import * as Data from "effect/Data"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as ApplyPatch from "../patch/ApplyPatch.ts"
import * as UnifiedDiff from "../patch/UnifiedDiff.ts"

const optionalText = Schema.optionalKey(Schema.NullOr(Schema.String))

export const Event = Schema.Struct({
  hook_event_name: optionalText,
  session_id: optionalText,
  turn_id: optionalText,
  agent_id: optionalText,
  /** What patch paths are relative to. It follows `workdir` and `cd`. */
  cwd: optionalText,
  /** The session's folder, where that differs from `cwd`. */
  workspace_cwd: optionalText,
  tool_name: optionalText,
  tool_use_id: optionalText,
  tool_input: Schema.optionalKey(Schema.Unknown),
  stop_hook_active: Schema.optionalKey(Schema.NullOr(Schema.Boolean)),
})
export type Event = typeof Event.Type

export class EventUnusable extends Data.TaggedError("EventUnusable")<{ readonly detail: string }> {
  override get message(): string {
    return `the hook's input ${this.detail}.`
  }
}

/** Shell commands are not read: a heredoc patch raises its own event, and the end of the turn catches the rest. */
export const isPatchTool = ({ tool_name }: Event): boolean => (tool_name ?? "apply_patch") === "apply_patch"

/** Undefined if the event holds nothing that reads as a patch. */
export const patchIn = ({ tool_input: input }: Event): ApplyPatch.Patch | undefined => {
  const given = Predicate.isObject(input) ? (input.command ?? input.patch ?? input.input) : input
  for (const text of [given].flat().filter(Predicate.isString)) {
    const patched = ApplyPatch.parse(text)
    if (patched !== undefined) return patched
    const diffed = UnifiedDiff.changedPaths(text)
    if (diffed.length > 0) return { paths: diffed, rewrites: new Map() }
  }
  return undefined
}

/** Codex's session ids are version 7 UUIDs, which begin with the time in milliseconds. */
export const conversationBegan = ({ session_id }: Event): number | undefined => {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(session_id ?? "") ?? []
  return high === undefined ? undefined : Number.parseInt(`${high}${low}`, 16)
}
