/** The ways in which a run of git can fail, and which of them are only git's way of saying "no". */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import type * as Subprocess from "../system/Subprocess.ts"

export type GitFailure =
  | Subprocess.Ending
  | { readonly _tag: "NotARepository" }
  /** The folder belongs to a bare repository, as the top of a `.bare` layout does. */
  | { readonly _tag: "NoWorkTree" }
  | { readonly _tag: "SomeoneElses" }

export class GitError extends Data.TaggedError("GitError")<{
  readonly subcommand: string
  readonly cwd: string
  readonly reason: GitFailure
}> {
  get remedy(): string | undefined {
    return REMEDIES[this.reason._tag]
  }

  override get message(): string {
    return this.remedy === undefined ? problemOf(this) : `${problemOf(this)} ${this.remedy}`
  }
}

const REMEDIES: Partial<Record<GitFailure["_tag"], string>> = {
  NotStarted: "Check that it is installed and on PATH.",
  NotARepository: "Run this inside one, or run git init.",
  NoWorkTree: "Run this inside one of its worktrees.",
  SomeoneElses: "If you trust it, add it to safe.directory in your global git config.",
}

const problemOf = ({ reason, subcommand, cwd }: GitError): string => {
  switch (reason._tag) {
    case "NotStarted":
      return `git could not be started (${Text.excerpt(String(reason.cause))}).`
    case "NotARepository":
      return `${Text.fileName(cwd)} is not in a git repository.`
    case "NoWorkTree":
      return `${Text.fileName(cwd)} belongs to a bare repository, which has no files.`
    case "SomeoneElses":
      return `git refuses to read ${Text.fileName(cwd)}, since another user owns the repository.`
    case "TimedOut":
      return `git ${subcommand} gave no answer within ${reason.millis / 1000} s.`
    case "Flooded":
      return `git ${subcommand} printed more than the limit of ${Limits.inMebibytes(reason.bytes)}.`
    case "Exited":
      return `git ${subcommand} exited with ${reason.code}${reason.stderr ? `: ${Text.quote(reason.stderr.trim())}` : ""}.`
  }
}

/** Recognises the ways in which git refuses to read a repository, so that `orNo` never takes one for the answer "no". */
export const reasonFor = (ending: Subprocess.Ending): GitFailure => {
  if (ending._tag !== "Exited") return ending
  if (/not a git repository|invalid gitfile/i.test(ending.stderr)) return { _tag: "NotARepository" }
  if (/must be run in a work tree/.test(ending.stderr)) return { _tag: "NoWorkTree" }
  return /dubious ownership|unsafe repository/.test(ending.stderr) ? { _tag: "SomeoneElses" } : ending
}

/** What git says of a revision, or of a path in one, that does not exist. */
const NO_SUCH_THING =
  /unknown revision|bad (revision|object|default revision)|invalid (symmetric difference|revision range|object name)|not a valid (object|commit) name|does not have any commits|does not exist in|but not in|log for .* (is empty|only has)/i

/**
 * For questions that git answers "no" to, by exiting 1 or by saying that a revision does not exist. Any other failure
 * stays one, since taking it for "no" could let a change pass unjudged.
 */
export const orNo = <A>(asked: Effect.Effect<A, GitError>): Effect.Effect<A | undefined, GitError> =>
  Effect.catchIf(
    asked,
    ({ reason }) => reason._tag === "Exited" && (reason.code === 1 || NO_SUCH_THING.test(reason.stderr)),
    () => Effect.undefined,
  )

/** Whether git failed only because the folder has no checkout, so that there is nothing to judge. */
export const lacksCheckout = ({ reason }: GitError): boolean =>
  reason._tag === "NotARepository" || reason._tag === "NoWorkTree"

/** Whether git ran and gave up, as it does when it needs an object that the clone lacks. */
export const isRefusal = ({ reason }: GitError): boolean => reason._tag === "Exited"

/** Git exits with 1 when it has looked and found nothing, and with a higher code when it fails. */
export const isNotFound = ({ reason }: GitError): boolean => reason._tag === "Exited" && reason.code === 1
