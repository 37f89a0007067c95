/** Claude Code as a client of the MCP server, which its resident hook calls. */
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

/** The fields of an edit event that the resident hook passes on. */
export const RESIDENT_FIELDS: ReadonlyArray<string> = [
  "hook_event_name",
  "session_id",
  "prompt_id",
  "agent_id",
  "cwd",
  "tool_name",
  "tool_use_id",
  "tool_input",
]

const parse = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

/** The event as a hook process would get it. Every argument arrives as text, and so `tool_input` as JSON. */
export const residentEvent = (input: Readonly<Record<string, unknown>>): object => ({
  ...input,
  tool_input: Option.getOrUndefined(parse(input.tool_input)),
})
