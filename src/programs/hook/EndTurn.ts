/** Stop: judges what really changed during the turn, and continues it once if partners are missing. */
import * as Effect from "effect/Effect"
import * as Briefing from "../../domain/codex/Briefing.ts"
import * as Event from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Key from "../../domain/Key.ts"
import type { Snapshot } from "../../services/conversation/Conversation.ts"
import { Coverage } from "../../services/conversation/Coverage.ts"
import * as TurnRules from "../../services/conversation/TurnRules.ts"
import { TurnTracker } from "../../services/conversation/TurnTracker.ts"
import { Assessor } from "../../services/rules/Assessor.ts"
import { Rulebook } from "../../services/rules/Rulebook.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Viewpoint from "../Viewpoint.ts"
import { currentTurn, type Occasion } from "./Occasion.ts"

/** A worktree may have been removed since the turn patched it. */
const changesIn = Effect.fnUntraced(function* (before: Snapshot) {
  if ((yield* (yield* Disk).lstat(Key.toHost(before.checkout, ".git"))) === undefined) return []
  return [{ before, ...(yield* (yield* TurnTracker).changes(before)) }]
})

export const endTurn = Effect.fnUntraced(function* (occasion: Occasion) {
  const { event, memory } = occasion
  // Codex would let a hook that always blocks loop for ever.
  if (event.stop_hook_active) return Reply.silence
  // With no snapshot, the agent's changes cannot be told from the user's.
  const turns = (yield* Effect.forEach((yield* currentTurn(occasion))?.snapshots ?? [], changesIn)).flat()
  const paths = turns.flatMap(({ before, names }) => names.map((name) => Key.toHost(before.checkout, name)))
  if (paths.length === 0) return Reply.silence

  const { pinned, weakened } = yield* TurnRules.after(turns)
  const book = yield* (yield* Rulebook).open(occasion.sessionFolder, pinned)
  const coverage = yield* Coverage
  const known = new Map(turns.map(({ before, sinceStart }) => [before.checkout, sinceStart]))
  const asker = { book, memory, known, began: Event.conversationBegan(event) }
  const verdict = yield* (yield* Assessor).assess(book, {
    paths,
    stage: "whole",
    covered: (partners) => coverage.covered(asker, partners),
  })
  const incomplete = verdict.findings.filter(({ gaps }) => gaps.length > 0)
  if (incomplete.length + weakened.length === 0 || !(yield* occasion.isOursToAnswer)) return Reply.silence

  const wasSaid = yield* memory.wasSaid
  const view = yield* Viewpoint.of(book, occasion.sessionFolder)
  const briefing = Briefing.endOfTurn(incomplete, view, wasSaid)
  yield* memory.markSaid(briefing.advice)
  const losses = weakened.slice(0, 3).map(({ file, losses }) => Briefing.weakened(file, losses, view.base))
  const text = [...losses, briefing.text].filter(Boolean).join("\n")
  return text === "" ? Reply.silence : ({ _tag: "Continue", text } satisfies Reply.Reply)
})
