/** Read-only questions about one checkout. Names are relative to its top, and a rename gives both names. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import * as Edits from "../../domain/git/Edits.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import type { Freshness } from "../../domain/verdict/Freshness.ts"
import { Disk } from "../system/Disk.ts"
import { Git, type GitError, orNo } from "./Git.ts"

/** A commit id, or undefined for "before the first commit". */
export type Commit = string | undefined

export interface Difference {
  readonly head: Commit
  readonly names: ReadonlySet<string>
  /** Ignored files and folders, of which git cannot say whether they changed. */
  readonly ignored: ReadonlySet<string>
}

/** Beyond this, naming the paths is slower than looking at the whole tree. */
const MOST_PATHSPECS = 100
const MOST_PATCH_BYTES = 8 * 1024 * 1024

const pathspecs = (only: ReadonlyArray<string> | undefined): ReadonlyArray<string> =>
  only === undefined || only.length > MOST_PATHSPECS ? [] : ["--", ...only.map((name) => `:(literal)${name}`)]

const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
]

const make = Effect.gen(function* () {
  const git = yield* Git
  const disk = yield* Disk

  const line = (checkout: string, args: ReadonlyArray<string>): Effect.Effect<string, GitError> =>
    Effect.map(git.run(checkout, args), (output) => output.replace(/\n$/, ""))

  const treeOf = (checkout: string, commit: Commit): Effect.Effect<string, GitError> =>
    commit === undefined ? line(checkout, ["hash-object", "-t", "tree", "--stdin"]) : Effect.succeed(commit)

  const blobsChanged = Effect.fnUntraced(function* (
    checkout: string,
    from: Commit,
    to: Commit,
    only?: ReadonlyArray<string>,
  ) {
    if (from === to) return new Map<string, string>()
    const trees = [yield* treeOf(checkout, from), yield* treeOf(checkout, to)]
    return Porcelain.earlierBlobs(
      yield* git.run(checkout, ["diff-tree", "-r", "--raw", "--no-renames", "-z", ...trees, ...pathspecs(only)]),
    )
  })

  /** Files that were changed more than once, and have ended up with the content that they started with. */
  const restored = Effect.fnUntraced(function* (checkout: string, startingBlobs: ReadonlyMap<string, string>) {
    const same: Array<string> = []
    const present: Array<string> = []
    for (const [name, blob] of startingBlobs) {
      const entry = yield* disk.lstat(Key.toHost(checkout, name))
      if (entry === undefined && Porcelain.isNoBlob(blob)) same.push(name)
      else if (entry?.kind === "file" && !/^"|[\r\n]/.test(name)) present.push(name)
    }
    if (present.length === 0) return same
    const input = `${present.join("\n")}\n`
    const blobs = (yield* git.run(checkout, ["hash-object", "--stdin-paths"], { input, readsFiles: true })).split("\n")
    return [...same, ...present.filter((name, index) => blobs[index] === startingBlobs.get(name))]
  })

  const status = (checkout: string, only?: ReadonlyArray<string>): Effect.Effect<Porcelain.Status, GitError> =>
    git
      .run(checkout, [...STATUS, "--ignored=matching", "--ignore-submodules=dirty", ...pathspecs(only)], {
        readsFiles: true,
      })
      .pipe(Effect.map(Porcelain.status))

  const differenceFrom = Effect.fnUntraced(function* (
    checkout: string,
    base: Commit,
    { head, entries, ignored }: Porcelain.Status,
    only?: ReadonlyArray<string>,
  ): Effect.fn.Return<Difference, GitError> {
    const committed = yield* blobsChanged(checkout, base, head, only)
    const changedTwice = new Map(
      entries.flatMap(({ name, headBlob }) => {
        const blob = committed.get(name) ?? headBlob
        return blob === undefined ? [] : [[name, blob] as const]
      }),
    )
    const names = new Set([...committed.keys(), ...entries.map(({ name }) => name)])
    for (const name of yield* restored(checkout, changedTwice)) names.delete(name)
    return { head, names, ignored: new Set(ignored) }
  })

  /** Patches that are too large, or whose blobs are missing, count as unknown. */
  const editsOf = (
    checkout: string,
    command: ReadonlyArray<string>,
    only: ReadonlyArray<string>,
  ): Effect.Effect<ReadonlyArray<Edits.Edit>, GitError> =>
    git
      .run(checkout, [...command, ...Edits.OPTIONS, ...pathspecs(only)], { readsFiles: true, bytes: MOST_PATCH_BYTES })
      .pipe(
        orNo,
        Effect.map((patches) => Edits.parse(patches ?? "")),
        Effect.catch((error) => (error.reason._tag === "Flooded" ? Effect.succeed([]) : Effect.fail(error))),
      )

  return Repository.of({
    edits: Effect.fnUntraced(function* (checkout, from, to, only) {
      if (only.length === 0) return []
      const tree = yield* treeOf(checkout, from)
      return yield* editsOf(checkout, to === "working tree" ? ["diff-index", tree] : ["diff-tree", tree, to], only)
    }),
    stashedEdits: (checkout, stashes, only) =>
      stashes.length === 0
        ? Effect.succeed([])
        : editsOf(checkout, ["log", "--no-walk", "--first-parent", "--format=", ...stashes], only),
    status,
    differenceFrom,
    between: (checkout, from, to) => Effect.map(blobsChanged(checkout, from, to), (blobs) => [...blobs.keys()]),
    resolve: (checkout, revision) =>
      orNo(line(checkout, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])),
    fileAt: (checkout, commit, name) =>
      git
        .run(checkout, ["cat-file", "--batch=%(objecttype)", "--follow-symlinks"], {
          input: `${commit}:${name}\n`,
          bytes: Limits.artifactBytes,
        })
        .pipe(Effect.map((output) => (output.startsWith("blob\n") ? output.slice("blob\n".length, -1) : undefined))),
    names: (checkout, [subcommand = "", ...rest]) =>
      Effect.map(git.run(checkout, [subcommand, "-z", ...rest]), Porcelain.fields),
    artifacts: (checkout) =>
      Effect.map(git.run(checkout, ["ls-files", "-z", "--", ...Location.PATHSPECS]), Porcelain.fields),
    isShallow: (checkout) =>
      Effect.map(line(checkout, ["rev-parse", "--is-shallow-repository"]), (answer) => answer === "true"),
    stashes: (checkout) =>
      Effect.map(orNo(git.run(checkout, ["log", "-g", "-z", "-100", "--format=%H", "refs/stash", "--"])), (output) =>
        Porcelain.fields(output ?? ""),
      ),
    reflog: (checkout) => Effect.map(orNo(git.run(checkout, Reflog.ARGUMENTS)), (output) => Reflog.parse(output ?? "")),
    freshness: (checkout, basis) =>
      orNo(line(checkout, ["rev-list", "--left-right", "--count", `${basis}...HEAD`, "--"])).pipe(
        Effect.map((counts): Freshness => {
          const [ahead, behind] = counts?.split("\t") ?? []
          return ahead === "0" ? { _tag: "Behind", commits: Number(behind) } : { _tag: "Unrelated" }
        }),
        Effect.orElseSucceed((): Freshness => ({ _tag: "Unknown" })),
      ),
  })
})

