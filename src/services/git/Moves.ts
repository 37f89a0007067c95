/** Asks git which files were renamed or deleted. Names are relative to `folder`. */
import * as Effect from "effect/Effect"
import { prefixesOf } from "../../domain/paths/Parts.ts"
import type { GitError } from "./GitError.ts"
import { pathspecs } from "./Pathspecs.ts"
import { Repository } from "./Repository.ts"

export interface Move {
  readonly from: string
  readonly to: string
}

type Answer<A> = Effect.Effect<A, GitError, Repository>

const ONLY_RENAMES = ["--find-renames", "--diff-filter=R", "--name-status", "--relative"]

const list = (folder: string, args: ReadonlyArray<string>): Answer<ReadonlyArray<string>> =>
  Repository.use((repository) => repository.names(folder, args))

/** Parses the fields of `--name-status` for renames, which come in threes: the status, the old name, the new name. */
export const parse = (fields: ReadonlyArray<string>): ReadonlyArray<Move> =>
  fields.flatMap((from, index) => (index % 3 === 1 ? { from, to: fields[index + 1] ?? "" } : []))

export const staged = (folder: string): Answer<ReadonlyArray<Move>> =>
  Effect.map(list(folder, ["diff-index", "--cached", ...ONLY_RENAMES, "HEAD", "--"]), parse)

export const inCommit = (folder: string, commit: string): Answer<ReadonlyArray<Move>> =>
  Effect.map(list(folder, ["diff-tree", "-r", "--no-commit-id", ...ONLY_RENAMES, commit]), parse)

/** The files that are in the index but not on disk. A move that is not staged has its old name among them. */
export const deletedFiles = (folder: string): Answer<ReadonlyArray<string>> => list(folder, ["ls-files", "--deleted"])

/** The files that git neither tracks nor ignores. A move that is not staged has its new name among them. */
export const untrackedFiles = (folder: string): Answer<ReadonlyArray<string>> =>
  list(folder, ["ls-files", "--others", "--exclude-standard"])

/**
 * Finds the newest commit that deleted each of these files, in one walk of the history. For a folder, named with its
 * closing slash, it finds the newest commit that deleted any file in it.
 */
export const lastRemovals = Effect.fnUntraced(function* (
  folder: string,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyMap<string, string>, GitError, Repository> {
  const removals = new Map<string, string>()
  if (names.length === 0) return removals
  // No file's name starts with a slash, so a slash marks each commit's id.
  const deletions = ["log", "--format=/%H", "--no-renames", "--diff-filter=D", "--name-only", "--relative"]
  const wanted = new Set(names)
  let commit = ""
  for (const field of yield* list(folder, [...deletions, ...pathspecs(names)])) {
    const name = field.replace(/^\n/, "")
    if (name.startsWith("/")) commit = name.slice(1)
    for (const each of [name, ...prefixesOf(name)])
      if (wanted.has(each) && !removals.has(each)) removals.set(each, commit)
  }
  return removals
})
