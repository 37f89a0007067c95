/** Reads commits in bulk, each against its first parent, so that a merged branch is one change. */

import * as Effect from "effect/Effect"
import * as LogParser from "../../domain/git/LogParser.ts"
import * as Patches from "../../domain/git/Patches.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import { Git, type GitOptions } from "./Git.ts"
import { type GitError, isNotFound } from "./GitError.ts"
import { asLines, BULK_LIMITS } from "./Objects.ts"
import * as Pathspecs from "./Pathspecs.ts"

/** A folder of a checkout. Paths are named from `root`, and changes outside it are left out. */
export interface Subtree {
  readonly root: string
  readonly checkout: string
}

export interface Tip {
  readonly commit: string
  readonly isShallow: boolean
}

export interface PatchedCommit {
  readonly commit: string
  readonly title: string
  readonly isMerge: boolean
  readonly patches: ReadonlyArray<Patches.FilePatch>
}

/** Logs the commits that are named on standard input. The options are spelt out, so that no git config changes them. */
const LOG_EACH = [
  "log",
  "--no-walk=unsorted",
  "--stdin",
  "--diff-merges=first-parent",
  "--root",
  "--no-follow",
  "--no-notes",
  "--no-color",
  "--encoding=UTF-8",
]

/** Resolves a revision. Undefined if there is no such commit, as before the first one. */
export const tipAt = (folder: string, revision: string): Effect.Effect<Tip | undefined, GitError, Git> =>
  Git.use((git) =>
    git.run(folder, ["rev-parse", "--is-shallow-repository", "--verify", "--quiet", `${revision}^{commit}`]),
  ).pipe(
    Effect.map((answer) => {
      const [isShallow, commit = ""] = answer.split("\n")
      return { commit, isShallow: isShallow === "true" }
    }),
    Effect.catchIf(isNotFound, () => Effect.undefined),
  )

/** When a commit was made, in seconds since 1970. */
export const timeOf = (folder: string, commit: string): Effect.Effect<number, GitError, Git> =>
  Git.use((git) => Effect.map(git.run(folder, ["log", "-1", "--format=%ct", commit, "--"]), Number))

/** The ids of the newest `most` first parents of a commit, itself included, that changed the subtree. Oldest first. */
export const firstParents = Effect.fnUntraced(function* (
  { root, checkout }: Subtree,
  commit: string,
  most: number,
): Effect.fn.Return<ReadonlyArray<string>, GitError, Git> {
  const git = yield* Git
  const paths = root === checkout ? [] : ["."]
  const args = ["rev-list", "--first-parent", `--max-count=${most}`, commit, "--", ...paths]
  const listing = yield* git.run(root, args, BULK_LIMITS)
  return listing.split("\n").filter(Boolean).reverse()
})

/** The parents of the newest `most` commits that a commit reaches, itself included. Newest first. */
export const parentsUnder = Effect.fnUntraced(function* (
  folder: string,
  commit: string,
  most: number,
): Effect.fn.Return<ReadonlyMap<string, ReadonlyArray<string>>, GitError, Git> {
  const git = yield* Git
  const listing = yield* git.run(folder, ["rev-list", "--parents", `--max-count=${most}`, commit, "--"], BULK_LIMITS)
  const rows = listing.split("\n").filter(Boolean)
  return new Map(rows.map((row) => row.split(" ")).map(([id = "", ...parents]) => [id, parents]))
})

/** Whether a commit's first-parent line has at most this many commits, wherever they made their changes. */
export const hasFewCommits = Effect.fnUntraced(function* (
  folder: string,
  commit: string,
  most: number,
): Effect.fn.Return<boolean, GitError, Git> {
  const git = yield* Git
  const count = yield* git.run(folder, [
    "rev-list",
    "--first-parent",
    "--count",
    `--max-count=${most + 1}`,
    commit,
    "--",
  ])
  return Number(count) <= most
})

/** Hands each of these commits to `visit` as git prints it, with the files that it changed. */
export const readEach = Effect.fnUntraced(function* (
  { root, checkout }: Subtree,
  ids: ReadonlyArray<string>,
  renames: LogParser.RenameDetection,
  visit: (commit: LogParser.Commit) => void,
): Effect.fn.Return<void, GitError, Git> {
  if (ids.length === 0) return
  const git = yield* Git
  const args = [
    ...LOG_EACH,
    ...LogParser.FORMAT,
    "--ignore-submodules=all",
    "-l1000",
    renames === "edited" ? "-M50%" : "-M100%",
    root === checkout ? "--no-relative" : "--relative",
  ]
  const parser = LogParser.parser(visit)
  yield* git.stream(root, args, parser.feed, { ...BULK_LIMITS, input: asLines(ids) })
  parser.end()
})

/**
 * The patches of these commits to `paths`, or to every file if none is given. A commit that the clone lacks is left
 * out.
 */
export const patchesOf = Effect.fnUntraced(function* (
  root: string,
  ids: ReadonlyArray<string>,
  paths: ReadonlyArray<string>,
  limits: Pick<GitOptions, "millis" | "bytes"> = {},
): Effect.fn.Return<ReadonlyArray<PatchedCommit>, GitError, Git> {
  if (ids.length === 0) return []
  const git = yield* Git
  const args = [
    ...LOG_EACH,
    "--ignore-missing",
    `--format=%x00%x00${LogParser.HEADER}%x00`,
    "--relative",
    ...Patches.OPTIONS,
    "--",
    ...paths.map(Pathspecs.literal),
  ]
  const output = yield* git.run(root, args, { ...limits, input: asLines(ids) })
  return `\n${output}`
    .split("\n\0\0")
    .slice(1)
    .map((entry) => {
      const headerEnd = entry.indexOf("\0")
      const header = LogParser.parseHeader(entry.slice(0, headerEnd))
      return {
        commit: header.id,
        title: LogParser.titleOf(header),
        isMerge: header.mergeTitle !== undefined,
        patches: Patches.parse(entry.slice(headerEnd + 1)),
      }
    })
})

/** The files that any commit after `earlier`, up to `later`, changed. */
export const filesChangedBetween = Effect.fnUntraced(function* (
  checkout: string,
  earlier: string,
  later: string,
): Effect.fn.Return<ReadonlyArray<string>, GitError, Git> {
  const git = yield* Git
  const args = ["log", "-z", "--format=", "--name-only", "--no-renames", `${earlier}..${later}`, "--"]
  return Porcelain.fields(yield* git.run(checkout, args))
})
