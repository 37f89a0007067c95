/** What is recorded of a conversation's latest turn. A turn is the agent's work from one prompt to its final answer. */
import * as Schema from "effect/Schema"

export const Turn = Schema.Struct({
  /** The host's name for the turn, if the host gives one. */
  id: Schema.optional(Schema.String),
  /** Our own name for it. It stays the same when a host gives a new id to a turn that goes on. */
  key: Schema.String,
  /** In the `waiting` stage the agent has stopped, but its subagents are still at work. */
  stage: Schema.Literals(["running", "waiting", "ended"]),
  /** When the conversation began, as far as the host tells. All times are in milliseconds. */
  conversationBegan: Schema.Number,
  /** When the hook first heard from the conversation. */
  firstSeen: Schema.Number,
  /** When this turn began. */
  began: Schema.optional(Schema.Number),
  /** Set only for a turn that began with no prompt. Its baselines are older, so the user may have edited in between. */
  unpromptedAt: Schema.optional(Schema.Number),
  // The rest is what git's config said when the turn began, so that no edit has to ask git. See `git/OwnConfig.ts`.
  isOff: Schema.Boolean,
  secondLook: Schema.optional(Schema.String),
  hidesUntracked: Schema.optional(Schema.Boolean),
})
export type Turn = typeof Turn.Type
