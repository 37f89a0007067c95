/**
 * One writer at a time, across processes. Each contender announces itself in a file of its own and proceeds only if
 * it sees no other, so a dead holder's file can be deleted without racing a live one.
 */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Random from "effect/Random"
import * as Text from "../../domain/Text.ts"
import { Disk, type DiskError, scratchName } from "./Disk.ts"

const PATIENCE_MILLIS = 30_000
/** Far longer than any write, and a bound on the harm that a reused process id can do. */
const ABANDONED_MILLIS = 120_000

export class LockBusy extends Data.TaggedError("LockBusy")<{ readonly holder: string }> {
  override get message(): string {
    return `Another wjson process holds ${Text.fileName(this.holder)}. Try again, or delete that file if none is running.`
  }
}

const isRunning = (pid: number): Effect.Effect<boolean> =>
  Effect.try({
    try: () => process.kill(pid, 0),
    catch: (cause) => Predicate.hasProperty(cause, "code") && cause.code === "EPERM",
  }).pipe(Effect.catch(Effect.succeed))

export class FileLock extends Context.Service<
  FileLock,
  {
    readonly withLock: <A, E, R>(
      path: string,
      work: Effect.Effect<A, E, R>,
    ) => Effect.Effect<A, E | DiskError | LockBusy, R>
    /** Deletes what killed processes left in a folder, and lists what live ones own there. */
    readonly sweep: (folder: string) => Effect.Effect<ReadonlyArray<string>, DiskError>
  }
>()("workspacejson-codex/services/FileLock") {
  static readonly layerNoDeps: Layer.Layer<FileLock, never, Disk> = Layer.effect(
    FileLock,
    Effect.gen(function* () {
      const disk = yield* Disk

      const sweep = Effect.fn("FileLock.sweep")(function* (folder: string) {
        const live: Array<string> = []
        for (const name of yield* disk.list(folder)) {
          const owner = /\.wjson-(\d+)-\w*\.(lock|tmp)$/.exec(name)?.[1]
          const path = Path.join(folder, name)
          const entry = owner === undefined ? undefined : yield* disk.lstat(path)
          if (entry === undefined) continue
          const isRecent = (yield* Clock.currentTimeMillis) - entry.modified < ABANDONED_MILLIS
          if (isRecent && (yield* isRunning(Number(owner)))) live.push(path)
          else yield* disk.remove(path)
        }
        return live
      })

      const acquire = Effect.fn("FileLock.acquire")(function* (path: string, own: string) {
        const deadline = (yield* Clock.currentTimeMillis) + PATIENCE_MILLIS
        while (true) {
          yield* disk.append(own, "")
          const holder = (yield* sweep(Path.dirname(own))).find(
            (other) => other !== own && other.startsWith(`${path}.`) && other.endsWith(".lock"),
          )
          if (holder === undefined) return
          yield* disk.remove(own)
          if ((yield* Clock.currentTimeMillis) > deadline) return yield* new LockBusy({ holder })
          yield* Effect.sleep(yield* Random.nextIntBetween(5, 80))
        }
      })

      return FileLock.of({
        sweep,
        withLock: (path, work) =>
          Effect.suspend(() => {
            const own = scratchName(path, "lock")
            return acquire(path, own).pipe(Effect.andThen(work), Effect.ensuring(Effect.ignore(disk.remove(own))))
          }),
      })
    }),
  )
}
