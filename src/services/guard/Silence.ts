/** Saying nothing, and the setting that asks for it. */
import * as Effect from "effect/Effect"
import * as Reply from "../../domain/hook/Reply.ts"
import { Conversation, type Turn } from "../conversation/Conversation.ts"
import { Repository } from "../git/Repository.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import * as Log from "../system/Log.ts"

/** No reply, with the reason in the debug log. */
export const silence = (why: string): Effect.Effect<Reply.Reply> =>
  Effect.as(Effect.logDebug(`silent: ${why}`), Reply.silence)

/** Whether `git config wjson.off` is true in the session's checkout. */
export const isSwitchedOff: Effect.Effect<boolean, never, Repository | Rulebook> = Effect.gen(function* () {
  const repository = yield* Repository
  const { start } = yield* Rulebook
  return (
    start.checkout !== undefined &&
    (yield* Log.orElse("wjson.off", false)(repository.isSet(start.checkout, "wjson.off")))
  )
})

/** Whether this install should speak now. A turn knows the setting, which spares each edit a look at git. */
export const maySpeak = Effect.fnUntraced(function* (turn: Turn | undefined) {
  const conversation = yield* Conversation
  // An event outside any conversation comes from a script, whose author asked for the answer.
  if (conversation.sender.session === undefined) return true
  const isOff = turn?.isOff ?? (yield* isSwitchedOff)
  return !isOff && (yield* conversation.isOursToAnswer)
})
