/** Reads trees, blobs and first-parent commits for the index. What a partial clone lacks is left out, never fetched. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Log from "../../domain/git/Log.ts"
import * as Key from "../../domain/Key.ts"
import { textOf } from "../../domain/ranker/index/Holdings.ts"
import * as Text from "../../domain/Text.ts"
import { Git, type GitError } from "../git/Git.ts"

export interface Scope {
  /** Paths are relative to this folder, and changes elsewhere are left out. */
  readonly root: string
  readonly checkout: string
  readonly exclude: ReadonlyArray<string>
}

export interface Tip {
  readonly commit: string
  readonly isShallow: boolean
}

export interface Blob {
  readonly id: string
  readonly size: number
}

/** Telling an edited rename needs old blobs, which a partial clone lacks. An exact rename does not. */
export type Renames = "edited" | "exact"

const LIMITS = { millis: 15 * 60_000, bytes: 2 ** 32 }

/** Spelt out, so that no user's git config changes the result. */
const LOG = [
  "--diff-merges=first-parent",
  "--root",
  "--no-follow",
  "--no-notes",
  "--no-color",
  "--encoding=UTF-8",
  "-l1000",
  "--ignore-submodules=all",
]

const asLines = (items: ReadonlyArray<string>): string => `${items.join("\n")}\n`

export const isRefusal = ({ reason }: GitError): boolean => reason._tag === "Exited"

/** Git exits with 1 when it has looked and found nothing, and with a higher code when it fails. */
const isNotFound = ({ reason }: GitError): boolean => reason._tag === "Exited" && reason.code === 1

const make = Effect.gen(function* () {
  const git = yield* Git

  const keeper = ({ exclude }: Scope): ((path: string) => boolean) => {
    const isExcluded = Exclusions.matcher(exclude)
    const known = new Map<string, boolean>()
    return (path) => {
      const isKept = known.get(path) ?? (Key.isKey(path) && !/[\n\ufffd]/.test(path) && !isExcluded(path))
      known.set(path, isKept)
      return isKept
    }
  }
  const within = ({ root, checkout }: Scope): ReadonlyArray<string> => (root === checkout ? ["--"] : ["--", "."])

  return Objects.of({
    resolve: ({ root }, revision) =>
      git.run(root, ["rev-parse", "--is-shallow-repository", "--verify", "--quiet", `${revision}^{commit}`]).pipe(
        Effect.map((answer) => {
          const [isShallow, commit = ""] = answer.split("\n")
          return { commit, isShallow: isShallow === "true" }
        }),
        Effect.catchIf(isNotFound, () => Effect.undefined),
      ),

    isPartial: ({ root }) =>
      git.run(root, ["config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"]).pipe(
        Effect.as(true),
        Effect.catchIf(isNotFound, () => Effect.succeed(false)),
      ),

    isWithin: Effect.fnUntraced(function* ({ root }, revision, most) {
      const commits = yield* git.run(root, [
        "rev-list",
        "--first-parent",
        "--count",
        `--max-count=${most + 1}`,
        revision,
        "--",
      ])
      if (Number(commits) > most) return false
      // The cap stops git early in a large tree.
      return yield* git.run(root, ["ls-tree", "-r", "-z", "--name-only", revision], { bytes: 200 * most }).pipe(
        Effect.map((files) => files.split("\0").length <= most + 1),
        Effect.catchIf(
          ({ reason }) => reason._tag === "Flooded",
          () => Effect.succeed(false),
        ),
      )
    }),

    tree: Effect.fnUntraced(function* (scope, commit) {
      const listing = yield* git.run(scope.root, ["ls-tree", "-r", "-z", commit], LIMITS)
      const isKept = keeper(scope)
      const files = listing.split("\0").flatMap((record) => {
        const [, blob, path = ""] = /^\d+ blob (\w+)\t(.*)$/s.exec(record) ?? []
        return blob !== undefined && isKept(path) ? [{ path, blob }] : []
      })
      return files.sort((left, right) => Text.byCodeUnit(left.path, right.path))
    }),

    find: Effect.fnUntraced(function* ({ root }, names) {
      if (names.length === 0) return []
      const answer = yield* git.run(root, ["cat-file", "--batch-check", "--buffer"], {
        ...LIMITS,
        input: asLines(names),
      })
      return answer.split("\n", names.length).map((line) => {
        const [, id, size] = /^(\w+) blob (\d+)$/.exec(line) ?? []
        return id === undefined ? undefined : { id, size: Number(size) }
      })
    }),

    absent: ({ root }, commit) =>
      Effect.map(
        git.run(root, ["rev-list", "--objects", "--no-object-names", "--missing=print", `${commit}^{tree}`], LIMITS),
        (listing) => new Set(listing.match(/(?<=^\?)\w+/gm)),
      ),

    eachText: ({ root }, blobs, visit) =>
      Effect.suspend(() => {
        let next = 0
        let received = 0
        let pending: Array<Buffer> = []
        /** Each answer is a line of the id, the type and the size, then the content and a newline. */
        const lengthOf = ({ id, size }: Blob): number => `${id} blob ${size}\n`.length + size + 1
        const feed = (chunk: Buffer): void => {
          pending.push(chunk)
          received += chunk.length
          for (let blob = blobs[next]; blob !== undefined && received >= lengthOf(blob); blob = blobs[next]) {
            const bytes = pending.length === 1 ? (pending[0] ?? chunk) : Buffer.concat(pending)
            const end = lengthOf(blob)
            visit(next++, textOf(bytes.subarray(end - 1 - blob.size, end - 1)))
            pending = [bytes.subarray(end)]
            received -= end
          }
        }
        const input = asLines(blobs.map(({ id }) => id))
        return blobs.length === 0
          ? Effect.void
          : git.stream(root, ["cat-file", "--batch", "--buffer"], feed, { ...LIMITS, input })
      }),

    line: (scope, commit, most) =>
      Effect.map(
        git.run(scope.root, ["rev-list", "--first-parent", `--max-count=${most}`, commit, ...within(scope)], LIMITS),
        (listing) => listing.split("\n").filter(Boolean).reverse(),
      ),

    commits: Effect.fnUntraced(function* (scope, ids, renames) {
      const isKept = keeper(scope)
      const commits: Array<Log.Commit> = []
      const parser = Log.parser(({ id, seconds, subject, changes }) => {
        const kept = changes.flatMap(({ status, path, from }): ReadonlyArray<Log.FileChange> => {
          if (from === undefined) return isKept(path) ? [{ status, path }] : []
          if (!isKept(from)) return isKept(path) ? [{ status: "added", path }] : []
          return [isKept(path) ? { status, path, from } : { status: "deleted", path: from }]
        })
        commits.push({ id, seconds, subject, changes: kept })
      })
      const relative = scope.root === scope.checkout ? "--no-relative" : "--relative"
      const args = [
        "log",
        "--no-walk=unsorted",
        "--stdin",
        ...LOG,
        ...Log.FORMAT,
        renames === "edited" ? "-M50%" : "-M100%",
        relative,
      ]
      if (ids.length > 0) yield* git.stream(scope.root, args, parser.feed, { ...LIMITS, input: asLines(ids) })
      parser.end()
      return commits
    }),
  })
})

