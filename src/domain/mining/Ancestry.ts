/** Which of the mined commits descend from which. A set of commits is a bigint with one bit for each, by index. */
import type { Commit } from "../git/Log.ts"

export interface Ancestry {
  /** For each commit, itself and its ancestors. */
  readonly reach: ReadonlyArray<bigint>
  /** The histories that were begun elsewhere and then merged in. */
  readonly imports: ReadonlyArray<Import>
}

export interface Import {
  readonly merge: string
  /** The merge's parent on the imported side. */
  readonly tip: string
  /** Whether a commit with these ancestors belongs to the imported history, even if it was merged later. */
  readonly holds: (ancestors: bigint) => boolean
}

export const bitOf = (index: number): bigint => 1n << BigInt(index)

/** `graph` is the output of `git rev-list --topo-order --parents`, merges included, and `commits` are oldest first. */
export const of = (commits: ReadonlyArray<Commit>, graph: string): Ancestry => {
  const indexes = new Map(commits.map(({ id }, index) => [id, index]))
  const reached = new Map<string, bigint>()
  const imports: Array<Import> = []
  let [roots, rootCount] = [0n, 0]
  for (const row of graph.trimEnd().split("\n").reverse()) {
    const [id = "", ...parents] = row.split(" ")
    const index = indexes.get(id)
    let reach = 0n
    for (const tip of parents) {
      const side = reached.get(tip) ?? 0n
      const host = reach
      if (host !== 0n && (side & host) === 0n && (side & roots) !== 0n)
        imports.push({ merge: id, tip, holds: (ancestors) => (ancestors & side) !== 0n && (ancestors & host) === 0n })
      reach |= side
    }
    // A root may have been left out of `commits`, so it gets a bit of its own past theirs.
    const rootBit = parents.length === 0 ? bitOf(commits.length + rootCount++) : 0n
    roots |= rootBit
    reached.set(id, reach | rootBit | (index === undefined ? 0n : bitOf(index)))
  }
  return { reach: commits.map(({ id }, index) => reached.get(id) ?? bitOf(index + 1) - 1n), imports }
}

/**
 * The imported names that the merge itself moved, as git subtree does, from `git diff-tree -r -z --no-renames` of the
 * tip and the merge. Under those names the import's commits would pass for commits to the host's own files.
 */
export const movedByMerge = (rawDiff: string): ReadonlySet<string> => {
  const rows = Array.from(rawDiff.matchAll(/:\d+ \d+ (\w+) (\w+) (\w)\0([^\0]*)\0/g))
  const added = new Set(rows.flatMap(([, , after, status]) => (status === "A" ? after : [])))
  return new Set(rows.flatMap(([, before, , , name = ""]) => (added.has(before) ? name : [])))
}
