/** One line of a journal. It holds paths and rule facts only: never a prompt, a message or a file's content. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"

/** How strongly a model was told, weakest first. `warn` is a missing partner that did not deny. */
export const LEVELS = ["lead", "warn", "deny"] as const
export type Level = (typeof LEVELS)[number]

const SOURCES = ["recorded", "mined", "leftover"] as const
export type Source = (typeof SOURCES)[number]

/** What had become of a partner when the turn ended. */
const SETTLED = ["edited", "waived", "left"] as const
export type Settled = (typeof SETTLED)[number]

/** Built on demand, since the hook mostly writes notes and needs no schema for that. */
const schema = () => {
  const time = Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: Date.UTC(9999, 0) }))
  const pair = { file: Schema.String, partner: Schema.String }
  return Schema.Union([
    Schema.Struct({ kind: Schema.Literal("failed"), time, host: Schema.String, cause: Schema.String }),
    Schema.Struct({ kind: Schema.Literal("judged"), time, interrupted: Schema.Boolean }),
    Schema.Struct({ kind: Schema.Literal("look asked"), time }),
    /** The files that the agent edited after a look, named from the top of the checkout. */
    Schema.Struct({ kind: Schema.Literal("look edited"), time, files: Schema.Array(Schema.String) }),
    Schema.Struct({
      kind: Schema.Literal("told"),
      time,
      session: Schema.String,
      /** The worktree that the paths in `pairs` are relative to. */
      checkout: Schema.String,
      pairs: Schema.Array(Schema.Struct({ ...pair, level: Schema.Literals(LEVELS), source: Schema.Literals(SOURCES) })),
    }),
    Schema.Struct({
      kind: Schema.Literal("settled"),
      time,
      session: Schema.String,
      /** When the turn began. */
      began: Schema.optional(time),
      pairs: Schema.Array(Schema.Struct({ ...pair, outcome: Schema.Literals(SETTLED) })),
    }),
    /** A turn changed both files of these often-left pairs, so they may interrupt again. */
    Schema.Struct({ kind: Schema.Literal("edited together"), time, pairs: Schema.Array(Schema.Struct(pair)) }),
  ])
}

export type Note = ReturnType<typeof schema>["Type"]

/** The line break comes first, so that a line which a crash cut short cannot swallow the next one. */
export const encode = (note: Note): string => `\n${JSON.stringify(note)}`

/** Decodes a journal's lines. It skips any that is damaged, or of a kind that only a later version knows. */
export const decodeAll = (lines: ReadonlyArray<string>): ReadonlyArray<Note> => {
  if (lines.length === 0) return []
  const decode = SchemaParser.decodeUnknownResult(Schema.fromJsonString(schema()))
  return lines.flatMap((line) => Result.getOrUndefined(decode(line)) ?? [])
}
