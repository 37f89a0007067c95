/** Tells a proposed edit where its conversation began, so that a partner which was changed earlier counts. */
import * as Effect from "effect/Effect"
import type { StartingPoint } from "../change/Proposed.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Arrival from "./Arrival.ts"
import * as CleanFiles from "./CleanFiles.ts"
import { Conversation } from "./Conversation.ts"
import type { Turn } from "./Turn.ts"
import type { Watch } from "./Watch.ts"

/** For a checkout that has no watch, the reflog tells where HEAD was when the conversation began. */
export const fromWatches = Effect.fnUntraced(function* (
  turn: Turn | undefined,
  watches: ReadonlyArray<Watch>,
): Effect.fn.Return<StartingPoint, never, Conversation | Disk | Repository> {
  const { sender } = yield* Conversation
  const repository = yield* Repository
  const withDisk = Effect.provideService(Disk, yield* Disk)
  const watchOf = (checkout: string): Watch | undefined => watches.find((watch) => watch.checkout === checkout)
  return {
    commitIn: Effect.fnUntraced(function* (checkout, since) {
      const watch = watchOf(checkout)
      const isOfThisTurn = since !== "conversation" && watch?.turn === turn?.key && watch?.turnStart !== undefined
      const recorded = isOfThisTurn ? watch.turnStart : watch?.start
      if (recorded !== undefined) return recorded ?? undefined
      const began = turn?.conversationBegan ?? sender.began
      if (began === undefined) return "HEAD"
      const reflog = yield* repository.reflog(checkout)
      return (yield* withDisk(Arrival.headAt(checkout, reflog, began))) ?? "HEAD"
    }),
    isUntouched: (checkout, name) => withDisk(CleanFiles.isUntouched(watchOf(checkout)?.cleanFiles, checkout, name)),
  }
})
