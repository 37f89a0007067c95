/** The one thing that the Assessor judges, wherever it came from. Every path in it is absolute. */
import type * as Effect from "effect/Effect"
import type { Hunk } from "../../domain/change/Hunk.ts"
import type { Status } from "../../domain/change/Status.ts"
import type { GitError } from "../git/Git.ts"
import type { Commit } from "../git/Repository.ts"

export interface ChangedFile {
  readonly path: string
  /** Only a source that knows of a move says `renamed`; git's sources give a deleted and an added file. */
  readonly status: "added" | "modified" | "deleted" | "renamed"
  readonly from?: string
}

/** One checkout's part of a change, as the two sides that git can compare. */
export interface Span {
  readonly checkout: string
  readonly before: Commit
  /** A commit, INDEX or WORKING_TREE. */
  readonly after: string
  /** The changed files, named from the top of the checkout. */
  readonly statuses: ReadonlyMap<string, Status>
}

export interface Change {
  readonly source: "edit" | "turn" | "working tree" | "index" | "branch" | "paths"
  /** The commit that it starts from, where that may not be HEAD. */
  readonly base?: string | undefined
  /** The files whose content it changes. A new mode alone is no change. */
  readonly files: ReadonlyArray<ChangedFile>
  /** Empty for an edit that has not landed, and outside git. */
  readonly spans: ReadonlyArray<Span>
  /** Undefined where no diff is to be had: a listed path that is unchanged, or a binary or huge file. */
  readonly hunks: (path: string) => Effect.Effect<ReadonlyArray<Hunk> | undefined>
  /** Any file of the checkout, changed or not. Undefined if it is absent on that side, or is not text. */
  readonly read: (path: string, side: "before" | "after") => Effect.Effect<string | undefined>
  /** Whether each of these other files exists once the change is made. */
  readonly exist: (paths: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<boolean>, GitError>
  /** Which of these other files need no edit: the same work has changed them already, or git ignores them. */
  readonly covered: (paths: ReadonlyArray<string>) => Effect.Effect<ReadonlySet<string>, GitError>
  /**
   * The files that the same work changed earlier, for a partner that is a pattern. Given folders, it may leave out the
   * files that lie elsewhere. It may repeat `files`.
   */
  readonly earlier: (folders?: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
}

/** Both ends of a move count as touched. */
export const pathsOf = ({ files }: Pick<Change, "files">): ReadonlyArray<string> =>
  files.flatMap(({ path, from }) => (from === undefined ? path : [from, path]))

/** A proposed edit is only part of the work, so it always looks incomplete. */
export const isWhole = ({ source }: Change): boolean => source !== "edit"
