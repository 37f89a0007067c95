/**
 * Every change that `install`, `uninstall` and `setup` make is first a plan, which writes nothing, and is applied only
 * here. A dry run prints the plan, and `doctor` expects it to be empty.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { FileLock, type LockBusy } from "../system/FileLock.ts"
import * as Log from "../system/Log.ts"
import { ProbeFailed, Prober } from "./Prober.ts"
import * as Step from "./Step.ts"

export interface Plan {
  readonly site: Site
  /** The steps that change something. Their order leaves a working config even if the run is cut short. */
  readonly steps: ReadonlyArray<Step.Step>
  /** Deleted at the end, if they are empty by then. */
  readonly leftFolders?: ReadonlyArray<string>
}

/** Whether a plan is only made, or also applied. */
export type RunMode = "dry run" | "apply"

export type ApplyError = DiskError | ProbeFailed
export type ApplyServices = Disk | FileLock | Prober

const above = (path: string): ReadonlyArray<string> =>
  Path.dirname(path) === path ? [] : [Path.dirname(path), ...above(Path.dirname(path))]

/** Every folder on the way to these steps' files. */
export const foldersAbove = (steps: ReadonlyArray<Step.FileStep>): ReadonlyArray<string> => [
  ...new Set(steps.flatMap(({ file }) => above(file))),
]

const filesWrittenBy = ({ steps }: Plan): ReadonlyArray<string> =>
  steps.flatMap((step) => (step._tag === "File" ? step.file : step._tag === "Run" ? step.rewrites : []))

export const requireWritable = (plan: Plan): Effect.Effect<void, DiskError, Disk> =>
  Disk.use((disk) => Effect.forEach(filesWrittenBy(plan), disk.checkWritable, { discard: true }))

const write = ({ file, before, after, isPrivate }: Step.FileStep): Effect.Effect<void, DiskError, Disk> =>
  Disk.use((disk) => {
    if (after === before) return Effect.void
    return after === undefined ? disk.remove(file) : disk.write(file, after, isPrivate ? { mode: 0o600 } : {})
  })

/** Runs the program from the user's home, where no repository's config can have a say. */
const run = Effect.fn("Plan.run")(function* ({ home }: Site, { program, args }: Step.RunStep) {
  const prober = yield* Prober
  const { code, stdout, stderr } = yield* prober.run({ program, args, cwd: home, env: {} })
  if (code === 0) return
  const detail = stderr.trim() || stdout.trim() || `it exited with ${code}`
  return yield* new ProbeFailed({ program: [program, ...args.slice(0, 3)].join(" "), isMissing: false, detail })
})

/** Applies a plan, after checking that every file can be written. Returns the failures of its optional runs. */
const apply = Effect.fn("Plan.apply")(function* (
  plan: Plan,
): Effect.fn.Return<ReadonlyArray<ProbeFailed>, ApplyError, ApplyServices> {
  const disk = yield* Disk
  const locks = yield* FileLock
  const failedRuns: Array<ProbeFailed> = []
  yield* requireWritable(plan)
  for (const step of plan.steps) {
    if (step._tag === "File") yield* write(step)
    else if (step._tag === "Tidy") yield* write(yield* Step.tidyingNow(step))
    else
      yield* Effect.catchTag(run(plan.site, step), "ProbeFailed", (failure) =>
        step.isOptional ? Effect.succeed(failedRuns.push(failure)) : Effect.fail(failure),
      )
  }
  for (const folder of new Set(filesWrittenBy(plan).map(Path.dirname)))
    yield* Effect.catchTag(locks.sweep(folder), "DiskError", Log.noting("sweeping", undefined))
  const deepestFirst = (plan.leftFolders ?? []).toSorted((left, right) => right.length - left.length)
  for (const folder of deepestFirst) yield* disk.removeIfEmpty(folder)
  return failedRuns
})

/** Makes a plan and, unless this is a dry run, applies it. */
export const carryOut = Effect.fnUntraced(function* <P extends Plan, E, R>(
  planning: Effect.Effect<P, E, R>,
  mode: RunMode,
): Effect.fn.Return<P & { readonly failedRuns: ReadonlyArray<ProbeFailed> }, E | ApplyError, R | ApplyServices> {
  const plan = yield* planning
  return { ...plan, failedRuns: mode === "apply" ? yield* apply(plan) : [] }
})

/** Holds the lock on a site's root around some work, so that no other process comes between a plan and its steps. */
export const exclusively = <A, E, R>(
  root: string,
  mode: RunMode,
  work: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | DiskError | LockBusy, R | FileLock> =>
  // The lock is a file, and a dry run writes none.
  mode === "dry run" ? work : FileLock.use((locks) => locks.withLock(Key.toHost(root, ".wjson"), work))
