/** The rules that a turn is judged by: the ones that it began with, if it has weakened them. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import * as Weakening from "../../domain/artifact/Weakening.ts"
import { type Workspace, withWaiversOf } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import type { GitError } from "../git/Git.ts"
import type { Pinned } from "../rules/Rulebook.ts"
import { WorkspaceLoader } from "../rules/WorkspaceLoader.ts"
import { Disk } from "../system/Disk.ts"
import type { Snapshot } from "./Conversation.ts"
import { TurnTracker } from "./TurnTracker.ts"

export interface TurnRules {
  readonly pinned: Pinned
  readonly weakened: ReadonlyArray<{ readonly file: string; readonly losses: ReadonlyArray<string> }>
}

export const after = Effect.fnUntraced(function* (
  turns: ReadonlyArray<{ readonly before: Snapshot; readonly names: ReadonlyArray<string> }>,
): Effect.fn.Return<TurnRules, GitError, TurnTracker | WorkspaceLoader | Disk> {
  const tracker = yield* TurnTracker
  const loader = yield* WorkspaceLoader
  const pinned = new Map<string, Workspace | null>()
  const weakened: Array<TurnRules["weakened"][number]> = []
  for (const { before, names } of turns) {
    for (const name of names.filter(Location.isPossibleName)) {
      const file = Key.toHost(before.checkout, name)
      const earlier = Result.getOrUndefined(Normalize.parse(file, (yield* tracker.earlierText(before, name)) ?? ""))
      if (earlier === undefined) {
        pinned.set(file, null)
        continue
      }
      const later = yield* Effect.orElseSucceed(loader.load(file), () => undefined)
      const paths = names.map((each) => Key.toHost(before.checkout, each))
      const areThere = yield* (yield* Disk).areFiles(paths)
      const removed = new Set(paths.filter((_, index) => !areThere[index]))
      const losses = Weakening.between(earlier, later, (key) => removed.has(Key.toHost(Location.rootOf(file), key)))
      if (losses.length === 0) continue
      pinned.set(file, later === undefined ? earlier : withWaiversOf(earlier, later))
      weakened.push({ file, losses })
    }
  }
  return { pinned, weakened }
})

/** The same in mid-turn, where git is asked only once an artifact has been written to. */
export const sofar = Effect.fnUntraced(function* (
  snapshots: ReadonlyArray<Snapshot>,
): Effect.fn.Return<TurnRules, GitError, TurnTracker | WorkspaceLoader | Disk> {
  const disk = yield* Disk
  const tracker = yield* TurnTracker
  const turns: Array<{ readonly before: Snapshot; readonly names: ReadonlyArray<string> }> = []
  for (const before of snapshots) {
    const stamps = yield* Effect.forEach(before.artifacts, ({ name }) => disk.stat(Key.toHost(before.checkout, name)))
    if (before.artifacts.every(({ stamp }, index) => stamp === (stamps[index]?.stamp ?? ""))) continue
    turns.push({ before, names: (yield* tracker.changes(before)).names })
  }
  return yield* after(turns)
})
