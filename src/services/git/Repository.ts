/** Read-only questions about one checkout. Names are relative to its top, and a rename gives both names. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import * as FileStatus from "../../domain/change/Status.ts"
import * as Patches from "../../domain/git/Patches.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import type { Freshness } from "../../domain/verdict/Freshness.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Git, type GitError, orNo } from "./Git.ts"

/** A commit id, or undefined for "before the first commit". */
export type Commit = string | undefined

/** These two stand in for a commit as one side of a comparison. No ref can have such a name. */
export const INDEX = "the index"
export const WORKING_TREE = "the working tree"

const CONVERSIONS = ["filter", "ident", "working-tree-encoding"]

export interface Difference {
  readonly files: ReadonlyMap<string, FileStatus.Status>
  /** Ignored files and folders, of which git cannot say whether they changed. */
  readonly ignored: ReadonlySet<string>
}

/** Beyond this, naming the paths is slower than looking at the whole tree. */
const MOST_PATHSPECS = 100
/** A commit's files never change, so a resident server keeps this many bytes of them. */
const MOST_KEPT_BYTES = 4 * 1024 * 1024

export const pathspecs = (only: ReadonlyArray<string> | undefined): ReadonlyArray<string> =>
  only === undefined || only.length > MOST_PATHSPECS ? ["--"] : ["--", ...only.map((name) => `:(literal)${name}`)]

const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"]

/** Git cannot say whether it ignores a path that lies behind a link or inside a submodule. */
const UNASKABLE_PATH = /beyond a symbolic link|is in submodule/

