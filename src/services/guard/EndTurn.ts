/** At the end of a turn: judges what the agent really changed, and continues the turn once if there is more to do. */

import * as Effect from "effect/Effect"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { TurnEnding } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as LookRequest from "../../domain/look/Request.ts"
import * as Text from "../../domain/Text.ts"
import type { Unchecked } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../assess/Assessor.ts"
import * as Pinning from "../change/Pinning.ts"
import { Conversation, type Turn, type Watch } from "../conversation/Conversation.ts"
import type { TurnChange } from "../conversation/Turn.ts"
import * as Turns from "../conversation/Turns.ts"
import * as SecondLook from "../look/SecondLook.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"
import { watchNewCheckouts } from "./BeginTurn.ts"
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
  return { briefing, tally, unreviewed, unchecked: verdict.unchecked }
})

/** The sentences for the user about what could not be checked. Each is said once in a conversation. */
const unheardLosses = Effect.fnUntraced(function* (unchecked: ReadonlyArray<Unchecked>) {
  const { user } = yield* Conversation
  const hasHeard = yield* user.hasHeard
  const unheard = unchecked.map(Briefing.uncheckedPart).filter((sentence) => !hasHeard(sentence))
  yield* user.hears(unheard)
  return unheard
})

const withoutBaseline = ({ checkout }: Watch): Unchecked => ({
  message: `The work in ${Text.fileName(checkout)} was not checked, since its state at the start of the turn could not be recorded.`,
  atWorst: "deny",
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

  // The session may have moved into a worktree, and worked there with the shell alone.
  const { start } = yield* Rulebook
  yield* watchNewCheckouts([start], turn, yield* conversation.watches)
  const watches = (yield* conversation.watches).filter((watch) => watch.turn === turn.key)
  const { checkouts, change, unrecorded } = yield* Log.timed("finding the agent's work")(Turns.changeIn(turn, watches))
  const folders = checkouts.map(({ watch }) => watch.checkout)
  // We count our own continuations: a host's flag is also set by other hooks, and some hosts would loop for ever.
  const topic = `continued ${turn.key} ${event.agent ?? ""}`
  const hasContinued = (yield* conversation.notes(topic)).length > 0
  const reviewed = hasContinued || change.files.length === 0 ? undefined : yield* review(turn, change)
  const continues = reviewed !== undefined && reviewed.briefing.text !== ""
  if (!hasContinued && (turn.stage !== "ended" || continues)) yield* Record.judged(folders, continues)
  // A baseline that failed at the prompt has been reported there.
  const unreported = unrecorded.filter(({ checkout }) => checkout !== start.checkout).map(withoutBaseline)
  const losses = yield* unheardLosses([...unreported, ...(reviewed?.unchecked ?? [])])
  if (continues) {
    const { briefing, unreviewed } = reviewed
    yield* conversation.note(topic, ["once"])
    yield* conversation.model.hears(briefing.advice)
    yield* Record.told(briefing)
    if (unreviewed) yield* SecondLook.begin(turn, change, folders)
    if (!event.agent) yield* conversation.saveTurn({ ...turn, stage: "running" })
    const notice = [...losses, ...(unreviewed ? [LookRequest.notice(unreviewed)] : [])].join(" ") || undefined
    return { _tag: "Continue", text: briefing.text, notice } satisfies Reply.Reply
  }

  // Whatever the agent does before the next prompt, in a goal's next turn or in a subagent, is compared with this moment.
  yield* conversation.saveTurn({ ...turn, stage: "ended" })
  for (const { watch, now } of checkouts) yield* Turns.rebase(watch, now)
  yield* Record.settle(turn, folders, change)
  yield* SecondLook.settle(turn, change, reviewed?.tally)
  if (losses.length > 0) return { _tag: "Notice", text: losses.join(" ") } satisfies Reply.Reply
  return yield* silence(
    hasContinued ? "this turn has been continued once" : `nothing new is missing from its ${change.files.length} files`,
  )
})
