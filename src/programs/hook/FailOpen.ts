/** The hook's outer edge. Whatever goes wrong, the edit or the turn goes on, with a short notice. */

import * as Effect from "effect/Effect"
import type { HookEvent } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import type { Protocol } from "../../hosts/Protocol.ts"
import * as Protocols from "../../hosts/Protocols.ts"
import { lacksCheckout } from "../../services/git/GitError.ts"
import type { GuardError, ReportedFailure } from "../../services/guard/Guard.ts"
import * as Log from "../../services/system/Log.ts"

/** Our reply to an event, with the JSON in which the host gets it. */
export interface HookAnswer {
  readonly event: HookEvent | undefined
  readonly reply: Reply.Reply
  readonly json: string | undefined
}

export const answer = (reply: Reply.Reply, protocol: Protocol = Protocols.DEFAULT, event?: HookEvent): HookAnswer => ({
  event,
  reply,
  json: protocol.encode(event, reply),
})

/** For a failure that comes before it is known which host asked, or about what. */
export const unavailable = (cause: string): HookAnswer => answer(Reply.unavailable(undefined, cause))

/** Recovers from every failure of `work`, from a defect and from the deadline, with the reply that `notice` gives. */
export const failOpen = <R, R2>(
  work: Effect.Effect<Reply.Reply, GuardError, R>,
  notice: (failure: ReportedFailure) => Effect.Effect<Reply.Reply, never, R2>,
  millis: number = Limits.hookMillis,
): Effect.Effect<Reply.Reply, never, R | R2> => {
  const tell = (failure: ReportedFailure): Effect.Effect<Reply.Reply, never, R2> =>
    Effect.andThen(Effect.logDebug(`failed open: ${failure._tag}: ${failure.message}`), notice(failure))
  return work.pipe(
    Effect.catchTags({
      ArtifactMalformed: tell,
      ArtifactUnreadable: tell,
      DiskError: tell,
      EventUnusable: tell,
      GitError: (error) => (lacksCheckout(error) ? Log.noting("the event", Reply.silence)(error) : tell(error)),
      TooManyPaths: tell,
    }),
    Effect.catchDefect((defect) =>
      tell({ _tag: "Defect", message: `wjson hit an internal error: ${Text.quote(String(defect))}.` }),
    ),
    Effect.timeoutOrElse({
      duration: millis,
      orElse: () => tell({ _tag: "Timeout", message: `the check took more than ${millis / 1000} s.` }),
    }),
  )
}
