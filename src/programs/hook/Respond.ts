/** From a host's event to our answer. The hook process and the resident server both come through here. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Protocol } from "../../hosts/Protocol.ts"
import { Conversation } from "../../services/conversation/Conversation.ts"
import { EvidenceVerifier } from "../../services/evidence/EvidenceVerifier.ts"
import { Guard } from "../../services/guard/Guard.ts"
import { Cautions } from "../../services/history/Cautions.ts"
import * as Judging from "../../services/Judging.ts"
import { Journal } from "../../services/journal/Journal.ts"
import * as Log from "../../services/system/Log.ts"
import * as LocalRules from "../../services/workspace/LocalRules.ts"
import { answer, failOpen, type HookAnswer } from "./FailOpen.ts"

export type HookServices = Judging.System | Judging.Judging | Guard

export const layerNoDeps: Layer.Layer<
  Exclude<HookServices, Judging.System>,
  never,
  Judging.System
> = Guard.layerNoDeps.pipe(
  Layer.provideMerge(Layer.mergeAll(Cautions.layerNoDeps, Journal.layerNoDeps, LocalRules.layerCached)),
  Layer.provideMerge(Judging.layerNoDeps),
  Layer.provide(EvidenceVerifier.layerOff),
)

/** `install` names the install that is asking, such as "project" or "plugin": of two, only one answers an event. */
export const respond = Effect.fnUntraced(function* (
  protocol: Protocol,
  raw: unknown,
  install: string,
): Effect.fn.Return<HookAnswer, never, HookServices> {
  const guard = yield* Guard
  const decoded = protocol.decode(raw)
  const event = Result.getOrUndefined(decoded)
  const sender = Result.isSuccess(decoded) ? decoded.success : (decoded.failure.sender ?? {})
  const reply = yield* failOpen(guard.respond(decoded), (failure) => guard.reportFailure(event, failure)).pipe(
    Log.timed(event?._tag ?? "an unusable event"),
    Conversation.with(sender, install),
  )
  yield* Effect.logDebug(`decided: ${reply._tag}${"text" in reply ? `: ${reply.text}` : ""}`)
  return answer(reply, protocol, event)
})
