/** Begins turns, and keeps a baseline of each checkout that a turn reaches. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import type { Origin } from "../change/Proposed.ts"
import * as TurnChange from "../change/Turn.ts"
import type { OwnConfig } from "../git/OwnConfig.ts"
import { Repository } from "../git/Repository.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as Baseline from "./Baseline.ts"
import { Conversation, type Turn, type Watch } from "./Conversation.ts"
import * as Untouched from "./Untouched.ts"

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
  const turn: Turn = { ...last, id, key: id, stage: "running", unpromptedAt: turnBegan }
  const takeOver = Effect.gen(function* () {
    // The baselines of a turn that was cut short do not show what the user has done since. Only the time could tell.
    if (last.stage !== "running" || turnBegan !== undefined)
      for (const watch of yield* conversation.watches)
        if (watch.turn === last.key) yield* conversation.saveWatch({ ...watch, turn: id })
    yield* conversation.saveTurn(turn)
  })
  return yield* Effect.as(Log.orElse("recording a turn with no prompt", undefined)(takeOver), turn)
})

/** What the conversation knows of where its work began. With no record of that, the reflog knows where HEAD was. */
export const originOf = Effect.fnUntraced(function* (
  watches: ReadonlyArray<Watch>,
): Effect.fn.Return<Origin, never, Conversation | Disk | Repository> {
  const { sender } = yield* Conversation
  const disk = yield* Disk
  const repository = yield* Repository
  const watchOf = (checkout: string): Watch | undefined => watches.find((watch) => watch.checkout === checkout)
  return {
    commitIn: (checkout) => {
      const [start, began] = [watchOf(checkout)?.start, sender.began]
      if (start !== undefined) return Effect.succeed(start ?? undefined)
      if (began === undefined) return Effect.succeed("HEAD")
      return Effect.map(repository.reflog(checkout), (reflog) => Reflog.headAt(reflog, began) ?? "HEAD")
    },
    isUntouched: (checkout, name) => {
      const survey = watchOf(checkout)?.survey
      return survey
        ? Effect.provideService(Untouched.holdsFor(survey, checkout, name), Disk, disk)
        : Effect.succeed(false)
    },
  }
})

/** Makes what git has just said of a checkout its baseline. */
export const rebase = Effect.fnUntraced(function* (watch: Watch, now: Baseline.Observation) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const names = watch.artifacts.map(([name]) => name)
  const stamps = yield* Effect.forEach(names, (name) => disk.stat(Key.toHost(watch.checkout, name)))
  yield* conversation.saveBaseline(watch.checkout, yield* Baseline.take(now, names))
  yield* conversation.saveWatch({ ...watch, artifacts: names.map((name, index) => [name, stamps[index]?.stamp ?? ""]) })
})

/**
 * Takes the baseline of the checkout that holds a folder. The attempt is recorded first, so one that fails is not made
 * again in this turn, and the turn is not compared with an older baseline.
 */
export const watch = Effect.fnUntraced(function* (turn: Turn, folder: string) {
  const conversation = yield* Conversation
  const rulebook = yield* Rulebook
  const { checkout, candidates } = yield* rulebook.place(folder)
  if (checkout === undefined) return
  const earlier = (yield* conversation.watches).find((each) => each.checkout === checkout)
  const attempt: Watch = { ...earlier, checkout, turn: turn.key, artifacts: [] }
  yield* conversation.saveBaseline(checkout, undefined)
  yield* conversation.saveWatch(attempt)

  const moment = attempt.start === undefined ? yield* Untouched.momentIn(checkout) : undefined
  const now = yield* Baseline.observe(checkout)
  const { head = null } = now.status
  // A worktree that was made during the conversation began at its first reflog entry.
  const madeSince = checkout === rulebook.start.checkout ? undefined : now.reflog[0]?.commit
  const { start = Reflog.headAt(now.reflog, turn.conversationBegan) ?? madeSince ?? head } = attempt
  const survey = attempt.survey ?? (start === head ? Untouched.survey(moment, now.status) : undefined)
  const artifacts = candidates
    .flatMap(({ file }) => Key.fromHost(checkout, file) ?? [])
    .map((name) => [name, ""] as const)
  yield* rebase({ ...attempt, start, survey, artifacts }, now)
})

/** What the agent has done since the baselines of these checkouts. A worktree may have been removed meanwhile. */
export const changeIn = Effect.fnUntraced(function* (turn: Turn, watches: ReadonlyArray<Watch>) {
  const conversation = yield* Conversation
  const disk = yield* Disk
  const checkouts: Array<TurnChange.WatchedCheckout & { readonly watch: Watch }> = []
  for (const watch of watches) {
    const before = yield* conversation.baseline(watch.checkout)
    if (before === undefined || (yield* disk.lstat(Key.toHost(watch.checkout, ".git"))) === undefined)
      yield* Effect.logDebug(`ignored: ${watch.checkout} has no baseline, or is gone`)
    else
      checkouts.push({ watch, before, now: yield* Baseline.observe(watch.checkout), start: watch.start ?? undefined })
  }
  return { checkouts, change: yield* TurnChange.change(checkouts, turn.unpromptedAt) }
})
