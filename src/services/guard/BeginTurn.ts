/** At a prompt, or when a context begins: notes how the checkout stands before the agent touches it. */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { ContextReset, TurnStarted } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Key from "../../domain/Key.ts"
import * as LookSetting from "../../domain/look/Setting.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Conversation, type Turn, type Watch } from "../conversation/Conversation.ts"
import * as Turns from "../conversation/Turns.ts"
import * as Untracked from "../conversation/Untracked.ts"
import { Repository } from "../git/Repository.ts"
import * as Upkeep from "../history/Upkeep.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as Problems from "../workspace/Problems.ts"
import type { Place } from "../workspace/RootLocator.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"
import { BROKEN } from "../workspace/WorkspaceLoader.ts"
import { sessionConfig, silence } from "./Silence.ts"

/** The packages of a monorepo whose mined rules are kept up to date from a prompt at its top. */
const MOST_PACKAGES = 5

/** The folders whose rules could judge a change in this place: its own or, in a monorepo, those of its packages. */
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

/** A sentence about rules that cannot be read or that name no file. They would otherwise just never fire. */
const unusableRules = Effect.gen(function* () {
  const { user, sessionFolder } = yield* Conversation
  const disk = yield* Disk
  const rulebook = yield* Rulebook
  const rules = yield* rulebook.rulesAt(rulebook.start)
  if (rules === undefined) return undefined
  const hasHeard = yield* user.hasHeard
  const version = `${rules.file} ${(yield* disk.stat(rules.file))?.stamp}`
  if (hasHeard(version)) return undefined
  const errors = yield* Problems.errorsIn(rules)
  yield* user.hears([version])
  if (errors === 0) return undefined
  return Wording.unusableEntries(errors, Wording.command(yield* Viewpoint.from(sessionFolder), "validate"))
})

/** Tells the user, once each, of the rules and settings that have no effect. */
const noticeOfProblems = Effect.fnUntraced(function* ({ secondLook }: Turn, known: ReadonlyArray<string | undefined>) {
  const { user, watches } = yield* Conversation
  const crowded = (yield* watches).filter(({ skipsUntracked }) => skipsUntracked === "too many")
  const problems = [
    ...new Set(known),
    yield* unusableRules,
    LookSetting.problemWith(secondLook),
    ...crowded.map(({ checkout }) => Untracked.notice(checkout)),
  ]
  const hasHeard = yield* user.hasHeard
  const unheard = problems.flatMap((problem) => (problem === undefined || hasHeard(problem) ? [] : problem))
  if (unheard.length === 0) return Reply.silence
  yield* user.hears(unheard)
  return { _tag: "Notice", text: `wjson: ${unheard.join(" ")}` } satisfies Reply.Reply
})

/** A user who asks for a second look gets it even where no rule applies. A mistyped value must be reported there too. */
const mayWantALook = ({ secondLook }: Pick<Turn, "secondLook">): boolean =>
  secondLook !== undefined && LookSetting.parse(secondLook) !== "never"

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
  for (const { folder } of Arr.dedupeWith([rulebook.start, ...places], (a, b) => a.checkout === b.checkout))
    yield* Log.timed("the baseline")(Turns.watch(turn, folder, "at the start"))
  return { turn, cacheProblems: yield* Effect.forEach(folders, keepUp) }
})

/** Takes a baseline of each guarded checkout that the turn reaches for the first time, such as a worktree or a submodule. */
export const watchNewCheckouts = Effect.fnUntraced(function* (
  places: Iterable<Place>,
  running: Turn | undefined,
  watches: ReadonlyArray<Watch>,
) {
  const { sender } = yield* Conversation
  const rulebook = yield* Rulebook
  if (sender.session === undefined || running?.isOff) return
  const watched = new Set(watches.filter(({ turn }) => turn === running?.key).map(({ checkout }) => checkout))
  let turn = running
  for (const place of places) {
    const { checkout, folder } = place
    if (checkout === undefined || watched.has(checkout)) continue
    if ((yield* rulebook.rulesAt(place)) === undefined && !mayWantALook(turn ?? {})) continue
    watched.add(checkout)
    turn ??= yield* Turns.begin(undefined, "running", yield* sessionConfig)
    yield* Turns.watch(turn, folder, running?.stage === "running" ? "in mid-turn" : "at the start")
  }
})

/** The ways in which that can fail. */
export const BASELINE_FAILURES = [...BROKEN, "DiskError", "GitError", "TooManyPaths"] as const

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
  return yield* noticeOfProblems(started.turn, started.cacheProblems)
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
