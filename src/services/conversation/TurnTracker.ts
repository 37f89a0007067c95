/** Notes how a checkout stands when a turn first meets it, and compares with that later. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import type { Git, GitError } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { TooManyPaths } from "../rules/Assessor.ts"
import type { Place } from "../rules/RootLocator.ts"
import { Disk, type DiskError } from "../system/Disk.ts"
import type { Memory, Snapshot, Turn } from "./Conversation.ts"
import { fingerprint } from "./Fingerprint.ts"
import * as TurnChanges from "./TurnChanges.ts"

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const services = yield* Effect.context<Disk | Git | Repository>()
  const repository = yield* Repository

  const snapshot: TurnTracker["Service"]["snapshot"] = Effect.fnUntraced(
    function* (memory, turn, checkout, place, when) {
      const [{ head, entries, ignored }, reflog, stashes] = yield* Effect.all(
        [repository.status(checkout), repository.reflog(checkout), repository.stashes(checkout)],
        { concurrency: 3 },
      )
      if (entries.length > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: entries.length })
      const changed = new Set(entries.map(({ name }) => name))
      const inView = place.candidates.flatMap(({ file }) => Key.fromHost(checkout, file) ?? [])
      const artifacts: Array<Snapshot["artifacts"][number]> = []
      for (const name of new Set([...inView, ...[...changed].filter(Location.isPossibleName)])) {
        const file = Key.toHost(checkout, name)
        const stamp = (yield* disk.stat(file))?.stamp ?? ""
        if (ignored.some((above) => `${name}/`.startsWith(`${above}/`))) changed.add(name)
        artifacts.push(
          changed.has(name)
            ? { name, stamp, text: yield* Effect.orElseSucceed(disk.readText(file), () => "") }
            : { name, stamp },
        )
      }
      const dirty = yield* Effect.forEach(changed, (name) =>
        Effect.map(Effect.provideContext(fingerprint(checkout, name), services), (print) => [name, print] as const),
      )
      const edits = yield* repository.edits(checkout, head, "working tree", [...changed])
      const earlier = yield* memory.snapshot(checkout)
      // With no record, the reflog knows where HEAD was. A worktree made since then began at its first entry.
      const madeSince = when === "at a patch" ? reflog[0]?.commit : undefined
      const firstSeenAt = Reflog.headAt(reflog, turn.conversationBegan) ?? madeSince ?? head
      const conversationStart = earlier === undefined ? firstSeenAt : earlier.conversationStart
      yield* memory.saveSnapshot({
        checkout,
        turn: turn.id,
        ...(conversationStart === undefined ? {} : { conversationStart }),
        ...(head === undefined ? {} : { head }),
        stashes,
        takenAt: yield* Clock.currentTimeMillis,
        reflogLength: reflog.length,
        artifacts,
        dirty,
        edits,
      })
    },
  )

  const earlierText: TurnTracker["Service"]["earlierText"] = ({ checkout, head, artifacts }, name) => {
    const kept = artifacts.find((artifact) => artifact.name === name)?.text
    return kept !== undefined || head === undefined ? Effect.succeed(kept) : repository.fileAt(checkout, head, name)
  }

  return TurnTracker.of({
    snapshot,
    changes: (before) => Effect.provideContext(TurnChanges.of(before), services),
    earlierText,
  })
})

export class TurnTracker extends Context.Service<
  TurnTracker,
  {
    readonly snapshot: (
      memory: Memory,
      turn: Turn,
      checkout: string,
      place: Place,
      when: "at the prompt" | "at a patch",
    ) => Effect.Effect<void, GitError | DiskError | TooManyPaths>
    readonly changes: (before: Snapshot) => Effect.Effect<TurnChanges.TurnChange, GitError>
    /** An artifact's text when the turn began. */
    readonly earlierText: (before: Snapshot, name: string) => Effect.Effect<string | undefined, GitError>
  }
>()("workspacejson-codex/services/TurnTracker") {
  static readonly layerNoDeps: Layer.Layer<TurnTracker, never, Disk | Git | Repository> = Layer.effect(
    TurnTracker,
    make,
  )
}
