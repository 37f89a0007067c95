/** Finds the current names of files and folders that a rule names and that have since been renamed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Moves from "../git/Moves.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/** How many renames of one name are followed. Each takes a walk of the history. */
const MOST_STEPS = 10

/** Returns where these moves took a file or a folder. A folder goes where most of its files went with their names kept. */
const follow = (name: string, moves: ReadonlyArray<Moves.Move>): string | undefined => {
  if (!name.endsWith("/")) return moves.find(({ from }) => from === name)?.to
  const folders = moves.flatMap(({ from, to }) => {
    const inside = from.slice(name.length)
    return from.startsWith(name) && to.endsWith(`/${inside}`) ? to.slice(0, -inside.length) : []
  })
  return [...MultiMap.groupBy(folders, String).values()].sort((left, right) => right.length - left.length)[0]?.[0]
}

/**
 * Guesses the moves that git cannot see, since their new file is untracked. A deleted file is matched with the only
 * untracked file that has its content, or else with the only one that has its name.
 */
const unstagedMoves = Effect.fnUntraced(function* (root: string) {
  const repository = yield* Repository
  const disk = yield* Disk
  const deleted = yield* Moves.deletedFiles(root)
  if (deleted.length === 0) return []
  const untracked = yield* Moves.untrackedFiles(root)
  const stored = yield* repository.filesAt(
    root,
    "HEAD",
    deleted.map((name) => `./${name}`),
  )
  const entries = yield* Effect.forEach(untracked, (name) => disk.lstat(Key.toHost(root, name)))
  const sizes = new Map(untracked.map((name, index) => [name, entries[index]?.size]))
  const bySize = MultiMap.groupBy(untracked, (name) => sizes.get(name))
  const byName = MultiMap.groupBy(untracked, (name) => Path.posix.basename(name))
  const copiesOf = (content: Buffer): Effect.Effect<ReadonlyArray<string>> =>
    Effect.filter(bySize.get(content.length) ?? [], (name) =>
      disk.readBytes(Key.toHost(root, name), content.length).pipe(
        Effect.map((bytes) => content.equals(bytes)),
        Effect.catchTag("DiskError", Log.noting("an untracked file", false)),
      ),
    )
  const moves: Array<Moves.Move> = []
  for (const [index, from] of deleted.entries()) {
    const content = stored[index]
    const copies = content?.length ? yield* copiesOf(content) : []
    const [to, another] = copies.length === 1 ? copies : (byName.get(Path.posix.basename(from)) ?? [])
    if (to !== undefined && another === undefined) moves.push({ from, to })
  }
  return moves
})

/** Maps each name that was renamed, and still exists, to its current name. A folder is named with its closing slash. */
export const currentNames = Effect.fnUntraced(
  function* (root: string, names: ReadonlyArray<string>) {
    const found = new Map<string, string>()
    if (names.length === 0) return found
    const disk = yield* Disk
    const uncommitted = [...(yield* Moves.staged(root)), ...(yield* unstagedMoves(root))]
    const byCommit = new Map<string, ReadonlyArray<Moves.Move>>()

    const movesBy = Effect.fnUntraced(function* (commit: string) {
      const moves = byCommit.get(commit) ?? (yield* Moves.inCommit(root, commit))
      byCommit.set(commit, moves)
      return moves
    })

    // Maps each name that is still being followed to the latest name found for it.
    let pending = new Map(names.map((name) => [name, name]))
    for (let step = 0; step < MOST_STEPS && pending.size > 0; step++) {
      const committed = [...pending.values()].filter((latest) => follow(latest, uncommitted) === undefined)
      const removals = yield* Moves.lastRemovals(root, committed)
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
