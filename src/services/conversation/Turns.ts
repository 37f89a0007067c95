/** Begins turns, and finds the turn that an event belongs to. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { OwnConfig } from "../git/OwnConfig.ts"
import * as Log from "../system/Log.ts"
import { Conversation } from "./Conversation.ts"
import * as Conversations from "./Conversations.ts"
import type { Turn } from "./Turn.ts"

/** Records a new turn. Taking its baselines is up to the caller. */
export const begin = Effect.fnUntraced(function* (previous: Turn | undefined, stage: Turn["stage"], config: OwnConfig) {
  const conversation = yield* Conversation
  const { sender } = conversation
  const now = yield* Clock.currentTimeMillis
  const turn: Turn = {
    id: sender.turn,
    key: sender.turn ?? String(now),
    stage,
    began: now,
    conversationBegan: previous?.conversationBegan ?? Math.min(now, sender.began ?? now),
    firstSeen: previous?.firstSeen ?? now,
    ...config,
  }
  yield* conversation.saveTurn(turn)
  if (previous === undefined) yield* Conversations.prune
  return turn
})

/** Records a turn that began with no prompt. There was no chance to take baselines, so it inherits the last turn's. */
const takeOver = Effect.fnUntraced(
  function* (last: Turn, turn: Turn) {
    const conversation = yield* Conversation
    // If the last turn was interrupted, the user may have edited since. Only the time could tell those edits apart.
    const canInherit = last.stage !== "running" || turn.unpromptedAt !== undefined
    const watches = canInherit ? yield* conversation.watches : []
    for (const watch of watches)
      if (watch.turn === last.key) yield* conversation.saveWatch({ ...watch, turn: turn.key })
    yield* conversation.saveTurn(turn)
  },
  Effect.catchTag("DiskError", Log.noting("recording a turn with no prompt", undefined)),
)

/**
 * The turn that the event belongs to. If the main agent sends a turn id that is new, a turn has begun with no prompt,
 * as happens while Codex works towards a goal.
 */
export const current: Effect.Effect<Turn | undefined, never, Conversation> = Effect.gen(function* () {
  const conversation = yield* Conversation
  const { turn: id, turnBegan, agent } = conversation.sender
  const last = yield* conversation.turn
  if (last === undefined || agent || id === undefined || id === last.id) return last
  const turn: Turn = { ...last, id, key: id, stage: "running", began: turnBegan, unpromptedAt: turnBegan }
  yield* takeOver(last, turn)
  return turn
})
