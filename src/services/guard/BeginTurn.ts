/** At a prompt, or when a context begins: notes how the checkout stands before the agent touches it. */

import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { ContextReset, TurnStarted } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Key from "../../domain/Key.ts"
import { Conversation } from "../conversation/Conversation.ts"
import * as Conversations from "../conversation/Conversations.ts"
import type { Turn } from "../conversation/Turn.ts"
import * as Turns from "../conversation/Turns.ts"
import * as Watches from "../conversation/Watches.ts"
import { Repository } from "../git/Repository.ts"
import * as Upkeep from "../history/Upkeep.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { Place } from "../workspace/RootLocator.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { BROKEN } from "../workspace/WorkspaceLoader.ts"
import * as SetupNotice from "./SetupNotice.ts"
import { sessionConfig, silence } from "./Silence.ts"
import { mayWantALook, watchNewCheckouts } from "./Watching.ts"

/** How many packages of a monorepo have their mined rules kept up to date by a prompt at its top. */
const MOST_PACKAGES = 5

/** Finds the folders whose rules could judge a change in this place: its own or, in a monorepo, those of its packages. */
const guardedFolders = Effect.fnUntraced(function* (place: Place) {
  const repository = yield* Repository
  const { rulesAt } = yield* Rulebook
  const { checkout } = place
  if (place.candidates.length > 0 || (yield* rulesAt(place)) !== undefined) return [place.folder]
  if (checkout === undefined) return []
  // A package that is missed here is still watched from its first edit.
  const names = yield* Effect.catchTag(repository.artifacts(checkout), "GitError", Log.noting("artifacts below", []))
  return names.slice(0, MOST_PACKAGES).map((name) => Location.rootOf(Key.toHost(checkout, name)))
})

/** Starts mining and indexing in the background, if either is behind HEAD. Gives a sentence if the cache is unusable. */
const keepUp = Effect.fnUntraced(
  function* (folder: string) {
    const { place, rulesAt } = yield* Rulebook
    const rules = yield* rulesAt(yield* place(folder))
    return rules && (yield* Upkeep.request(rules))
  },
  // A broken artifact, or a git that fails, is reported when a change is judged.
  Effect.catchTag([...BROKEN, "GitError"], Log.noting("keeping the index up to date", undefined)),
)

/** The conversation that a fork came from, if the host keeps that where we can read it. */
const parentOf = Effect.fnUntraced(
  function* ({ parent }: ContextReset) {
    const disk = yield* Disk
    return parent?.nameIn(yield* disk.readText(parent.file))
  },
  Effect.catchTag("DiskError", Log.noting("the fork's parent", undefined)),
)

/** Begins a turn and takes its baseline. Undefined if there is nothing to guard here. */
const start = Effect.fnUntraced(function* (
  previous: Turn | undefined,
  stage: Turn["stage"],
  otherRoots: ReadonlyArray<string> = [],
) {
  const rulebook = yield* Rulebook
  const places = yield* Effect.forEach(otherRoots, (root) => rulebook.place(root))
  const folders = (yield* Effect.forEach([rulebook.start, ...places], guardedFolders)).flat()
  const config = yield* sessionConfig
  if (folders.length === 0 && !mayWantALook(config)) return undefined
  const turn = yield* Turns.begin(previous, stage, config)
  if (turn.isOff) return undefined
  for (const { folder } of Arr.dedupeWith([rulebook.start, ...places], (one, other) => one.checkout === other.checkout))
    yield* Log.timed("the baseline")(Watches.begin(turn, folder, "at the start"))
  return { turn, cacheProblems: yield* Effect.forEach(folders, keepUp) }
})

export const turnStarted = Effect.fnUntraced(function* (event: TurnStarted) {
  const conversation = yield* Conversation
  const previous = yield* conversation.turn
  if (event.agent) {
    const rulebook = yield* Rulebook
    yield* watchNewCheckouts([rulebook.start], previous, yield* conversation.watches)
    return yield* silence("a subagent works inside its parent's turn, though perhaps in a worktree of its own")
  }
  if (previous !== undefined) {
    if (event.turn !== undefined && event.turn === previous.id) return yield* silence("the prompt came in mid-turn")
    if (previous.stage === "running" && Briefing.isContinuation(event.prompt ?? ""))
      return yield* silence("the prompt is our own continuation")
    if (previous.stage !== "ended" && event.isAutomatic) {
      yield* conversation.saveTurn({ ...previous, id: event.turn, stage: "running" })
      return yield* silence("the last turn goes on")
    }
  }
  if (!(yield* conversation.isOursToAnswer)) return Reply.silence
  const started = yield* start(previous, "running", event.otherRoots)
  if (started === undefined) return yield* silence("nothing is guarded here")
  return yield* SetupNotice.forTurn(started.turn, started.cacheProblems)
})

export const contextReset = Effect.fnUntraced(function* (event: ContextReset) {
  const conversation = yield* Conversation
  const rulebook = yield* Rulebook
  const { checkout } = rulebook.start
  const previous = yield* conversation.turn
  if (event.cause === "compacted") {
    yield* conversation.model.forgets
    return yield* silence("earlier advice has left the context, so it may be given again")
  }
  // A fork goes on with its parent's work, so a partner that was changed before the fork still counts.
  if (event.cause === "forked" && checkout !== undefined && event.session) {
    const inherited = yield* Conversations.watchesOfParent(event.session, yield* parentOf(event), checkout)
    for (const watch of inherited) yield* conversation.saveWatch({ ...watch, turn: "" })
  }
  // A turn that raises no prompt, such as a goal's, is compared with this baseline. Some hosts send the prompt first.
  if (previous?.stage !== "running") yield* start(previous, "ended")
  return yield* silence("the context has begun")
})