const make = Effect.gen(function* () {
  const git = yield* Git
  const disk = yield* Disk

  const line = (checkout: string, args: ReadonlyArray<string>): Effect.Effect<string, GitError> =>
    Effect.map(git.run(checkout, args), (output) => output.replace(/\n$/, ""))

  const names: Repository["Service"]["names"] = (checkout, [subcommand = "", ...rest]) =>
    Effect.map(git.run(checkout, [subcommand, "-z", ...rest]), Porcelain.fields)

  const treeOf = (checkout: string, commit: Commit): Effect.Effect<string, GitError> =>
    commit === undefined ? line(checkout, ["hash-object", "-t", "tree", "--stdin"]) : Effect.succeed(commit)

  const between: Repository["Service"]["between"] = Effect.fnUntraced(function* (checkout, from, to) {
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
    const input = `${names.join("\n")}\n`
    const actual = (yield* git.run(checkout, ["hash-object", "--stdin-paths"], { input, readsFiles: true })).split("\n")
    return names.filter((name, index) => actual[index] === blobs.get(name))
  })

  const kept = { answers: new Map<string, Buffer>(), bytes: 0 }

  const filesAt: Repository["Service"]["filesAt"] = Effect.fnUntraced(function* (checkout, commit, names) {
    const requests = names.map((name) => (/[\r\n]/.test(name) ? "" : `${commit === INDEX ? ":0" : commit}:${name}`))
    const input = `${requests.join("\n")}\n`
    const known = kept.answers.get(checkout + input)
    if (known !== undefined) return Porcelain.batch(known)
    const chunks: Array<Buffer> = []
    yield* git.stream(checkout, ["cat-file", "--batch", "--follow-symlinks"], (chunk) => chunks.push(chunk), { input })
    const output = Buffer.concat(chunks)
    kept.bytes += input.length + output.length
    if (kept.bytes > MOST_KEPT_BYTES) Object.assign(kept, { answers: new Map(), bytes: 0 })
    else if (/^[0-9a-f]{40,}$/.test(commit)) kept.answers.set(checkout + input, output)
    return Porcelain.batch(output)
  })

  const statusWith = (
    checkout: string,
    options: ReadonlyArray<string>,
    millis?: number,
  ): Effect.Effect<Porcelain.Status, GitError> =>
    Effect.map(
      git.run(checkout, [...STATUS, "--ignore-submodules=dirty", ...options], { readsFiles: true, millis }),
      Porcelain.status,
    )

  const differenceFrom: Repository["Service"]["differenceFrom"] = Effect.fnUntraced(function* (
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

  const patches: Repository["Service"]["patches"] = Effect.fnUntraced(function* (checkout, from, to, only) {
    const before = yield* treeOf(checkout, from)
    const isCommit = to !== INDEX && to !== WORKING_TREE
    const sides = isCommit ? ["diff-tree", before, to] : ["diff-index", ...(to === INDEX ? ["--cached"] : []), before]
    const options = { readsFiles: to === WORKING_TREE }
    return Patches.parse(yield* git.run(checkout, [...sides, ...Patches.OPTIONS, ...pathspecs(only)], options))
  })

  const withAttribute = (checkout: string, names: ReadonlyArray<string>, attributes: ReadonlyArray<string>) =>
    Effect.map(
      git.run(checkout, ["check-attr", "-z", "--stdin", ...attributes], { input: `${names.join("\0")}\0` }),
      (output) => {
        const records = output.split("\0")
        return new Set(records.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset|)$/.test(records[at + 2] ?? "")))
      },
    )

  const probablyUnchanged: Repository["Service"]["probablyUnchanged"] = Effect.fnUntraced(function* (checkout, names) {
    const filtered = names.length === 0 ? new Set<string>() : yield* withAttribute(checkout, names, ["filter"])
    if (filtered.size === 0) return []
    const listing = yield* git.run(checkout, ["ls-files", "-z", "--debug", ...pathspecs([...filtered])])
    const sizes = new Map(
      Array.from(listing.matchAll(/([^\0]*)\0[^\0]*? {2}size: (\d+).*\n/g), ([, name, size]) => [name, Number(size)]),
    )
    return yield* Effect.filter(filtered, (name) =>
      Effect.map(disk.lstat(Key.toHost(checkout, name)), (entry) => entry?.size === sizes.get(name)),
    )
  })

  return Repository.of({
    probablyUnchanged,
    indexFile: (checkout) => line(checkout, ["rev-parse", "--path-format=absolute", "--git-path", "index"]),
    status: (checkout, only, millis) =>
      statusWith(checkout, ["--untracked-files=all", "--ignored=matching", ...pathspecs(only)], millis),
    trackedStatus: (checkout) => statusWith(checkout, ["--untracked-files=no"]),
    differenceFrom,
    between,
    patches,
    filesAt,
    resolve: (checkout, revision) =>
      orNo(line(checkout, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])),
    fileAt: (checkout, commit, name) => Effect.map(filesAt(checkout, commit, [name]), ([bytes]) => bytes?.toString()),
    ignoredAmong: (checkout, names) =>
      orNo(
        git.run(checkout, ["check-ignore", "-z", "--stdin"], { input: names.map((name) => `./${name}\0`).join("") }),
      ).pipe(
        Effect.map((output) => Porcelain.fields(output ?? "").map((name) => name.slice("./".length))),
        Effect.catchIf(
          ({ reason }) => reason._tag === "Exited" && UNASKABLE_PATH.test(reason.stderr),
          Log.noting("which paths git ignores", []),
        ),
      ),
    convertedAmong: (checkout, names) => withAttribute(checkout, names, CONVERSIONS),
    names,
    files: (folder, ...only) =>
      names(folder, ["ls-files", "--cached", "--others", "--exclude-standard", "--", ...only]),
    filesWith: (checkout, text) =>
      Effect.map(
        orNo(names(checkout, ["grep", "--files-with-matches", "--untracked", "-I", "--fixed-strings", "-e", text])),
        (found = []) => found,
      ),
    tree: (checkout, commit) => names(checkout, ["ls-tree", "-r", "--name-only", commit]),
    artifacts: (checkout) => names(checkout, ["ls-files", "--", ...Location.PATHSPECS]),
    isShallow: (checkout) =>
      Effect.map(line(checkout, ["rev-parse", "--is-shallow-repository"]), (answer) => answer === "true"),
    reflog: (checkout) =>
      Effect.map(orNo(git.run(checkout, [...Reflog.LISTING, "HEAD", "--"])), (output) => Reflog.parse(output ?? "")),
    freshness: (checkout, basis) =>
      orNo(line(checkout, ["rev-list", "--left-right", "--count", `${basis}...HEAD`, "--"])).pipe(
        Effect.map((counts): Freshness => {
          const [ahead, behind] = counts?.split("\t") ?? []
          return ahead === "0" ? { _tag: "Behind", commits: Number(behind) } : { _tag: "Unrelated" }
        }),
        Effect.catchTag("GitError", Log.noting("the age of mined evidence", { _tag: "Unknown" })),
      ),
  })
})

