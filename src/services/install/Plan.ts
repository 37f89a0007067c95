/** An install or a removal as a list of file changes, and how one is applied. */
import * as Path from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { withoutLayout } from "../../domain/install/Pin.ts"
import * as Text from "../../domain/Text.ts"
import { Disk, type DiskError } from "../system/Disk.ts"
import { FileLock } from "../system/FileLock.ts"
import * as Log from "../system/Log.ts"

export class InstallRefused extends Data.TaggedError("InstallRefused")<{
  readonly file: string
  readonly detail: string
}> {
  override get message(): string {
    return `Nothing was changed. ${Text.fileName(this.file)} needs your attention first: ${Text.visible(this.detail)}.`
  }
}

export type PlanError = InstallRefused | DiskError

export const orRefuse = <A>(file: string, result: Result.Result<A, string>): Effect.Effect<A, InstallRefused> =>
  Effect.fromResult(Result.mapError(result, (detail) => new InstallRefused({ file, detail })))

export interface Step {
  readonly part: "runtime" | "receipt" | "config"
  readonly file: string
  readonly before: string | undefined
  /** Undefined removes it. */
  readonly after: string | undefined
  /** What the change does, for the report. */
  readonly about?: string | undefined
  /** It may quote the user's secrets, so only they may read it. */
  readonly isPrivate?: boolean
}

/**
 * Plans writing `text` to a file that wjson owns, or deleting it if `text` is undefined. A file that differs only by
 * its line ends or final newline is left as it is.
 */
export const ownFile = Effect.fn("Plan.ownFile")(function* (
  part: Step["part"],
  file: string,
  text: string | undefined,
): Effect.fn.Return<Step, InstallRefused, Disk> {
  const disk = yield* Disk
  const entry = yield* disk.lstat(file)
  // Writing through a link that came with a clone could overwrite any file of the user's.
  if (entry?.kind === "link") return yield* new InstallRefused({ file, detail: "it is a link; remove it" })
  const before = entry && (yield* Effect.catchTag(disk.readText(file), "DiskError", Log.noting("a file of ours", "")))
  const isSo =
    before !== undefined && text !== undefined && (before === text || withoutLayout(before) === withoutLayout(text))
  return { part, file, before, after: isSo ? before : text }
})

export const differing = (steps: ReadonlyArray<Step>): ReadonlyArray<Step> =>
  steps.filter(({ before, after }) => before !== after)

const above = (path: string): ReadonlyArray<string> =>
  Path.dirname(path) === path ? [] : [Path.dirname(path), ...above(Path.dirname(path))]

/** Every folder on the way to these files. */
export const foldersAbove = (files: ReadonlyArray<string>): ReadonlyArray<string> => [...new Set(files.flatMap(above))]

export const removeEmpty = (folders: ReadonlyArray<string>): Effect.Effect<void, never, Disk> =>
  Disk.use((disk) =>
    Effect.forEach(
      folders.toSorted((left, right) => right.length - left.length),
      disk.removeIfEmpty,
      { discard: true },
    ),
  )

/** Writes nothing unless every file can be written. */
export const apply = Effect.fn("Plan.apply")(function* (
  steps: ReadonlyArray<Step>,
): Effect.fn.Return<void, DiskError, Disk | FileLock> {
  const disk = yield* Disk
  const locks = yield* FileLock
  for (const { file } of steps) yield* disk.checkWritable(file)
  for (const { file, after, isPrivate } of steps)
    yield* after === undefined ? disk.remove(file) : disk.write(file, after, isPrivate ? { mode: 0o600 } : {})
  for (const folder of new Set(steps.map(({ file }) => Path.dirname(file))))
    yield* Effect.catchTag(locks.sweep(folder), "DiskError", Log.noting("sweeping", undefined))
})
