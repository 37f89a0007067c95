/**
 * What a conversation records of each checkout that it works in. Every edit reads this, so it is kept small. The rest
 * is in the checkout's `Baseline`, which is read only at the end of a turn.
 */
import * as Schema from "effect/Schema"
import { CleanFiles } from "./CleanFiles.ts"

export const Watch = Schema.Struct({
  checkout: Schema.String,
  /** The key of the turn that last took the checkout's baseline, or tried to. */
  turn: Schema.String,
  /** The commit on which the conversation began here. Null before the first commit, and absent until it is known. */
  start: Schema.optional(Schema.NullOr(Schema.String)),
  /** The commit on which the turn began here, in the same form. */
  turnStart: Schema.optional(Schema.NullOr(Schema.String)),
  /** Why this checkout's untracked files are not looked at, for the rest of the conversation. */
  skipsUntracked: Schema.optional(Schema.Literals(["hidden", "too many"])),
  /** Which files equalled `start` when the conversation began. */
  cleanFiles: Schema.optional(CleanFiles),
  /** The name of each artifact that could judge the session, with its file's stamp when the baseline was taken. */
  artifacts: Schema.Array(Schema.Tuple([Schema.String, Schema.String])),
})
export type Watch = typeof Watch.Type