export class Repository extends Context.Service<
  Repository,
  {
    /** `only` is a hint: the answer may cover more. */
    readonly status: (checkout: string, only?: ReadonlyArray<string>) => Effect.Effect<Porcelain.Status, GitError>
    /** What differs between a commit and the working tree that `status` describes, untracked files included. */
    readonly differenceFrom: (
      checkout: string,
      base: Commit,
      status: Porcelain.Status,
      only?: ReadonlyArray<string>,
    ) => Effect.Effect<Difference, GitError>
    readonly between: (checkout: string, from: Commit, to: Commit) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** `to` is a commit id, or "working tree". */
    readonly edits: (
      checkout: string,
      from: Commit,
      to: string,
      only: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Edits.Edit>, GitError>
    readonly stashedEdits: (
      checkout: string,
      stashes: ReadonlyArray<string>,
      only: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Edits.Edit>, GitError>
    readonly resolve: (checkout: string, revision: string) => Effect.Effect<string | undefined, GitError>
    readonly fileAt: (checkout: string, commit: string, name: string) => Effect.Effect<string | undefined, GitError>
    /** What any git command that lists file names prints. */
    readonly names: (checkout: string, args: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** The tracked artifacts, at any depth. */
    readonly artifacts: (checkout: string) => Effect.Effect<ReadonlyArray<string>, GitError>
    readonly isShallow: (checkout: string) => Effect.Effect<boolean, GitError>
    /** Newest first. */
    readonly stashes: (checkout: string) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** Empty where reflogs are switched off. */
    readonly reflog: (checkout: string) => Effect.Effect<ReadonlyArray<Reflog.Entry>, GitError>
    readonly freshness: (checkout: string, basis: string) => Effect.Effect<Freshness>
  }
>()("workspacejson-codex/services/Repository") {
  static readonly layerNoDeps: Layer.Layer<Repository, never, Git | Disk> = Layer.effect(Repository, make)
}
