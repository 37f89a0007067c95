/** At a prompt, or when a context begins: notes how the checkout stands before the agent touches it. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { ContextReset, TurnStarted } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Key from "../../domain/Key.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Conversation, type Turn, type Watch } from "../conversation/Conversation.ts"
import * as Turns from "../conversation/Turns.ts"
import { Repository } from "../git/Repository.ts"
import * as Upkeep from "../mining/Upkeep.ts"
import * as Problems from "../rules/Problems.ts"
import type { Place } from "../rules/RootLocator.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import * as Viewpoint from "../rules/Viewpoint.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { isSwitchedOff, silence } from "./Silence.ts"

/** The packages of a monorepo whose mined rules are kept up to date from a prompt at its top. */
const MOST_PACKAGES = 5

/** The folders whose rules could judge a change here: the session's own or, in a monorepo, those of its packages. */
const guardedFolders = Effect.gen(function* () {
  const repository = yield* Repository
  const { start, rulesAt } = yield* Rulebook
  const { checkout } = start
  if (start.candidates.length > 0 || (yield* rulesAt(start)) !== undefined) return [start.folder]
  if (checkout === undefined) return []
  const names = yield* Log.orElse("artifacts below", [])(repository.artifacts(checkout))
  return names.slice(0, MOST_PACKAGES).map((name) => Location.rootOf(Key.toHost(checkout, name)))
})

/** Starts mining and indexing in the background, if either is behind HEAD. */
const keepUp = Effect.fnUntraced(
  function* (folder: string) {
    const { place, rulesAt } = yield* Rulebook
    const rules = yield* rulesAt(yield* place(folder))
    if (rules !== undefined) yield* Upkeep.request(rules)
  },
  Log.orElse("keeping the index up to date", undefined),
)

/** The conversation that a fork came from, if the host keeps that where we can read it. */
const parentOf = Effect.fnUntraced(
  function* ({ parent }: ContextReset) {
    const disk = yield* Disk
    return parent?.nameIn(yield* disk.readText(parent.file))
  },
  Log.orElse("the fork's parent", undefined),
)

/** Tells the user, once, of rules that cannot be read or that name no file. They would otherwise just never fire. */
const unusableRules = Effect.gen(function* () {
  const { user, sessionFolder } = yield* Conversation
  const disk = yield* Disk
  const rulebook = yield* Rulebook
  const rules = yield* rulebook.rulesAt(rulebook.start)
  if (rules === undefined) return Reply.silence
  const hasHeard = yield* user.hasHeard
  const version = `${rules.file} ${(yield* disk.stat(rules.file))?.stamp}`
  if (hasHeard(version)) return Reply.silence
  const errors = yield* Problems.errorsIn(rules)
  const text = `wjson: ${Wording.unusableEntries(errors, Wording.command(yield* Viewpoint.from(sessionFolder), "validate"))}`
  yield* user.hears([version, text])
  return errors === 0 || hasHeard(text) ? Reply.silence : ({ _tag: "Notice", text } satisfies Reply.Reply)
})

/** Begins a turn and takes its baseline. False if there is nothing to guard here. */
const start = Effect.fnUntraced(function* (previous: Turn | undefined, stage: Turn["stage"]) {
  const rulebook = yield* Rulebook
  const folders = yield* guardedFolders
  if (folders.length === 0) return false
  const turn = yield* Turns.begin(previous, stage, yield* isSwitchedOff)
  if (turn.isOff) return false
  yield* Effect.forEach(folders, keepUp)
  yield* Log.timed("the baseline")(Turns.watch(turn, rulebook.start.folder))
  return true
})

/** Takes a baseline of each guarded checkout that the turn reaches for the first time, such as a worktree or a submodule. */
export const watchNewCheckouts = Effect.fnUntraced(
  function* (places: Iterable<Place>, running: Turn | undefined, watches: ReadonlyArray<Watch>) {
    const { sender } = yield* Conversation
    const rulebook = yield* Rulebook
    if (sender.session === undefined || running?.isOff) return
    const watched = new Set(watches.filter(({ turn }) => turn === running?.key).map(({ checkout }) => checkout))
    let turn = running
    for (const place of places) {
      const { checkout, folder } = place
      if (checkout === undefined || watched.has(checkout) || (yield* rulebook.rulesAt(place)) === undefined) continue
      watched.add(checkout)
      turn ??= yield* Turns.begin(undefined, "running", yield* isSwitchedOff)
      yield* Turns.watch(turn, folder)
    }
  },
  Log.orElse("a baseline of another checkout", undefined),
)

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
  return (yield* start(previous, "running")) ? yield* unusableRules : yield* silence("nothing is guarded here")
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
  if (event.cause === "forked" && checkout !== undefined) {
    for (const watch of yield* conversation.watchesOf(yield* parentOf(event), checkout))
      yield* conversation.saveWatch({ ...watch, turn: "" })
  }
  // A turn that raises no prompt, such as a goal's, is compared with this baseline. Some hosts send the prompt first.
  if (previous?.stage !== "running") yield* start(previous, "ended")
  return yield* silence("the context has begun")
})
