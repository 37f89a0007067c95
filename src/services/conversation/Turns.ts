/** Begins turns, and keeps a baseline of each checkout that a turn reaches. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Origin } from "../change/Proposed.ts"
import type { OwnConfig } from "../git/OwnConfig.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Arrival from "./Arrival.ts"
import * as Baseline from "./Baseline.ts"
import { Conversation, type Turn, type Watch } from "./Conversation.ts"
import * as TurnChange from "./Turn.ts"
import * as Untouched from "./Untouched.ts"
import * as Untracked from "./Untracked.ts"

/** Records a new turn. Taking its baselines is up to the caller. */
export const begin = Effect.fnUntraced(function* (previous: Turn | undefined, stage: Turn["stage"], config: OwnConfig) {
  const conversation = yield* Conversation
  const { turn: id, began } = conversation.sender
  const now = yield* Clock.currentTimeMillis
  const conversationBegan = previous?.conversationBegan ?? Math.min(now, began ?? now)
  const turn: Turn = {
    id,
    key: id ?? String(now),
    stage,
    began: now,
    conversationBegan,
    firstSeen: previous?.firstSeen ?? now,
    ...config,
  }
  yield* conversation.saveTurn(turn)
  if (previous === undefined) yield* conversation.prune
  return turn
})

/**
 * The turn that the event belongs to. An event of the main agent with a new turn id shows that a turn has begun with no
 * prompt, as a goal's turns do. That turn takes over the baselines of the last one.
 */
export const current: Effect.Effect<Turn | undefined, never, Conversation> = Effect.gen(function* () {
  const conversation = yield* Conversation
  const { turn: id, turnBegan, agent } = conversation.sender
  const last = yield* conversation.turn
  if (last === undefined || agent || id === undefined || id === last.id) return last
  const turn: Turn = { ...last, id, key: id, stage: "running", began: turnBegan, unpromptedAt: turnBegan }
  const takeOver = Effect.gen(function* () {
    // The baselines of a turn that was cut short do not show what the user has done since. Only the time could tell.
    if (last.stage !== "running" || turnBegan !== undefined)
      for (const watch of yield* conversation.watches)
        if (watch.turn === last.key) yield* conversation.saveWatch({ ...watch, turn: id })
    yield* conversation.saveTurn(turn)
  })
  return yield* Effect.as(
    Effect.catchTag(takeOver, "DiskError", Log.noting("recording a turn with no prompt", undefined)),
    turn,
  )
})

/** What the conversation knows of where its work began. With no record of that, the reflog knows where HEAD was. */
export const originOf = Effect.fnUntraced(function* (
  turn: Turn | undefined,
  watches: ReadonlyArray<Watch>,
): Effect.fn.Return<Origin, never, Conversation | Disk | Repository> {
  const { sender } = yield* Conversation
  const disk = yield* Disk
  const repository = yield* Repository
  const watchOf = (checkout: string): Watch | undefined => watches.find((watch) => watch.checkout === checkout)
  return {
    commitIn: Effect.fnUntraced(function* (checkout, since) {
      const watch = watchOf(checkout)
      const isOfThisTurn = since !== "conversation" && watch?.turn === turn?.key && watch?.turnStart !== undefined
      const known = isOfThisTurn ? watch.turnStart : watch?.start
      if (known !== undefined) return known ?? undefined
      const began = turn?.conversationBegan ?? sender.began
      if (began === undefined) return "HEAD"
      const reflog = yield* repository.reflog(checkout)
      return (yield* Effect.provideService(Arrival.headAt(checkout, reflog, began), Disk, disk)) ?? "HEAD"
    }),
    isUntouched: (checkout, name) => {
      const survey = watchOf(checkout)?.survey
      return survey
        ? Effect.provideService(Untouched.holdsFor(survey, checkout, name), Disk, disk)
        : Effect.succeed(false)
    },
  }
})

const save = Effect.fnUntraced(function* (watch: Watch, before: Baseline.Observation, takenAt?: number) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const names = watch.artifacts.map(([name]) => name)
  const stamps = yield* Effect.forEach(names, (name) => disk.stat(Key.toHost(watch.checkout, name)))
  const baseline = yield* Baseline.take(before, names)
  yield* conversation.saveBaseline(watch.checkout, { ...baseline, takenAt: takenAt ?? baseline.takenAt })
  yield* conversation.saveWatch({
    ...watch,
    turnStart: before.status.head ?? null,
    artifacts: names.map((name, index) => [name, stamps[index]?.stamp ?? ""]),
  })
})