export class Objects extends Context.Service<
  Objects,
  {
    /** Undefined if there is no such commit, as before the first one. */
    readonly resolve: (scope: Scope, revision: string) => Effect.Effect<Tip | undefined, GitError>
    /** Whether this is a partial clone, which lacks some objects on purpose. */
    readonly isPartial: (scope: Scope) => Effect.Effect<boolean, GitError>
    /** Whether there are at most this many first-parent commits, and as many files. */
    readonly isWithin: (scope: Scope, revision: string, most: number) => Effect.Effect<boolean, GitError>
    /** In path order. */
    readonly tree: (
      scope: Scope,
      commit: string,
    ) => Effect.Effect<ReadonlyArray<{ readonly path: string; readonly blob: string }>, GitError>
    /** The blob that each name stands for, if any. Git may refuse them all if a partial clone lacks one. */
    readonly find: (
      scope: Scope,
      names: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Blob | undefined>, GitError>
    /** The objects of a commit's tree that this clone lacks. */
    readonly absent: (scope: Scope, commit: string) => Effect.Effect<ReadonlySet<string>, GitError>
    /** Visits each blob in turn, holding one at a time. A binary one has no text. */
    readonly eachText: (
      scope: Scope,
      blobs: ReadonlyArray<Blob>,
      visit: (index: number, text: string | undefined) => void,
    ) => Effect.Effect<void, GitError>
    /** The ids of the newest commits on the first-parent line, oldest first. */
    readonly line: (scope: Scope, commit: string, most: number) => Effect.Effect<ReadonlyArray<string>, GitError>
    /** What each changed against its first parent. */
    readonly commits: (
      scope: Scope,
      ids: ReadonlyArray<string>,
      renames: Renames,
    ) => Effect.Effect<ReadonlyArray<Log.Commit>, GitError>
  }
>()("workspacejson-codex/services/Objects") {
  static readonly layerNoDeps: Layer.Layer<Objects, never, Git> = Layer.effect(Objects, make)
}
