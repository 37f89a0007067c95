/** Tells what a turn did to a checkout from what the user had done before, and from what git brought in. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import type * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import { Git, type GitError } from "../git/Git.ts"
import { type Commit, type Difference, Repository } from "../git/Repository.ts"
import { TooManyPaths } from "../rules/Assessor.ts"
import type { Place } from "../rules/RootLocator.ts"
import { Disk, type DiskError } from "../system/Disk.ts"
import type { Memory, Snapshot, Turn } from "./Conversation.ts"

export interface TurnChange {
  /** What the turn itself changed. */
  readonly names: ReadonlyArray<string>
  /** Everything that differs from the commit on which the conversation began. */
  readonly sinceStart: Difference
}

const MOST_BYTES_HASHED = 4 * 1024 * 1024
const UNFINISHED_OPERATIONS = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"]

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const git = yield* Git
  const repository = yield* Repository

  const fingerprint = Effect.fnUntraced(function* (checkout: string, name: string) {
    const path = Key.toHost(checkout, name)
    const entry = yield* disk.lstat(path)
    if (entry === undefined || entry.kind === "folder") return entry?.kind ?? "absent"
    if (entry.kind !== "file") return entry.stamp
    return yield* disk.readBytes(path, MOST_BYTES_HASHED).pipe(
      Effect.map((bytes) =>
        process.getBuiltinModule("node:crypto").createHash("sha1").update(bytes).digest("base64url").slice(0, 12),
      ),
      Effect.orElseSucceed(() => entry.stamp),
    )
  })

  const observe = (
    checkout: string,
  ): Effect.Effect<readonly [Porcelain.Status, ReadonlyArray<Reflog.Entry>], GitError> =>
    Effect.all([repository.status(checkout), repository.reflog(checkout)], { concurrency: 2 })

  const snapshot: TurnTracker["Service"]["snapshot"] = Effect.fnUntraced(
    function* (memory, turn, checkout, place, when) {
      const [[{ head, entries, ignored }, reflog], stash] = yield* Effect.all(
        [observe(checkout), repository.resolve(checkout, "refs/stash")],
        { concurrency: 2 },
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
        Effect.map(fingerprint(checkout, name), (print) => [name, print] as const),
      )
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
        ...(stash === undefined ? {} : { stash }),
        reflogLength: reflog.length,
        artifacts,
        dirty,
      })
    },
  )

  const isMidOperation = Effect.fnUntraced(function* (checkout: string) {
    const marker = Key.toHost(checkout, ".git")
    const isFolder = (yield* disk.stat(marker))?.kind === "folder"
    const gitFolder = isFolder
      ? marker
      : (yield* git.run(checkout, ["rev-parse", "--absolute-git-dir"])).replace(/\n$/, "")
    for (const name of UNFINISHED_OPERATIONS) if (yield* disk.lstat(Path.join(gitFolder, name))) return true
    return false
  })

  const changes = Effect.fnUntraced(function* (before: Snapshot): Effect.fn.Return<TurnChange, GitError> {
    const { checkout } = before
    const [status, reflog] = yield* observe(checkout)
    const differences = new Map<Commit, Difference>()
    const since = Effect.fnUntraced(function* (base: Commit) {
      const difference = differences.get(base) ?? (yield* repository.differenceFrom(checkout, base, status))
      differences.set(base, difference)
      return difference
    })
    const sinceStart = yield* since(before.conversationStart)
    // Half of a merge or rebase is nobody's change yet.
    if (yield* isMidOperation(checkout)) return { names: [], sinceStart }

    // A reset makes old commits look like edits, but leaves their files as the turn found them.
    const sinceTurn = (yield* since(before.head)).names
    const own = new Set([...(yield* since(status.head)).names].filter((name) => sinceTurn.has(name)))
    for (const { commits, leftAt } of Reflog.ownWork(before.head, reflog.slice(before.reflogLength))) {
      const from = commits[0]?.from
      const net =
        leftAt === undefined ? (yield* since(from)).names : new Set(yield* repository.between(checkout, from, leftAt))
      for (const commit of commits) {
        for (const name of yield* repository.between(checkout, commit.from, commit.to)) if (net.has(name)) own.add(name)
      }
    }
    if (before.stash !== undefined && own.size > 0) {
      // What the user had stashed is still their work when the agent brings it back.
      const stashed = (yield* repository.between(checkout, `${before.stash}^`, before.stash)).filter((name) =>
        own.has(name),
      )
      for (const name of stashed) if (!(yield* since(before.stash)).names.has(name)) own.delete(name)
    }
    const artifacts = new Set(before.artifacts.map(({ name }) => name))
    for (const [name, print] of before.dirty) {
      if (!own.has(name) && !artifacts.has(name)) continue
      if (print === (yield* fingerprint(checkout, name))) own.delete(name)
      else own.add(name)
    }
    return { names: [...own], sinceStart }
  })

  const earlierText: TurnTracker["Service"]["earlierText"] = ({ checkout, head, artifacts }, name) => {
    const kept = artifacts.find((artifact) => artifact.name === name)?.text
    return kept !== undefined || head === undefined ? Effect.succeed(kept) : repository.fileAt(checkout, head, name)
  }

  return TurnTracker.of({ snapshot, changes, earlierText })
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
    readonly changes: (before: Snapshot) => Effect.Effect<TurnChange, GitError>
    /** An artifact's text when the turn began. */
    readonly earlierText: (before: Snapshot, name: string) => Effect.Effect<string | undefined, GitError>
  }
>()("workspacejson-codex/services/TurnTracker") {
  static readonly layerNoDeps: Layer.Layer<TurnTracker, never, Disk | Git | Repository> = Layer.effect(
    TurnTracker,
    make,
  )
}