export class Repository extends Context.Service<
  Repository,
  {
    /** Lists the changed, untracked and ignored files. `only` is a hint: the answer may cover more. */
    readonly status: (
      checkout: string,
      only?: ReadonlyArray<string>,
      millis?: number,
    ) => Effect.Effect<Porcelain.Status, GitError>
    /** The same without untracked and ignored files, so git does not search any folder for them. */
    readonly trackedStatus: (checkout: string) => Effect.Effect<Porcelain.Status, GitError>
    /** What differs between a commit and the working tree that `status` describes, untracked files included. */
    readonly differenceFrom: (
      checkout: string,
      base: Commit,
      status: Porcelain.Status,
    ) => Effect.Effect<Difference, GitError>
    /** The files whose content differs between a commit and another, or INDEX. */
    readonly between: (
      checkout: string,
      from: Commit,
      to: Commit,
    ) => Effect.Effect<ReadonlyMap<string, Porcelain.BlobChange>, GitError>
    /** `to` is a commit, INDEX or WORKING_TREE. */
    readonly patches: (
      checkout: string,
      from: Commit,
      to: string,
      only: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Patches.FilePatch>, GitError>
    /** The bytes of each named file in a commit or in INDEX, where it has one. */
    readonly filesAt: (
      checkout: string,
      commit: string,
      names: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Buffer | undefined>, GitError>
    readonly ignoredAmong: (
      checkout: string,
      names: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** Picks the files that git converts on their way into a commit, in more than their line endings. */
    readonly convertedAmong: (
      checkout: string,
      names: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlySet<string>, GitError>
    /**
     * Picks, from files that git calls modified, those that probably did not change. We switch off filters such as
     * Git LFS, so git calls their files modified after any write, although the size still matches the index.
     */
    readonly probablyUnchanged: (
      checkout: string,
      names: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<string>, GitError>
    readonly indexFile: (checkout: string) => Effect.Effect<string, GitError>
    readonly resolve: (checkout: string, revision: string) => Effect.Effect<string | undefined, GitError>
    readonly fileAt: (checkout: string, commit: string, name: string) => Effect.Effect<string | undefined, GitError>
    /** What any git command that lists file names prints. */
    readonly names: (checkout: string, args: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** The files under a folder that git tracks or would add, perhaps only those that match some pathspecs. */
    readonly files: (folder: string, ...only: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** The working tree's text files that hold this text, whether git tracks them yet or not. */
    readonly filesWith: (checkout: string, text: string) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** Every file of a commit. */
    readonly tree: (checkout: string, commit: string) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** The tracked artifacts, at any depth. */
    readonly artifacts: (checkout: string) => Effect.Effect<ReadonlyArray<string>, GitError>
    readonly isShallow: (checkout: string) => Effect.Effect<boolean, GitError>
    /** Empty where reflogs are switched off. */
    readonly reflog: (checkout: string) => Effect.Effect<ReadonlyArray<Reflog.Entry>, GitError>
    readonly freshness: (checkout: string, basis: string) => Effect.Effect<Freshness>
  }
>()("workspacejson-codex/services/Repository") {
  static readonly layerNoDeps: Layer.Layer<Repository, never, Git | Disk> = Layer.effect(Repository, make)
}
