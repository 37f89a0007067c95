/** From a Codex event to our reply. The hook process and the resident server both come through here. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as SchemaParser from "effect/SchemaParser"
import { Event } from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import { Conversation } from "../../services/conversation/Conversation.ts"
import { Coverage } from "../../services/conversation/Coverage.ts"
import { TurnTracker } from "../../services/conversation/TurnTracker.ts"
import * as Judging from "../../services/Judging.ts"
import { EvidenceVerifier } from "../../services/rules/EvidenceVerifier.ts"
import { Settings } from "../../services/system/Settings.ts"
import { beforeEdit } from "./BeforeEdit.ts"
import { beginTurn } from "./BeginTurn.ts"
import { endTurn } from "./EndTurn.ts"
import { failOpen, type HookError } from "./FailOpen.ts"
import * as Occasion from "./Occasion.ts"

export type HookServices = Judging.System | Judging.Judging | Conversation | Coverage | TurnTracker

export const layerNoDeps: Layer.Layer<
  Exclude<HookServices, Judging.System>,
  never,
  Judging.System
> = Coverage.layerNoDeps.pipe(
  Layer.provideMerge(TurnTracker.layerNoDeps),
  Layer.provideMerge(Conversation.layerNoDeps),
  Layer.provideMerge(Judging.layerNoDeps),
  Layer.provide(EvidenceVerifier.layerOff),
)

const WIRING_TEST: Reply.Reply = {
  _tag: "Deny",
  text: "BLOCK: WJSON_DENY_ALL=1 is set, so wjson denies every edit to show that its hook is live. Unset it to go on.",
}

const dispatch = Effect.fnUntraced(function* (
  occasion: Occasion.Occasion,
): Effect.fn.Return<Reply.Reply, HookError, HookServices> {
  switch (occasion.event.hook_event_name ?? "PreToolUse") {
    case "PreToolUse":
      return (yield* Settings).denyAll ? WIRING_TEST : yield* beforeEdit(occasion)
    case "SessionStart":
    case "UserPromptSubmit":
      return yield* beginTurn(occasion)
    case "Stop":
      return yield* endTurn(occasion)
    default:
      return Reply.silence
  }
})

export const respond = Effect.fnUntraced(function* (
  raw: unknown,
  speaker: Occasion.Speaker,
): Effect.fn.Return<Reply.Reply, never, HookServices> {
  const event = Result.getOrUndefined(SchemaParser.decodeUnknownResult(Event)(raw))
  if (event === undefined) return Reply.unavailable(undefined, "the hook's input is not a Codex event.")
  const occasion = yield* Occasion.of(event, speaker)
  const noticeOnce = Effect.fnUntraced(function* (cause: string) {
    const reply = Reply.unavailable(event.hook_event_name, cause)
    const id = `${reply._tag} ${cause}`
    if (!(yield* occasion.isOursToAnswer) || (yield* occasion.memory.wasSaid)(id)) return Reply.silence
    yield* occasion.memory.markSaid([id])
    return reply
  })
  return yield* failOpen(dispatch(occasion), noticeOnce)
})
