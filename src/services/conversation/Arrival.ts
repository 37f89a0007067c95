/**
 * Works out how a checkout stood at an earlier moment, for one that has no baseline from then. That happens when a
 * session moves into a worktree in mid-turn, as with Claude Code's EnterWorktree.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import type { Observation } from "./Observation.ts"

/** Whether a file, or the folder that it was deleted from, has been written to since a moment. */
export const wasWrittenSince = Effect.fnUntraced(function* (
  millis: number,
  path: string,
): Effect.fn.Return<boolean, never, Disk> {
  const disk = yield* Disk
  const entry = yield* disk.lstat(path)
  return entry === undefined ? yield* wasWrittenSince(millis, Path.dirname(path)) : entry.changed >= millis
})

/** Whether a linked worktree was made since a moment. Git writes its `.git` file only once, when it makes it. */
export const wasMadeSince = (checkout: string, millis: number): Effect.Effect<boolean, never, Disk> =>
  Disk.use((disk) =>
    Effect.map(disk.lstat(Key.toHost(checkout, ".git")), (entry) => entry?.kind === "file" && entry.modified >= millis),
  )

/** Cuts the reflog off at a moment. For a checkout that was made later, only its first entry is kept. */
const reflogUntil = Effect.fnUntraced(function* (
  checkout: string,
  reflog: ReadonlyArray<Reflog.ReflogEntry>,
  millis: number,
) {
  const earlier = (yield* wasMadeSince(checkout, millis)) ? [] : Reflog.until(reflog, millis)
  return earlier.length > 0 ? earlier : reflog.slice(0, 1)
})

/** Where HEAD was at a moment. Undefined where no reflog is kept. */
export const headAt = (
  checkout: string,
  reflog: ReadonlyArray<Reflog.ReflogEntry>,
  millis: number,
): Effect.Effect<string | undefined, never, Disk> =>
  Effect.map(reflogUntil(checkout, reflog, millis), (entries) => entries.at(-1)?.commit)

/** Winds an observation back to a moment: it drops the commits made here since, and the files written since. */
export const asItWas = Effect.fnUntraced(function* (
  now: Observation,
  millis: number,
): Effect.fn.Return<Observation, never, Disk> {
  const { checkout, status } = now
  const reflog = yield* reflogUntil(checkout, now.reflog, millis)
  const madeSince = new Set(
    now.reflog
      .slice(reflog.length)
      .filter(Reflog.madeItsCommit)
      .map(({ commit }) => commit),
  )
  const entries = yield* Effect.filter(status.entries, ({ name }) =>
    Effect.map(wasWrittenSince(millis, Key.toHost(checkout, name)), (wasWritten) => !wasWritten),
  )
  return {
    ...now,
    status: { ...status, head: reflog.at(-1)?.commit ?? status.head, entries },
    refs: now.refs.filter(({ id }) => !madeSince.has(id)),
    reflog,
  }
})
