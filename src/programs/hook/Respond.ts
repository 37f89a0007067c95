/** From a host's event to our answer. The hook process and the resident server both come through here. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Protocol } from "../../hosts/Protocol.ts"
import { Conversation } from "../../services/conversation/Conversation.ts"
import { EvidenceVerifier } from "../../services/evidence/EvidenceVerifier.ts"
import * as Guard from "../../services/guard/Guard.ts"
import { Cautions } from "../../services/history/Cautions.ts"
import * as Judging from "../../services/Judging.ts"
import { Journal } from "../../services/journal/Journal.ts"
import * as Log from "../../services/system/Log.ts"
import * as LocalRules from "../../services/workspace/LocalRules.ts"
import { type Answer, answer, failOpen } from "./FailOpen.ts"

export type HookServices = Judging.System | Judging.Judging | Cautions | Journal | LocalRules.LocalRules

export const layerNoDeps: Layer.Layer<Exclude<HookServices, Judging.System>, never, Judging.System> = Layer.mergeAll(
  Cautions.layerNoDeps,
  Journal.layerNoDeps,
  LocalRules.layerCached,
).pipe(Layer.provideMerge(Judging.layerNoDeps), Layer.provide(EvidenceVerifier.layerOff))

/** `speaker` names the install that is asking, such as "project" or "plugin": of two, only one answers an event. */
export const respond = (
  protocol: Protocol,
  raw: unknown,
  speaker: string,
): Effect.Effect<Answer, never, HookServices> => {
  const decoded = protocol.decode(raw)
  const event = Result.getOrUndefined(decoded)
  const sender = Result.isSuccess(decoded) ? decoded.success : (decoded.failure.sender ?? {})
  return failOpen(Guard.respond(decoded), (failure) => Guard.reportFailure(event, failure)).pipe(
    Effect.tap((reply) => Effect.logDebug(`decided: ${reply._tag}${"text" in reply ? `: ${reply.text}` : ""}`)),
    Log.timed(event?._tag ?? "an unusable event"),
    Effect.map((reply) => answer(reply, protocol, event)),
    Conversation.with(sender, speaker),
  )
}
