/** The steps that a plan is made of. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { withoutLayout } from "../../domain/install/Pin.ts"
import * as Text from "../../domain/Text.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"

/** A file is in a state that wjson cannot safely change, such as a config that does not parse. */
export class InstallRefused extends Data.TaggedError("InstallRefused")<{
  readonly file: string
  readonly detail: string
  readonly remedy?: string
}> {
  /** What is wrong, for a reader who has not asked for any change. */
  get problem(): string {
    const remedy = this.remedy === undefined ? "" : `; ${this.remedy}`
    return `${Text.fileName(this.file)} needs your attention first: ${Text.visible(this.detail)}${remedy}.`
  }

  override get message(): string {
    return `Nothing was changed. ${this.problem}`
  }
}

export type PlanError = InstallRefused | DiskError

export const orRefuse = <A>(file: string, result: Result.Result<A, string>): Effect.Effect<A, InstallRefused> =>
  Effect.fromResult(Result.mapError(result, (detail) => new InstallRefused({ file, detail })))

/** Writes or removes one file. */
export interface FileStep {
  readonly _tag: "File"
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

/** Runs a host's own program, to have it add or remove a plugin. */
export interface RunStep {
  readonly _tag: "Run"
  readonly program: string
  readonly args: ReadonlyArray<string>
  /** The plan goes on if it fails. */
  readonly isOptional: boolean
  /** Files that must be writable. The program might replace a link to a read-only one, rather than refuse. */
  readonly rewrites: ReadonlyArray<string>
}

/** Tidies a config after a run has rewritten it, when its text could not be known in advance. */
export interface TidyStep {
  readonly _tag: "Tidy"
  readonly file: string
  /** Undefined removes the file. */
  readonly tidy: (text: string) => string | undefined
  readonly about?: string
}

export type Step = FileStep | RunStep | TidyStep

export const filesIn = (steps: ReadonlyArray<Step>): ReadonlyArray<FileStep> =>
  steps.filter((step) => step._tag === "File")

/** Leaves out the steps that would write what is there already. */
export const differing = <S extends Step>(steps: ReadonlyArray<S>): ReadonlyArray<S> =>
  steps.filter((step) => step._tag !== "File" || step.before !== step.after)

export const removingFolder = (part: FileStep["part"], folder: string, about?: string): FileStep => ({
  _tag: "File",
  part,
  file: folder,
  before: "",
  after: undefined,
  about,
})

/**
 * Plans writing `text` to a file that wjson owns, or deleting it if `text` is undefined. A file that differs only by
 * its line ends or final newline is left as it is.
 */
export const ownFile = Effect.fn("Step.ownFile")(function* (
  part: FileStep["part"],
  file: string,
  text: string | undefined,
): Effect.fn.Return<FileStep, InstallRefused, Disk> {
  const disk = yield* Disk
  const entry = yield* disk.lstat(file)
  // Writing through a link that came with a clone could overwrite any file of the user's.
  if (entry?.kind === "link") return yield* new InstallRefused({ file, detail: "it is a link", remedy: "remove it" })
  const before = entry && (yield* Effect.catchTag(disk.readText(file), "DiskError", Log.noting("a file of ours", "")))
  const isUpToDate =
    before !== undefined && text !== undefined && (before === text || withoutLayout(before) === withoutLayout(text))
  return { _tag: "File", part, file, before, after: isUpToDate ? before : text }
})

/** What tidying the file would do to it as it is now. */
export const tidyingNow = Effect.fn("Step.tidyingNow")(function* ({
  file,
  tidy,
  about,
}: TidyStep): Effect.fn.Return<FileStep, DiskError, Disk> {
  const disk = yield* Disk
  const before = yield* orAbsent(disk.readText(file))
  return { _tag: "File", part: "config", file, before, after: before && tidy(before), about }
})
