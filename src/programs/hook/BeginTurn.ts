/** UserPromptSubmit: notes how the checkout stands before the agent touches it. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import { countErrors } from "../../domain/artifact/Problem.ts"
import * as Event from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Conversation } from "../../services/conversation/Conversation.ts"
import { TurnTracker } from "../../services/conversation/TurnTracker.ts"
import { Repository } from "../../services/git/Repository.ts"
import { type Book, Rulebook } from "../../services/rules/Rulebook.ts"
import * as Viewpoint from "../Viewpoint.ts"
import type { Occasion } from "./Occasion.ts"

const hasArtifactBelow = (checkout: string): Effect.Effect<boolean, never, Repository> =>
  Repository.use((repository) => repository.names(checkout, ["ls-files", "--", ...Location.PATHSPECS])).pipe(
    Effect.map((names) => names.length > 0),
    Effect.orElseSucceed(() => false),
  )

/** A rule that cannot be read would otherwise just never fire. */
const unusableRules = Effect.fnUntraced(function* (book: Book, { memory, sessionFolder }: Occasion) {
  const rules = yield* book.rulesAt(book.start)
  const errors = countErrors(rules?.workspace.recorded.all().problems ?? [])
  if (errors === 0) return Reply.silence
  const text = `wjson: ${Wording.unusableEntries(errors, Wording.command(yield* Viewpoint.of(book, sessionFolder), "validate"))}`
  if ((yield* memory.wasSaid)(text)) return Reply.silence
  yield* memory.markSaid([text])
  return { _tag: "Notice", text } satisfies Reply.Reply
})

export const beginTurn = Effect.fnUntraced(function* (occasion: Occasion) {
  const { event, memory } = occasion
  const previous = yield* memory.turn
  const id = event.turn_id ?? ""
  // A message sent in mid-turn, or a subagent's prompt, belongs to the turn that is already running.
  if (event.agent_id || (previous !== undefined && (id === "" || previous.id === id))) return Reply.silence

  const book = yield* (yield* Rulebook).open(occasion.sessionFolder)
  const { checkout, candidates } = book.start
  if (candidates.length === 0 && (checkout === undefined || !(yield* hasArtifactBelow(checkout)))) return Reply.silence

  const now = yield* Clock.currentTimeMillis
  const turn = {
    id,
    conversationBegan: previous?.conversationBegan ?? Math.min(now, Event.conversationBegan(event) ?? now),
  }
  yield* memory.saveTurn(turn)
  if (previous === undefined) yield* (yield* Conversation).prune
  if (checkout !== undefined) yield* (yield* TurnTracker).snapshot(memory, turn, checkout, book.start, "at the prompt")
  return yield* unusableRules(book, occasion)
})
