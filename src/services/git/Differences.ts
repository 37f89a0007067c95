/** The part of `Repository` that says what differs between commits, the index and the working tree. */

import * as Effect from "effect/Effect"
import * as FileStatus from "../../domain/change/Status.ts"
import * as Patches from "../../domain/git/Patches.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import { Git } from "./Git.ts"
import type { GitError } from "./GitError.ts"
import { asLines } from "./Objects.ts"
import { pathspecs } from "./Pathspecs.ts"
import { type BaseCommit, INDEX, WORKING_TREE } from "./Sides.ts"

export interface Difference {
  readonly files: ReadonlyMap<string, FileStatus.Status>
  /** Ignored files and folders, of which git cannot say whether they changed. */
  readonly ignored: ReadonlySet<string>
}

const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"]

export interface Differences {
  /** Lists the changed, untracked and ignored files. `only` is a hint: the answer may cover more. */
  readonly status: (
    checkout: string,
    only?: ReadonlyArray<string>,
    millis?: number,
  ) => Effect.Effect<Porcelain.CheckoutStatus, GitError>
  /** The same without untracked and ignored files, so git does not search any folder for them. */
  readonly trackedStatus: (checkout: string) => Effect.Effect<Porcelain.CheckoutStatus, GitError>
  /** What differs between a commit and the working tree that `status` describes, untracked files included. */
  readonly differenceFrom: (
    checkout: string,
    base: BaseCommit,
    status: Porcelain.CheckoutStatus,
  ) => Effect.Effect<Difference, GitError>
  /** The files whose content differs between a commit and another, or INDEX. */
  readonly between: (
    checkout: string,
    from: BaseCommit,
    to: BaseCommit,
  ) => Effect.Effect<ReadonlyMap<string, Porcelain.BlobChange>, GitError>
  /** `to` is a commit, INDEX or WORKING_TREE. */
  readonly patches: (
    checkout: string,
    from: BaseCommit,
    to: string,
    only: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlyArray<Patches.FilePatch>, GitError>
}

export const make: Effect.Effect<Differences, never, Disk | Git> = Effect.gen(function* () {
  const git = yield* Git
  const disk = yield* Disk

  /** The side before the first commit is the empty tree, whose id depends on the repository's hash function. */
  const treeOf = (checkout: string, commit: BaseCommit): Effect.Effect<string, GitError> =>
    commit === undefined
      ? Effect.map(git.run(checkout, ["hash-object", "-t", "tree", "--stdin"]), (id) => id.trim())
      : Effect.succeed(commit)

  const between: Differences["between"] = Effect.fnUntraced(function* (checkout, from, to) {
    if (from === to) return new Map()
    const before = yield* treeOf(checkout, from)
    const sides =
      to === INDEX
        ? ["diff-index", "--cached", "--ita-invisible-in-index", before]
        : ["diff-tree", "-r", before, yield* treeOf(checkout, to)]
    return Porcelain.blobChanges(yield* git.run(checkout, [...sides, "--raw", "--no-renames", "-z", "--"]))
  })

  /** Picks the working files that git would store as the given blob. */
  const equalToBlobs = Effect.fnUntraced(function* (checkout: string, blobs: ReadonlyMap<string, string>) {
    const names = yield* Effect.filter(blobs.keys(), (name) =>
      Effect.map(disk.lstat(Key.toHost(checkout, name)), (entry) => entry?.kind === "file" && !/^"|[\r\n]/.test(name)),
    )
    if (names.length === 0) return []
    const input = asLines(names)
    const actual = (yield* git.run(checkout, ["hash-object", "--stdin-paths"], { input, readsFiles: true })).split("\n")
    return names.filter((name, index) => actual[index] === blobs.get(name))
  })

  const statusWith = (
    checkout: string,
    options: ReadonlyArray<string>,
    millis?: number,
  ): Effect.Effect<Porcelain.CheckoutStatus, GitError> =>
    Effect.map(
      git.run(checkout, [...STATUS, "--ignore-submodules=dirty", ...options], { readsFiles: true, millis }),
      Porcelain.status,
    )

  const differenceFrom: Differences["differenceFrom"] = Effect.fnUntraced(function* (
    checkout,
    base,
    { head, entries, ignored },
  ) {
    const committed = yield* between(checkout, base, head)
    const files = new Map([...committed].map(([name, blobs]) => [name, Porcelain.statusOf(blobs)]))
    const perhapsRestored = new Map<string, string>()
    for (const { name, headBlob, isPresent, changedTwice } of entries) {
      const { before } = committed.get(name) ?? { before: headBlob }
      if (before === undefined && !isPresent) files.delete(name)
      else files.set(name, FileStatus.fromExistence(before !== undefined, isPresent))
      if (before !== undefined && (changedTwice || committed.has(name))) perhapsRestored.set(name, before)
    }
    for (const name of yield* equalToBlobs(checkout, perhapsRestored)) files.delete(name)
    return { files, ignored: new Set(ignored) }
  })

  const patches: Differences["patches"] = Effect.fnUntraced(function* (checkout, from, to, only) {
    const before = yield* treeOf(checkout, from)
    const isCommit = to !== INDEX && to !== WORKING_TREE
    const sides = isCommit ? ["diff-tree", before, to] : ["diff-index", ...(to === INDEX ? ["--cached"] : []), before]
    const options = { readsFiles: to === WORKING_TREE }
    return Patches.parse(yield* git.run(checkout, [...sides, ...Patches.OPTIONS, ...pathspecs(only)], options))
  })

  return {
    status: (checkout, only, millis) =>
      statusWith(checkout, ["--untracked-files=all", "--ignored=matching", ...pathspecs(only)], millis),
    trackedStatus: (checkout) => statusWith(checkout, ["--untracked-files=no"]),
    differenceFrom,
    between,
    patches,
  }
})
