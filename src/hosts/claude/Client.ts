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

/**
 * The event as a hook process would get it. Claude Code passes every argument as text, so `tool_input` must be parsed.
 */
export const residentEvent = (input: Readonly<Record<string, unknown>>): object => ({
  ...input,
  tool_input: Option.getOrUndefined(parse(input.tool_input)),
})
