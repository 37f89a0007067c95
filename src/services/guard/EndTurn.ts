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
import { Conversation } from "../conversation/Conversation.ts"
import type { Topic } from "../conversation/Memory.ts"
import type { Turn } from "../conversation/Turn.ts"
import type { TurnChange } from "../conversation/TurnChange.ts"
import * as Turns from "../conversation/Turns.ts"
import type { Watch } from "../conversation/Watch.ts"
import * as Watches from "../conversation/Watches.ts"
import * as SecondLook from "../look/SecondLook.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"
import * as Journaling from "./Journaling.ts"
import { silence } from "./Silence.ts"
import { watchNewCheckouts } from "./Watching.ts"

const MOST_WEAKENED_ARTIFACTS = 3

/** Works out what the model should hear before the turn ends. The briefing's text is empty if there is nothing. */
const review = Effect.fnUntraced(function* (turn: Turn, change: TurnChange) {
  const assessor = yield* Assessor
  const { model, sender, sessionFolder } = yield* Conversation
  const { pinned, changes } = yield* Pinning.review(change)
  const { verdict, tally } = yield* Rulebook.from(
    sessionFolder,
    pinned,
  )(Effect.all({ verdict: assessor.assess(change), tally: SecondLook.tally(turn, change) }))
  const findings = yield* Journaling.withoutOftenLeft(verdict.findings)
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

/** Returns sentences for the user about what could not be checked. Each is said once in a conversation. */
const unheardUnchecked = Effect.fnUntraced(function* (unchecked: ReadonlyArray<Unchecked>) {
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

type Review = Effect.Success<ReturnType<typeof review>>

/** Holds a value once this turn has been continued. The host's own flag will not do, since other hooks set it too. */
const continuationsOf = (turn: Turn): Effect.Effect<Topic, never, Conversation> =>
  Conversation.useSync(({ topic, sender }) => topic(`continued ${turn.key} ${sender.agent ?? ""}`))

const foldersOf = ({ checkouts }: Watches.TurnWork): ReadonlyArray<string> =>
  checkouts.map(({ watch }) => watch.checkout)

/** Sends the agent back to work, and records what it is told. `notices` are sentences for the user. */
const continueTurn = Effect.fnUntraced(function* (
  turn: Turn,
  work: Watches.TurnWork,
  { briefing, unreviewed }: Review,
  notices: ReadonlyArray<string>,
) {
  const conversation = yield* Conversation
  yield* (yield* continuationsOf(turn)).add(["once"])
  yield* conversation.model.hears(briefing.advice)
  yield* Journaling.told(briefing)
  if (unreviewed) yield* SecondLook.begin(turn, work.change, foldersOf(work))
  if (!conversation.sender.agent) yield* conversation.saveTurn({ ...turn, stage: "running" })
  const notice = [...notices, ...(unreviewed ? [LookRequest.notice(unreviewed)] : [])].join(" ") || undefined
  return { _tag: "Continue", text: briefing.text, notice } satisfies Reply.Reply
})

/** Records that the turn is over, and what came of the advice in it. */
const closeTurn = Effect.fnUntraced(function* (
  turn: Turn,
  work: Watches.TurnWork,
  tally: SecondLook.WorkTally | undefined,
) {
  const conversation = yield* Conversation
  yield* conversation.saveTurn({ ...turn, stage: "ended" })
  // The agent may go on with no new prompt, towards a goal or in a subagent. That work is compared with this moment.
  for (const { watch, now } of work.checkouts) yield* Watches.renewBaseline(watch, now)
  yield* Journaling.settle(turn, foldersOf(work), work.change)
  yield* SecondLook.settle(turn, work.change, tally)
})

const judgeTurn = Effect.fnUntraced(function* (turn: Turn) {
  const conversation = yield* Conversation
  const { start } = yield* Rulebook
  // The session may have moved into a worktree, and worked there with the shell alone.
  yield* watchNewCheckouts([start], turn, yield* conversation.watches)
  const watches = (yield* conversation.watches).filter((watch) => watch.turn === turn.key)
  const work = yield* Log.timed("finding the agent's work")(Watches.workSince(turn, watches))
  const { files } = work.change

  // A turn is continued at most once, or some hosts would loop for ever.
  const hasContinued = (yield* (yield* continuationsOf(turn)).values).length > 0
  const reviewed = hasContinued || files.length === 0 ? undefined : yield* review(turn, work.change)
  const continues = reviewed !== undefined && reviewed.briefing.text !== ""
  if (!hasContinued && (turn.stage !== "ended" || continues)) yield* Journaling.judged(foldersOf(work), continues)

  // If the session's own checkout has no baseline, the user was told so at the prompt.
  const unreported = work.withoutBaseline.filter(({ checkout }) => checkout !== start.checkout).map(withoutBaseline)
  const notices = yield* unheardUnchecked([...unreported, ...(reviewed?.unchecked ?? [])])
  if (continues) return yield* continueTurn(turn, work, reviewed, notices)

  yield* closeTurn(turn, work, reviewed?.tally)
  if (notices.length > 0) return { _tag: "Notice", text: notices.join(" ") } satisfies Reply.Reply
  return yield* silence(
    hasContinued ? "this turn has been continued once" : `nothing new is missing from its ${files.length} files`,
  )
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
  return yield* judgeTurn(turn)
})
