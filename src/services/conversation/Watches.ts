/** Keeps a baseline of each checkout that a turn reaches, and later compares the checkout with it. */

import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Arrival from "./Arrival.ts"
import * as Baseline from "./Baseline.ts"
import type { WatchedCheckout } from "./CheckoutWork.ts"
import * as CleanFiles from "./CleanFiles.ts"
import { Conversation } from "./Conversation.ts"
import { type Observation, observe } from "./Observation.ts"
import type { Turn } from "./Turn.ts"
import * as TurnChange from "./TurnChange.ts"
import * as Untracked from "./Untracked.ts"
import type { Watch } from "./Watch.ts"

/** Saves an observation as the checkout's baseline. `takenAt` is for one that describes an earlier moment. */
const saveBaseline = Effect.fnUntraced(function* (watch: Watch, observation: Observation, takenAt?: number) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const names = watch.artifacts.map(([name]) => name)
  const entries = yield* Effect.forEach(names, (name) => disk.stat(Key.toHost(watch.checkout, name)))
  const baseline = yield* Baseline.take(observation, names)
  yield* conversation.saveBaseline(watch.checkout, { ...baseline, takenAt: takenAt ?? baseline.takenAt })
  yield* conversation.saveWatch({
    ...watch,
    turnStart: observation.status.head ?? null,
    artifacts: names.map((name, index) => [name, entries[index]?.stamp ?? ""]),
  })
})

/** Replaces a checkout's baseline with what git has just said of it, so that later work is compared with this moment. */
export const renewBaseline = Effect.fnUntraced(function* (watch: Watch, now: Observation) {
  const repository = yield* Repository
  if (!Untracked.areTooMany(now.status)) return yield* saveBaseline(watch, now)
  const status = yield* repository.trackedStatus(watch.checkout)
  yield* saveBaseline(
    { ...watch, skipsUntracked: "too many", cleanFiles: undefined },
    { ...now, status, skipsUntracked: true },
  )
})

/** Returns the commit on which the conversation began, or undefined if it is gone, as after a history is restarted. */
const survivingStart = Effect.fnUntraced(function* ({ checkout, start }: Watch, head: string | undefined) {
  const repository = yield* Repository
  const isGone = start && start !== head && (yield* repository.resolve(checkout, start)) === undefined
  return isGone ? undefined : start
})

/** Works out where the conversation began in a checkout. `indexMoment` is from `CleanFiles.momentIn`. */
const beginningOf = Effect.fnUntraced(function* (
  turn: Turn,
  watch: Watch,
  { checkout, status, reflog }: Observation,
  indexMoment: number | undefined,
): Effect.fn.Return<Pick<Watch, "start" | "cleanFiles">, GitError, Disk | Repository> {
  const recorded = yield* survivingStart(watch, status.head)
  if (recorded !== undefined) return { start: recorded, cleanFiles: watch.cleanFiles }
  const head = status.head ?? null
  const isFirstVisit = watch.start === undefined
  const start = (isFirstVisit ? yield* Arrival.headAt(checkout, reflog, turn.conversationBegan) : undefined) ?? head
  const canListClean = start === head && indexMoment !== undefined
  return { start, cleanFiles: canListClean ? CleanFiles.fromStatus(indexMoment, status) : undefined }
})

/**
 * Takes the baseline of the checkout that holds a folder. `arrival` says whether the turn is only just beginning, or
 * reaches this checkout after it may have worked there.
 */
export const begin = Effect.fnUntraced(function* (turn: Turn, folder: string, arrival: "at the start" | "in mid-turn") {
  const conversation = yield* Conversation
  const rulebook = yield* Rulebook
  const { checkout, candidates } = yield* rulebook.place(folder)
  if (checkout === undefined) return

  // The attempt is recorded first. If it fails, it is not repeated in this turn, and no older baseline is used.
  const earlier = (yield* conversation.watches).find((each) => each.checkout === checkout)
  const attempt: Watch = { ...earlier, checkout, turn: turn.key, turnStart: undefined, artifacts: [] }
  yield* conversation.removeBaseline(checkout)
  yield* conversation.saveWatch(attempt)

  const indexMoment = attempt.start === undefined ? yield* CleanFiles.momentIn(checkout) : undefined
  // A team's rules must see new files, so only a repository without an artifact can hide them.
  const isHidden = turn.hidesUntracked && candidates.length === 0
  const { status, skipping } = yield* Untracked.boundedStatus(checkout, isHidden ? "hidden" : attempt.skipsUntracked)
  const now = yield* observe(checkout, status, skipping !== undefined)
  const { start, cleanFiles } = yield* beginningOf(turn, attempt, now, indexMoment)
  const watch: Watch = {
    ...attempt,
    start,
    cleanFiles: skipping ? undefined : cleanFiles,
    skipsUntracked: skipping,
    artifacts: candidates.flatMap(({ file }) => Key.fromHost(checkout, file) ?? []).map((name) => [name, ""]),
  }

  // If the session moved here, or made this worktree, what has changed since the turn began is already the agent's.
  const began = arrival === "in mid-turn" ? turn.began : undefined
  if (began !== undefined && (checkout === rulebook.start.checkout || (yield* Arrival.wasMadeSince(checkout, began))))
    return yield* saveBaseline(watch, yield* Arrival.asItWas(now, began), began)
  yield* saveBaseline(watch, now)
})

export interface TurnWork {
  readonly change: TurnChange.TurnChange
  /** The checkouts that the change covers. */
  readonly checkouts: ReadonlyArray<WatchedCheckout & { readonly watch: Watch }>
  /** The checkouts that it cannot cover, because their baseline could not be taken. */
  readonly withoutBaseline: ReadonlyArray<Watch>
}

/** Finds what the agent has done since the baselines of these checkouts. A worktree that is gone is passed over. */
export const workSince = Effect.fnUntraced(function* (turn: Turn, watches: ReadonlyArray<Watch>) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const repository = yield* Repository
  const checkouts: Array<TurnWork["checkouts"][number]> = []
  const withoutBaseline: Array<Watch> = []
  for (const watch of watches) {
    const { checkout } = watch
    const before = yield* conversation.baseline(checkout)
    if ((yield* disk.lstat(Key.toHost(checkout, ".git"))) === undefined) continue
    if (before === undefined) {
      withoutBaseline.push(watch)
      continue
    }
    const skipsUntracked = watch.skipsUntracked !== undefined
    const status = yield* skipsUntracked ? repository.trackedStatus(checkout) : repository.status(checkout)
    const now = yield* observe(checkout, status, skipsUntracked)
    const start = watch.start ? ((yield* survivingStart(watch, status.head)) ?? status.head) : undefined
    checkouts.push({ watch, before, now, start })
  }
  const work: TurnWork = { change: yield* TurnChange.change(checkouts, turn.unpromptedAt), checkouts, withoutBaseline }
  return work
})
