/** Reads the commits and the tree that mining works from. */
import { isUtf8 } from "node:buffer"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Log from "../../domain/git/Log.ts"
import * as Key from "../../domain/Key.ts"
import * as Exclusions from "../../domain/mining/Exclusions.ts"
import { BULK_CHANGES } from "../../domain/mining/Model.ts"
import * as Text from "../../domain/Text.ts"
import { Git, type GitError } from "../git/Git.ts"

const WINDOW_COMMITS = 10_000
const MOST_MILLIS = 15 * 60_000
const MOST_BYTES = 2 ** 31

export class HistoryIncomplete extends Data.TaggedError("HistoryIncomplete")<{ readonly cause: GitError }> {
  override get message(): string {
    return `Part of the history is missing from this clone, and wjson never fetches: ${this.cause.message} Mine in a full clone (--filter=blob:none is enough), or look for damage with git fsck.`
  }
}

export interface Scope {
  /** Paths are relative to this folder, and commits elsewhere are left out. */
  readonly root: string
  readonly checkout: string
  readonly commit: string
  readonly exclude: ReadonlyArray<string>
}

export interface Past {
  /** Oldest first, without merges: a merged branch counts by its own commits, a squash as one. */
  readonly commits: ReadonlyArray<Log.Commit>
  readonly tree: ReadonlySet<string>
  readonly notes: ReadonlyArray<string>
}

/** Spelt out, so that no user's git config changes the result. */
const LOG = [
  "log",
  "--no-merges",
  "--topo-order",
  "--root",
  "--no-follow",
  "--no-notes",
  "--no-color",
  "--encoding=UTF-8",
  "-l1000",
]

const make = Effect.gen(function* () {
  const git = yield* Git

  const readLog = Effect.fn("History.readLog")(function* (
    scope: Scope,
    renames: string,
    onProgress: (commits: number) => void,
  ) {
    const isExcluded = Exclusions.matcher(scope.exclude)
    const names = new Map<string, string | undefined>()
    // One copy of each name: a slice would keep the whole chunk that it came from alive.
    const kept = (path: string): string | undefined => {
      if (!names.has(path))
        names.set(structuredClone(path), isExcluded(path) || !Key.isKey(path) ? undefined : structuredClone(path))
      return names.get(path)
    }
    const commits: Array<Log.Commit> = []
    const parser = Log.parser((commit) => {
      const changes: Array<Log.FileChange> = []
      for (const change of commit.changes) {
        // Of a bulk commit only the files' comings and goings matter.
        if (change.status === "modified" && changes.length > BULK_CHANGES) continue
        const [path, from] = [kept(change.path), change.from && kept(change.from)]
        if (path !== undefined)
          changes.push(
            from ? { status: "renamed", path, from } : { status: change.from ? "added" : change.status, path },
          )
        else if (from) changes.push({ status: "deleted", path: from })
      }
      if (changes.length > 0)
        commits.push({ ...commit, changes: changes.sort((left, right) => Text.byCodeUnit(left.path, right.path)) })
    })
    const within = scope.root === scope.checkout ? ["--no-relative", "--"] : ["--relative", "--full-history", "--", "."]
    const args = [
      ...LOG,
      ...Log.FORMAT,
      renames,
      `--max-count=${WINDOW_COMMITS}`,
      "--ignore-submodules=all",
      scope.commit,
      ...within,
    ]
    const feed = (chunk: Buffer): void => {
      parser.feed(chunk)
      onProgress(commits.length)
    }
    yield* git.stream(scope.root, args, feed, { millis: MOST_MILLIS, bytes: MOST_BYTES })
    parser.end()
    return commits.reverse()
  })

  const readTree = Effect.fn("History.readTree")(function* ({ root, commit, exclude }: Scope) {
    const chunks: Array<Buffer> = []
    yield* git.stream(root, ["ls-tree", "-r", "-z", commit], (chunk) => chunks.push(chunk))
    const isExcluded = Exclusions.matcher(exclude)
    const tree = new Set<string>()
    const unspellable: Array<string> = []
    for (const record of Buffer.concat(chunks).toString("latin1").split("\0")) {
      if (!/^\d+ blob /.test(record)) continue
      const bytes = Buffer.from(record.slice(record.indexOf("\t") + 1), "latin1")
      const path = bytes.toString()
      if (!isUtf8(bytes) || !Key.isKey(path)) unspellable.push(path)
      else if (!isExcluded(path)) tree.add(path)
    }
    const note = `Left out, since a key must be UTF-8 and have no backslash: ${Text.listSome(unspellable, 3, Text.fileName)}.`
    return { tree, notes: unspellable.length > 0 ? [note] : [] }
  })

  const isRefusal = ({ reason }: GitError): boolean => reason._tag === "Exited"

  const read = Effect.fn("History.read")(
    function* (scope: Scope, onProgress: (commits: number) => void = () => {}) {
      // Telling an edited rename needs old blobs, which a partial clone lacks. An exact rename does not.
      const exactOnly = Effect.map(readLog(scope, "-M100%", onProgress), (commits) => ({
        commits,
        notes: ["Old file contents are missing from this clone, so only renames with no edit were followed."],
      }))
      const log = readLog(scope, "-M50%", onProgress).pipe(
        Effect.map((commits) => ({ commits, notes: [] })),
        Effect.catchIf(isRefusal, () => exactOnly),
      )
      const [{ commits, notes }, files] = yield* Effect.all([log, readTree(scope)], { concurrency: 2 })
      return { commits, tree: files.tree, notes: [...notes, ...files.notes] }
    },
    Effect.catchIf(isRefusal, (cause) => new HistoryIncomplete({ cause })),
  )

  return History.of({ read })
})

export class History extends Context.Service<
  History,
  {
    readonly read: (
      scope: Scope,
      onProgress?: (commits: number) => void,
    ) => Effect.Effect<Past, GitError | HistoryIncomplete>
  }
>()("workspacejson-codex/services/History") {
  static readonly layerNoDeps: Layer.Layer<History, never, Git> = Layer.effect(History, make)
}
