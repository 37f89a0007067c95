/**
 * A lock between processes. Each one that wants it creates a file of its own, and goes on only if it then sees no
 * other's. So a dead holder's file can be deleted without a race.
 *
 * Deleting a live holder's file would lose its write, so two things are not trusted. A file's age is measured by the
 * file system's clock, not ours. And a process id is looked up only if it comes from our own process space, since
 * another machine, container or sandbox has its own ids.
 */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Random from "effect/Random"
import * as Scope from "effect/Scope"
import * as Hash from "../../domain/Hash.ts"
import * as Text from "../../domain/Text.ts"
import { Disk, scratchName } from "./Disk.ts"
import type { DiskError } from "./DiskError.ts"
import * as Log from "./Log.ts"

interface LockTerms {
  readonly suffix: "lock" | "job"
  /** With a pause of about 40 ms between them. */
  readonly attempts: number
}

const FOR_WRITE: LockTerms = { suffix: "lock", attempts: 700 }
/** A job gets a few attempts, so that two processes that start together do not both give up. */
const FOR_JOB: LockTerms = { suffix: "job", attempts: 6 }

/** The age at which a file counts as abandoned, even if its process id is in use. It is far longer than the work takes. */
const abandonedMillis = (suffix: string): number => (suffix === "job" ? 3_600_000 : 120_000)

/**
 * Matches a name from `scratchName`. It captures the process id, the process space if the name has one, and the suffix.
 */
const OWNED = /\.wjson-(\d+)-[^\W_]*(?:_(\w+))?\.(lock|job|tmp)$/

export class LockBusy extends Data.TaggedError("LockBusy")<{ readonly holder: string }> {
  readonly remedy: string = "Try again, or delete that file if none is running."

  override get message(): string {
    return `Another wjson process holds ${Text.fileName(this.holder)}. ${this.remedy}`
  }
}

const isRunning = (pid: number): Effect.Effect<boolean> =>
  Effect.try({
    try: () => process.kill(pid, 0),
    catch: (cause) => Predicate.hasProperty(cause, "code") && cause.code === "EPERM",
  }).pipe(Effect.catch(Effect.succeed))

const make = Effect.gen(function* () {
  const disk = yield* Disk

  /** Names the set of processes that this one can see: its machine, and on Linux its namespace. */
  const ownSpace = yield* Effect.cached(
    Effect.map(disk.stat("/proc/self/ns/pid"), (namespace) => {
      const machine = process.getBuiltinModule("node:os").hostname()
      return Hash.toName(`${machine} ${namespace?.inode}`)
    }),
  )

  const release = (file: string): Effect.Effect<void> =>
    Effect.catchTag(disk.remove(file), "DiskError", Log.noting("a lock file", undefined))

  /**
   * Deletes the abandoned lock and scratch files beside `own`, and lists the rest. `own` has just been written, so its
   * modification time is the file system's present time.
   */
  const sweepBeside = Effect.fn("FileLock.sweepBeside")(function* (own: string) {
    const folder = Path.dirname(own)
    const space = yield* ownSpace
    const now = (yield* disk.lstat(own))?.modified ?? 0
    const found = (yield* disk.list(folder)).flatMap((name) => {
      const [, pid, from = space, suffix = ""] = OWNED.exec(name) ?? []
      const path = Path.join(folder, name)
      return pid === undefined || path === own ? [] : [{ path, pid, suffix, isForeign: from !== space }]
    })
    const foreignPids = new Set(found.flatMap(({ pid, isForeign }) => (isForeign ? [pid] : [])))
    const live: Array<string> = []
    for (const { path, pid, suffix } of found) {
      const entry = yield* disk.lstat(path)
      if (entry === undefined) continue
      const isRecent = now - entry.modified < abandonedMillis(suffix)
      if (isRecent && (foreignPids.has(pid) || (yield* isRunning(Number(pid))))) live.push(path)
      else yield* disk.remove(path)
    }
    return live
  })

  const sweep = Effect.fn("FileLock.sweep")(function* (folder: string) {
    if (!(yield* disk.list(folder)).some((name) => OWNED.test(name))) return
    const own = scratchName(Path.join(folder, "clock"), "tmp")
    yield* disk.append(own, "").pipe(Effect.andThen(sweepBeside(own)), Effect.ensuring(release(own)))
  })

  const acquire = Effect.fn("FileLock.acquire")(function* (
    target: string,
    own: string,
    { suffix, attempts }: LockTerms,
  ) {
    for (let attempt = 1; ; attempt++) {
      yield* disk.append(own, "")
      const others = yield* sweepBeside(own)
      const holder = others.find((other) => other.startsWith(`${target}.`) && other.endsWith(`.${suffix}`))
      if (holder === undefined) return
      yield* disk.remove(own)
      if (attempt === attempts) return yield* new LockBusy({ holder })
      yield* Effect.sleep(yield* Random.nextIntBetween(5, 80))
    }
  })

  /** Holds the lock until the scope closes. It lies beside the file itself, however many links lead there. */
  const hold = Effect.fn("FileLock.hold")(function* (path: string, terms: LockTerms) {
    const isFile = (yield* disk.stat(path))?.kind === "file"
    const target = isFile ? yield* disk.realPath(path) : Path.normalize(path)
    const own = scratchName(target, "lock").replace(/\.lock$/, `_${yield* ownSpace}.${terms.suffix}`)
    yield* Effect.addFinalizer(() => release(own))
    yield* acquire(target, own, terms)
  })

  return FileLock.of({
    sweep,
    withLock: (path, work) =>
      Effect.scopedWith((scope) => Effect.andThen(Scope.provide(hold(path, FOR_WRITE), scope), work)),
    ifFree: (path, work) =>
      Effect.scopedWith((scope) =>
        Scope.provide(hold(path, FOR_JOB), scope).pipe(
          Effect.as(true),
          Effect.catchTag("LockBusy", () => Effect.succeed(false)),
          Effect.flatMap((isHeld) => (isHeld ? work : Effect.undefined)),
        ),
      ),
  })
})

export class FileLock extends Context.Service<
  FileLock,
  {
    /** Waits about 30 s for the lock. */
    readonly withLock: <A, E, R>(
      path: string,
      work: Effect.Effect<A, E, R>,
    ) => Effect.Effect<A, E | DiskError | LockBusy, R>
    /** For a job of up to an hour. Gives undefined, without waiting, if another process is at it. */
    readonly ifFree: <A, E, R>(
      path: string,
      work: Effect.Effect<A, E, R>,
    ) => Effect.Effect<A | undefined, E | DiskError, R>
    /** Deletes what killed processes left in a folder. */
    readonly sweep: (folder: string) => Effect.Effect<void, DiskError>
  }
>()("workspacejson-codex/services/FileLock") {
  static readonly layerNoDeps: Layer.Layer<FileLock, never, Disk> = Layer.effect(FileLock, make)
}
