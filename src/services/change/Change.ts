/** The one thing that the Assessor judges, wherever it came from. Every path in it is absolute. */
import * as Effect from "effect/Effect"
import type { Hunk } from "../../domain/change/Hunk.ts"
import type { Status } from "../../domain/change/Status.ts"
import type { Waiver } from "../../domain/rules/kinds/Waiver.ts"
import { type EarlierLines, withoutEarlierLines } from "../../domain/turn/Attribution.ts"
import type { Since } from "../../domain/verdict/Verdict.ts"
import type { GitError } from "../git/GitError.ts"
import type { BaseCommit } from "../git/Sides.ts"
import type { DiskError } from "../system/DiskError.ts"

/** A file's text or diff could not be had. That never means that the file is unchanged, or absent. */
export type ReadError = DiskError | GitError
/** The tags of `ReadError`, for `Effect.catchTag`. */
export const READ_FAILURES = ["DiskError", "GitError"] as const

export interface ChangedFile {
  readonly path: string
  /** Only a proposed edit says `renamed`. A move that is read from git comes as a deleted and an added file. */
  readonly status: "added" | "modified" | "deleted" | "renamed"
  readonly from?: string
}

/** One checkout's part of a change, as the two sides that git can compare. */
export interface Span {
  readonly checkout: string
  readonly before: BaseCommit
  /** A commit, INDEX or WORKING_TREE. */
  readonly after: string
  /** The changed files, named from the top of the checkout. */
  readonly statuses: ReadonlyMap<string, Status>
  /** The working tree's untracked files, if they are known already. Empty where they must not be listed. */
  readonly untracked?: ReadonlyArray<string> | undefined
}

/** The uncommitted work that was there when a turn began: the user's, or that of earlier turns. */
export interface EarlierWork {
  readonly paths: ReadonlySet<string>
  /** A file's hunks hold all that differs from its commit. This picks out the lines that the turn did not make. */
  readonly linesIn: (path: string) => EarlierLines
}

export interface Change {
  readonly source: "edit" | "turn" | "working tree" | "index" | "branch" | "paths"
  /** The commit that it starts from, where that may not be HEAD. */
  readonly base?: string | undefined
  /** The files whose content it changes. A new mode alone is no change. */
  readonly files: ReadonlyArray<ChangedFile>
  /** Empty for an edit that has not landed, and outside git. */
  readonly spans: ReadonlyArray<Span>
  /** Only a turn has any. */
  readonly earlierWork?: EarlierWork | undefined
  /** Why the listed paths have no diff, if git could not give it. */
  readonly diffFailure?: GitError | undefined
  /** The partners that the change's own commit messages excuse. Each is a pattern from the top of `checkout`. */
  readonly trailers?: { readonly checkout: string; readonly waivers: ReadonlyArray<Waiver> } | undefined
  /** Undefined for a file that is unchanged, or that git does not compare by lines: a binary one, or one over 1 MiB. */
  readonly hunks: (path: string) => Effect.Effect<ReadonlyArray<Hunk> | undefined, ReadError>
  /** Any file of the checkout, changed or not. Undefined if it is absent on that side. */
  readonly read: (path: string, side: "before" | "after") => Effect.Effect<string | undefined, ReadError>
  /** Whether the change edits this file, but only its white space. */
  readonly isCosmetic: (path: string) => Effect.Effect<boolean, ReadError>
  /** Whether each of these other files exists once the change is made. */
  readonly exist: (paths: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<boolean>, GitError>
  /** Which of these files need no edit in this change: the same work has changed them already, or git ignores them. */
  readonly covered: (paths: ReadonlyArray<string>, since: Since) => Effect.Effect<ReadonlySet<string>, ReadError>
  /**
   * The files that the same work changed earlier, for a partner that is a pattern. It may leave out those that lie
   * outside these folders, and may repeat `files`.
   */
  readonly earlier: (folders: ReadonlyArray<string>, since: Since) => Effect.Effect<ReadonlyArray<string>, ReadError>
}

/** Returns the paths that a change touches. A move touches both its old and its new path. */
export const pathsOf = ({ files }: Pick<Change, "files">): ReadonlyArray<string> =>
  files.flatMap(({ path, from }) => (from === undefined ? path : [from, path]))

/** Returns the same change, with hunks that hold only its own lines: for a turn, not those of the user or of earlier turns. */
export const withOwnHunks = (change: Change): Change => {
  const { earlierWork } = change
  if (earlierWork === undefined) return change
  return {
    ...change,
    hunks: (path) =>
      Effect.map(change.hunks(path), (hunks) =>
        hunks && earlierWork.paths.has(path) ? withoutEarlierLines(hunks, earlierWork.linesIn(path)) : hunks,
      ),
  }
}

/** False for a proposed edit. That is only part of the work, so it would always look incomplete. */
export const isWhole = ({ source }: Change): boolean => source !== "edit"
