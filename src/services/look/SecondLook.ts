/** Decides when the agent is asked for a second look, and keeps count of the work that has had none. */
import * as Effect from "effect/Effect"
import * as Backlog from "../../domain/look/Backlog.ts"
import * as Setting from "../../domain/look/Setting.ts"
import { type Change, pathsOf } from "../change/Change.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Turn } from "../conversation/Turn.ts"
import type { TurnChange } from "../conversation/TurnChange.ts"
import { Journal } from "../journal/Journal.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import { placesOf, Rulebook } from "../workspace/Rulebook.ts"
import * as Workload from "./Workload.ts"

/** Returns the second look's mode for this turn. In a monorepo, any package that the turn changed can switch it on. */
const modeFor = Effect.fnUntraced(function* (turn: Turn, change: Change) {
  const rulebook = yield* Rulebook
  const settings = yield* Settings
  const places = yield* placesOf(pathsOf(change))
  const rules = yield* Effect.forEach(places.values(), rulebook.rulesAt)
  return Setting.modeFor({
    configured: turn.secondLook,
    isSetUp: settings.isSetUp(),
    teamWantsIt: rules.some((each) => each?.workspace.recorded.wantsSecondLook),
  })
})

export interface WorkTally {
  /** This turn's work together with the earlier work that has had no look. */
  readonly unreviewed: ReadonlyArray<Backlog.FileWork>
  readonly isDue: boolean
}

/** Adds up the work without storing anything. Returns undefined if the turn changed nothing, or if looks are off. */
export const tally = Effect.fnUntraced(function* (turn: Turn, change: TurnChange) {
  const conversation = yield* Conversation
  if (change.files.length === 0) return undefined
  const mode = yield* modeFor(turn, change)
  if (mode === "never") return undefined
  const { files: earlier } = yield* conversation.backlog
  const work = yield* Workload.measure(change)
  const unreviewed = Backlog.plus(earlier, work)
  yield* Effect.logDebug(`${Backlog.linesIn(unreviewed)} changed lines have had no second look`)
  return { unreviewed, isDue: Backlog.isLookDue(mode, earlier, work) } satisfies WorkTally
})

/** Records that a look has been asked for in these checkouts. The count starts again. */
export const begin = Effect.fnUntraced(function* (turn: Turn, change: Change, checkouts: ReadonlyArray<string>) {
  const conversation = yield* Conversation
  const journal = yield* Journal
  yield* conversation.saveBacklog({ files: [], look: { turn: turn.key, digests: yield* Workload.digests(change) } })
  yield* journal.lookAsked(checkouts)
})

/**
 * Updates the count once a turn is over. If the turn had a look, the files edited since go into the journal, and the
 * count starts again. Otherwise its work is carried over to the next turn. `known` is its tally, if that was taken.
 */
export const settle = Effect.fnUntraced(function* (turn: Turn, change: TurnChange, known: WorkTally | undefined) {
  const conversation = yield* Conversation
  const journal = yield* Journal
  const { look } = yield* conversation.backlog
  if (look?.turn === turn.key) {
    yield* journal.lookEdited(Backlog.editedBetween(look.digests, yield* Workload.digests(change)))
    return yield* conversation.saveBacklog(Backlog.NO_BACKLOG)
  }
  // A turn that broke the artifact has been told so already, and needs no second notice.
  const uncounted = Log.noting("this turn's lines", undefined)
  const counted =
    known ??
    (yield* Effect.catchTags(tally(turn, change), { ArtifactMalformed: uncounted, ArtifactUnreadable: uncounted }))
  if (counted !== undefined) yield* conversation.saveBacklog({ files: counted.unreviewed })
})
