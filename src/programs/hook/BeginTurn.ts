/** UserPromptSubmit: notes how the checkout stands before the agent touches it. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { countErrors } from "../../domain/artifact/Problem.ts"
import * as RepeatedKeys from "../../domain/artifact/RepeatedKeys.ts"
import * as Event from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Conversation } from "../../services/conversation/Conversation.ts"
import { TurnTracker } from "../../services/conversation/TurnTracker.ts"
import { Repository } from "../../services/git/Repository.ts"
import * as DeadPaths from "../../services/rules/DeadPaths.ts"
import { type Book, Rulebook } from "../../services/rules/Rulebook.ts"
import { WorkspaceLoader } from "../../services/rules/WorkspaceLoader.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Viewpoint from "../Viewpoint.ts"
import type { Occasion } from "./Occasion.ts"

const hasArtifactBelow = (checkout: string): Effect.Effect<boolean, never, Repository> =>
  Repository.use((repository) => repository.artifacts(checkout)).pipe(
    Effect.map((names) => names.length > 0),
    Effect.orElseSucceed(() => false),
  )

/** A rule that cannot be read, or that names no file, would otherwise just never fire. */
const unusableRules = Effect.fnUntraced(function* (book: Book, { memory, sessionFolder }: Occasion) {
  const rules = yield* book.rulesAt(book.start)
  if (rules === undefined) return Reply.silence
  const { file, root, workspace } = rules
  const wasSaid = yield* memory.wasSaid
  const version = `${file} ${(yield* (yield* Disk).stat(file))?.stamp}`
  if (wasSaid(version)) return Reply.silence
  const repeated = RepeatedKeys.within(yield* Effect.orElseSucceed((yield* WorkspaceLoader).readText(file), () => ""))
  const errors = countErrors([...workspace.problems(), ...repeated, ...(yield* DeadPaths.recorded(root, workspace))])
  const text = `wjson: ${Wording.unusableEntries(errors, Wording.command(yield* Viewpoint.of(book, sessionFolder), "validate"))}`
  yield* memory.markSaid([version, text])
  return errors === 0 || wasSaid(text) ? Reply.silence : ({ _tag: "Notice", text } satisfies Reply.Reply)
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