/** Makes what git has just said of a checkout its baseline, so that later work is compared with this moment. */
export const rebase = Effect.fnUntraced(function* (watch: Watch, now: Baseline.Observation) {
  const repository = yield* Repository
  if (!Untracked.areTooMany(now.status)) return yield* save(watch, now)
  const status = yield* repository.trackedStatus(watch.checkout)
  yield* save({ ...watch, skipsUntracked: "too many", survey: undefined }, { ...now, status, skipsUntracked: true })
})

/** The commit on which the conversation began, unless it is gone, as after a history is restarted or pruned. */
const survivingStart = Effect.fnUntraced(function* ({ checkout, start }: Watch, head: string | undefined) {
  const repository = yield* Repository
  return start && start !== head && (yield* repository.resolve(checkout, start)) === undefined ? undefined : start
})

/**
 * Takes the baseline of the checkout that holds a folder. The attempt is recorded first, so one that fails is not made
 * again in this turn, and the turn is not compared with an older baseline. `arrival` says whether the turn is only just
 * beginning, or reaches this checkout after it may have worked there.
 */
export const watch = Effect.fnUntraced(function* (turn: Turn, folder: string, arrival: "at the start" | "in mid-turn") {
  const conversation = yield* Conversation
  const rulebook = yield* Rulebook
  const { checkout, candidates } = yield* rulebook.place(folder)
  if (checkout === undefined) return
  const earlier = (yield* conversation.watches).find((each) => each.checkout === checkout)
  const attempt: Watch = { ...earlier, checkout, turn: turn.key, turnStart: undefined, artifacts: [] }
  yield* conversation.saveBaseline(checkout, undefined)
  yield* conversation.saveWatch(attempt)

  const moment = attempt.start === undefined ? yield* Untouched.momentIn(checkout) : undefined
  // A team's rules must see new files, so only a repository without an artifact can hide them.
  const isHidden = turn.hidesUntracked && candidates.length === 0
  const { status, skipping } = yield* Untracked.boundedStatus(checkout, isHidden ? "hidden" : attempt.skipsUntracked)
  const now = yield* Baseline.observe(checkout, status, skipping !== undefined)
  const { head = null } = status
  const known = yield* survivingStart(attempt, status.head)
  const isFirst = attempt.start === undefined
  const guessed = isFirst ? yield* Arrival.headAt(checkout, now.reflog, turn.conversationBegan) : undefined
  const start = known === undefined ? (guessed ?? head) : known
  const surveyed =
    known === undefined ? (start === head ? Untouched.survey(moment, status) : undefined) : attempt.survey
  const artifacts = candidates
    .flatMap(({ file }) => Key.fromHost(checkout, file) ?? [])
    .map((name) => [name, ""] as const)
  const watched = { ...attempt, start, survey: skipping ? undefined : surveyed, skipsUntracked: skipping, artifacts }
  const began = arrival === "in mid-turn" ? turn.began : undefined
  const wasEntered =
    began !== undefined && (checkout === rulebook.start.checkout || (yield* Arrival.wasMadeSince(checkout, began)))
  yield* wasEntered ? save(watched, yield* Arrival.asItWas(now, began), began) : save(watched, now)
})

/**
 * What the agent has done since the baselines of these checkouts. A worktree that has been removed is passed over, and
 * `unrecorded` holds those whose baseline could not be taken.
 */
export const changeIn = Effect.fnUntraced(function* (turn: Turn, watches: ReadonlyArray<Watch>) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const repository = yield* Repository
  const checkouts: Array<TurnChange.WatchedCheckout & { readonly watch: Watch }> = []
  const unrecorded: Array<Watch> = []
  for (const watch of watches) {
    const { checkout } = watch
    const before = yield* conversation.baseline(checkout)
    if ((yield* disk.lstat(Key.toHost(checkout, ".git"))) === undefined) continue
    if (before === undefined) {
      unrecorded.push(watch)
      continue
    }
    const skipsUntracked = watch.skipsUntracked !== undefined
    const status = yield* skipsUntracked ? repository.trackedStatus(checkout) : repository.status(checkout)
    const now = yield* Baseline.observe(checkout, status, skipsUntracked)
    const start = watch.start ? ((yield* survivingStart(watch, status.head)) ?? status.head) : undefined
    checkouts.push({ watch, before, now, start })
  }
  return { checkouts, unrecorded, change: yield* TurnChange.change(checkouts, turn.unpromptedAt) }
})
