/** A patch that puts a file back as the conversation found it needs no partner. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Rewrite } from "../../domain/patch/ApplyPatch.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import type { Snapshot } from "./Conversation.ts"

const linesOf = (text: string): ReadonlyArray<string> => text.replace(/\r?\n$/, "").split(/\r?\n/)

/** Compares lines without their order, which spares applying the patch. The end of the turn sees the real result. */
export const restores = Effect.fnUntraced(
  function* (path: string, { before, after }: Rewrite, { checkout, conversationStart }: Snapshot, began: number) {
    const disk = yield* Disk
    const name = Key.fromHost(checkout, path)
    const isWrittenSince = ((yield* disk.stat(path))?.modified ?? 0) >= began
    if (name === undefined || conversationStart === undefined || !isWrittenSince) return false
    const original = yield* (yield* Repository).fileAt(checkout, conversationStart, name)
    if (original === undefined) return false
    const current = yield* disk.readText(path)
    return (
      [...linesOf(current), ...after].sort().join("\n") === [...linesOf(original), ...before].sort().join("\n") &&
      current !== original
    )
  },
  Effect.orElseSucceed(() => false),
)
