/** Reads the commits and the tree that mining works from. */
import { isUtf8 } from "node:buffer"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import { BULK_CHANGES } from "../../domain/artifact/MinedModel.ts"
import * as Log from "../../domain/git/Log.ts"
import * as Key from "../../domain/Key.ts"
import * as Ancestry from "../../domain/mining/Ancestry.ts"
import * as Identity from "../../domain/mining/Identity.ts"
import * as Purpose from "../../domain/mining/Purpose.ts"
import * as Text from "../../domain/Text.ts"
import { Git, type GitError, orNo } from "../git/Git.ts"

const WINDOW_COMMITS = 10_000
/** The window with its merges, which can outnumber the other commits. */
const GRAPH_COMMITS = 4 * WINDOW_COMMITS
const MOST_IMPORTS = 20
const MOST_MILLIS = 15 * 60_000
const MOST_BYTES = 2 ** 31

export class HistoryIncomplete extends Data.TaggedError("HistoryIncomplete")<{ readonly cause: GitError }> {
  override get message(): string {
    return `Part of the history is missing from this clone, and wjson never fetches: ${this.cause.message} Mine in a full clone (--filter=blob:none is enough), or look for damage with git fsck.`
  }
}

/** Is told how many commits have been read. */
export type OnProgress = (commits: number) => void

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
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=all",
  "-l1000",
]

const isWhole = ({ root, checkout }: Scope): boolean => root === checkout

const relativeToRoot = (scope: Scope): string => (isWhole(scope) ? "--no-relative" : "--relative")

const revisions = (scope: Scope, most: number): ReadonlyArray<string> => [
  `--max-count=${most}`,
  scope.commit,
  ...(isWhole(scope) ? ["--"] : ["--full-history", "--", "."]),
]

const make = Effect.gen(function* () {
  const git = yield* Git

  const readLog = Effect.fn("History.readLog")(function* (scope: Scope, renames: string, onProgress: OnProgress) {
    const isExcluded = Exclusions.matcher(scope.exclude)
    const names = new Map<string, string | undefined>()
    // Keeps one copy of each name, since a slice would keep the whole chunk that it came from alive.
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
    const args = [...LOG, ...Log.FORMAT, renames, relativeToRoot(scope), ...revisions(scope, WINDOW_COMMITS)]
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

  const readGraph = (scope: Scope): Effect.Effect<string, GitError> =>
    git.run(scope.root, ["rev-list", "--topo-order", "--parents", ...revisions(scope, GRAPH_COMMITS)], {
      millis: MOST_MILLIS,
    })

  const readIgnoreRevs = ({ checkout, commit }: Scope): Effect.Effect<string | undefined, GitError> =>
    orNo(git.run(checkout, ["cat-file", "blob", `${commit}:.git-blame-ignore-revs`]))

  /** Gives each change its file, leaving out the changes of an imported history to names that its merge moved. */
  const identify = Effect.fn("History.identify")(function* (
    scope: Scope,
    commits: ReadonlyArray<Log.Commit>,
    graph: string,
    tree: ReadonlySet<string>,
  ) {
    const { reach, imports } = Ancestry.of(commits, graph)
    let own = commits
    for (const { tip, merge, holds } of imports.slice(-MOST_IMPORTS)) {
      const args = ["diff-tree", "-r", "-z", "--no-renames", relativeToRoot(scope), tip, merge]
      const moved = Ancestry.movedByMerge(yield* git.run(scope.root, args))
      own = own.map((commit, index) =>
        holds(reach[index] ?? 0n)
          ? { ...commit, changes: commit.changes.filter(({ path }) => !moved.has(path)) }
          : commit,
      )
    }
    return Identity.identify(own, reach, tree).filter(({ changes }) => changes.length > 0)
  })

  const isRefusal = ({ reason }: GitError): boolean => reason._tag === "Exited"

  const read = Effect.fn("History.read")(
    function* (scope: Scope, onProgress: OnProgress = () => {}) {
      // Telling an edited rename needs old blobs, which a partial clone lacks. An exact rename does not.
      const exactOnly = Effect.map(readLog(scope, "-M100%", onProgress), (commits) => ({
        commits,
        notes: ["Old file contents are missing from this clone, so only renames with no edit were followed."],
      }))
      const log = readLog(scope, "-M50%", onProgress).pipe(
        Effect.map((commits) => ({ commits, notes: [] })),
        Effect.catchIf(isRefusal, () => exactOnly),
      )
      const [{ commits, notes }, files, graph, ignoreRevs = ""] = yield* Effect.all(
        [log, readTree(scope), readGraph(scope), readIgnoreRevs(scope)],
        { concurrency: 2 },
      )
      const isListed = Purpose.listedIn(ignoreRevs)
      const marked = commits.map((commit) => (isListed(commit.id) ? { ...commit, isMechanical: true } : commit))
      const identified = yield* identify(scope, marked, graph, files.tree)
      return { commits: identified, tree: files.tree, notes: [...notes, ...files.notes] }
    },
    Effect.catchIf(isRefusal, (cause) => new HistoryIncomplete({ cause })),
  )

  return History.of({ read })
})

export class History extends Context.Service<
  History,
  {
    readonly read: (scope: Scope, onProgress?: OnProgress) => Effect.Effect<Past, GitError | HistoryIncomplete>
  }
>()("workspacejson-codex/services/History") {
  static readonly layerNoDeps: Layer.Layer<History, never, Git> = Layer.effect(History, make)
}
