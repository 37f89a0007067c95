/** At the end of a turn: judges what the agent really changed, and continues the turn once if there is more to do. */
import * as Effect from "effect/Effect"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { TurnEnding } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as LookRequest from "../../domain/look/Request.ts"
import type { TurnChange } from "../change/Turn.ts"
import { Conversation, type Turn } from "../conversation/Conversation.ts"
import * as Turns from "../conversation/Turns.ts"
import * as SecondLook from "../look/SecondLook.ts"
import { Assessor } from "../rules/Assessor.ts"
import * as Pinning from "../rules/Pinning.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import * as Viewpoint from "../rules/Viewpoint.ts"
import * as Log from "../system/Log.ts"
import * as Record from "./Record.ts"
import { silence } from "./Silence.ts"

const MOST_WEAKENED_ARTIFACTS = 3

/** What the model should hear before the turn ends. The briefing's text is empty if there is nothing. */
const review = Effect.fnUntraced(function* (turn: Turn, change: TurnChange) {
  const assessor = yield* Assessor
  const { model, sender, sessionFolder } = yield* Conversation
  const { pinned, changes } = yield* Pinning.review(change)
  const { verdict, tally } = yield* Rulebook.from(
    sessionFolder,
    pinned,
  )(Effect.all({ verdict: assessor.assess(change), tally: SecondLook.tally(turn, change) }))
  const findings = yield* Record.withoutOftenLeft(verdict.findings)
  const view = yield* Viewpoint.from(sessionFolder)
  const notes = changes
    .filter(({ weakened }) => weakened.length > 0)
    .slice(0, MOST_WEAKENED_ARTIFACTS)
    .map(({ file, weakened }) => Briefing.weakened(file, weakened, view.base))
  // A subagent is never asked: its work waits for its parent's next look.
  const unreviewed = tally?.isDue && !sender.agent ? tally.unreviewed : undefined
  const briefing = Briefing.endOfTurn({ findings, notes, unreviewed }, view, yield* model.hasHeard)
  return { briefing, tally, unreviewed }
})

export const turnEnding = Effect.fnUntraced(function* (event: TurnEnding) {
  const conversation = yield* Conversation
  if (!(yield* conversation.isOursToAnswer)) return Reply.silence
  const turn = yield* Turns.current
  // With no baseline, the agent's changes cannot be told from the user's.
  if (turn === undefined || turn.isOff) return yield* silence("no turn is being watched")
  if (event.agent && turn.stage !== "ended") return yield* silence("the end of the parent's turn will judge this work")
  if (event.hasBackgroundWork) {
    yield* conversation.saveTurn({ ...turn, stage: "waiting" })
    return yield* silence("subagents are still at work")
  }

  const watches = (yield* conversation.watches).filter((watch) => watch.turn === turn.key)
  const { checkouts, change } = yield* Log.timed("finding the agent's work")(Turns.changeIn(turn, watches))
  const folders = checkouts.map(({ watch }) => watch.checkout)
  // We count our own continuations: a host's flag is also set by other hooks, and some hosts would loop for ever.
  const topic = `continued ${turn.key} ${event.agent ?? ""}`
  const hasContinued = (yield* conversation.notes(topic)).length > 0
  const reviewed = hasContinued || change.files.length === 0 ? undefined : yield* review(turn, change)
  const continues = reviewed !== undefined && reviewed.briefing.text !== ""
  if (!hasContinued && (turn.stage !== "ended" || continues)) yield* Record.judged(folders, continues)
  if (continues) {
    const { briefing, unreviewed } = reviewed
    yield* conversation.note(topic, ["once"])
    yield* conversation.model.hears(briefing.advice)
    yield* Record.told(briefing)
    if (unreviewed) yield* SecondLook.begin(turn, change, folders)
    if (!event.agent) yield* conversation.saveTurn({ ...turn, stage: "running" })
    const notice = unreviewed ? { notice: LookRequest.notice(unreviewed) } : {}
    return { _tag: "Continue", text: briefing.text, ...notice } satisfies Reply.Reply
  }

  // Whatever the agent does before the next prompt, in a goal's next turn or in a subagent, is compared with this moment.
  yield* conversation.saveTurn({ ...turn, stage: "ended" })
  for (const { watch, now } of checkouts) yield* Turns.rebase(watch, now)
  yield* Record.settle(folders, change)
  yield* SecondLook.settle(turn, change, reviewed?.tally)
  return yield* silence(
    hasContinued ? "this turn has been continued once" : `nothing new is missing from its ${change.files.length} files`,
  )
})
