/** A patch that puts a file back, or that resolves a conflict in it, makes no change of its own and needs no partner. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Rewrite } from "../../domain/patch/ApplyPatch.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import type { Snapshot } from "./Conversation.ts"

const linesOf = (text: string): ReadonlyArray<string> => text.replace(/\r?\n$/, "").split(/\r?\n/)

/** Reads the markers, which spares every deny another look at git. */
export const isConflicted = (path: string): Effect.Effect<boolean, never, Disk> =>
  Disk.use((disk) => disk.readText(path)).pipe(
    Effect.map((text) => /^<{7} /m.test(text) && /^>{7} /m.test(text)),
    Effect.orElseSucceed(() => false),
  )

/**
 * Back to HEAD, or to where the conversation began. Compares lines without their order, which spares applying the
 * patch. The end of the turn sees the real result.
 */
export const restores = Effect.fnUntraced(
  function* (
    path: string,
    { before, after }: Rewrite,
    { checkout, conversationStart, dirty }: Snapshot,
    began: number,
  ) {
    const disk = yield* Disk
    const name = Key.fromHost(checkout, path)
    const mayDiffer = ((yield* disk.stat(path))?.modified ?? 0) >= began || dirty.some(([each]) => each === name)
    if (name === undefined || !mayDiffer) return false
    const current = yield* disk.readText(path)
    const patched = [...linesOf(current), ...after].sort().join("\n")
    for (const commit of new Set([conversationStart ?? "HEAD", "HEAD"])) {
      const original = yield* (yield* Repository).fileAt(checkout, commit, name)
      if (original === undefined || original === current) continue
      if (patched === [...linesOf(original), ...before].sort().join("\n")) return true
    }
    return false
  },
  Effect.orElseSucceed(() => false),
)
