/** Finds where files and folders that a rule names have gone, by git's account of renames. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import { pathspecs, Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

type Moves = ReadonlyArray<readonly [from: string, to: string]>

/** A name may have changed several times. Each step walks the history. */
const MOST_STEPS = 10

const RENAMES = ["--find-renames", "--diff-filter=R", "--name-status", "--relative"]

const movesIn = (fields: ReadonlyArray<string>): Moves =>
  fields.flatMap((from, index) => (index % 3 === 1 ? [[from, fields[index + 1] ?? ""] as const] : []))

/** A folder has moved to wherever most of its files went under their own names. */
const follow = (name: string, moves: Moves): string | undefined => {
  if (!name.endsWith("/")) return moves.find(([from]) => from === name)?.[1]
  const folders = moves.flatMap(([from, to]) => {
    const inside = from.slice(name.length)
    return from.startsWith(name) && to.endsWith(`/${inside}`) ? to.slice(0, -inside.length) : []
  })
  return [...MultiMap.groupBy(folders, String).values()].sort((left, right) => right.length - left.length)[0]?.[0]
}

/** Git sees no move to a file that it does not track yet, so such a file is matched by its content, or else its name. */
const unstagedMoves = Effect.fnUntraced(function* (root: string) {
  const repository = yield* Repository
  const disk = yield* Disk
  const deleted = yield* repository.names(root, ["ls-files", "--deleted"])
  if (deleted.length === 0) return []
  const untracked = yield* repository.names(root, ["ls-files", "--others", "--exclude-standard"])
  const stored = yield* repository.filesAt(
    root,
    "HEAD",
    deleted.map((name) => `./${name}`),
  )
  const entries = yield* Effect.forEach(untracked, (name) => disk.lstat(Key.toHost(root, name)))
  const sizes = new Map(untracked.map((name, index) => [name, entries[index]?.size]))
  const bySize = MultiMap.groupBy(untracked, (name) => sizes.get(name))
  const byName = MultiMap.groupBy(untracked, (name) => Path.posix.basename(name))
  const moves: Array<Moves[number]> = []
  for (const [index, from] of deleted.entries()) {
    const before = stored[index]
    const copies = yield* Effect.filter((before?.length && bySize.get(before.length)) || [], (name) =>
      disk.readBytes(Key.toHost(root, name), before?.length ?? 0).pipe(
        Effect.map((bytes) => before?.equals(bytes) === true),
        Effect.catchTag("DiskError", Log.noting("an untracked file", false)),
      ),
    )
    const [to, another] = copies.length === 1 ? copies : (byName.get(Path.posix.basename(from)) ?? [])
    if (to !== undefined && another === undefined) moves.push([from, to])
  }
  return moves
})

/** The newest commit that removed each of these files, or a file in each of these folders. History is walked once. */
const lastRemovals = Effect.fnUntraced(function* (root: string, names: ReadonlyArray<string>) {
  const repository = yield* Repository
  const removals = new Map<string, string>()
  if (names.length === 0) return removals
  const listing = ["log", "--format=/%H", "--no-renames", "--diff-filter=D", "--name-only", "--relative"]
  const wanted = new Set(names)
  let commit = ""
  // No file's name starts with a slash, so one marks each commit.
  for (const field of yield* repository.names(root, [...listing, ...pathspecs(names)])) {
    const name = field.replace(/^\n/, "")
    if (name.startsWith("/")) commit = name.slice(1)
    const folders = Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index + 1))
    for (const each of [name, ...folders]) if (wanted.has(each) && !removals.has(each)) removals.set(each, commit)
  }
  return removals
})

/** The present name of each of these files, or folders with a closing slash, that was renamed and still exists. */
export const currentNames = Effect.fnUntraced(
  function* (root: string, names: ReadonlyArray<string>) {
    const found = new Map<string, string>()
    if (names.length === 0) return found
    const repository = yield* Repository
    const disk = yield* Disk
    const staged = yield* repository.names(root, ["diff-index", "--cached", ...RENAMES, "HEAD", "--"])
    const uncommitted = [...movesIn(staged), ...(yield* unstagedMoves(root))]
    const byCommit = new Map<string, Moves>()

    const movesBy = Effect.fnUntraced(function* (commit: string) {
      const listing = repository.names(root, ["diff-tree", "-r", "--no-commit-id", ...RENAMES, commit])
      const moves = byCommit.get(commit) ?? movesIn(yield* listing)
      byCommit.set(commit, moves)
      return moves
    })

    /** The latest name of each one that is still being followed. */
    let pending = new Map(names.map((name) => [name, name]))
    for (let step = 0; step < MOST_STEPS && pending.size > 0; step++) {
      const committed = [...pending.values()].filter((latest) => follow(latest, uncommitted) === undefined)
      const removals = yield* lastRemovals(root, committed)
      const next = new Map<string, string>()
      for (const [name, latest] of pending) {
        const commit = removals.get(latest)
        const moved = follow(latest, commit === undefined ? uncommitted : yield* movesBy(commit))
        if (moved === undefined) continue
        const isThere = (yield* disk.lstat(Key.toHost(root, moved))) !== undefined
        if (isThere) found.set(name, moved)
        else next.set(name, moved)
      }
      pending = next
    }
    return found
  },
  Effect.catchTag("GitError", Log.noting("renames", new Map<string, string>())),
)
