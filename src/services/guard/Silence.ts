/** When the hook says nothing: it has nothing to say, it is switched off, or another install answers. */
import * as Effect from "effect/Effect"
import * as Reply from "../../domain/hook/Reply.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Turn } from "../conversation/Turn.ts"
import type { Git } from "../git/Git.ts"
import * as OwnConfig from "../git/OwnConfig.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"

/** No reply, with the reason in the debug log. */
export const silence = (why: string): Effect.Effect<Reply.Reply> =>
  Effect.as(Effect.logDebug(`silent: ${why}`), Reply.silence)

const NOTHING_SET: OwnConfig.OwnConfig = { isOff: false }

/** What git's config says of wjson in the session's checkout. */
export const sessionConfig: Effect.Effect<OwnConfig.OwnConfig, never, Git | Rulebook> = Effect.gen(function* () {
  const { start } = yield* Rulebook
  if (start.checkout === undefined) return NOTHING_SET
  return yield* Effect.catchTag(OwnConfig.read(start.checkout), "GitError", Log.noting("git's config", NOTHING_SET))
})

/** Whether this install should speak now. A turn has recorded `wjson.off`, so an edit in one need not ask git. */
export const maySpeak = Effect.fnUntraced(function* (turn: Turn | undefined) {
  const conversation = yield* Conversation
  // An event outside any conversation comes from a script, whose author asked for the answer.
  if (conversation.sender.session === undefined) return true
  const isOff = turn?.isOff ?? (yield* sessionConfig).isOff
  return !isOff && (yield* conversation.isOursToAnswer)
})
