/** The commits that suggestions are counted from, with their files under today's names. */
import type { Commit, FileChange } from "../git/Log.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Lineage from "../mining/Lineage.ts"

export interface Work {
  readonly commit: Commit
  /** How many commits came after it. */
  readonly age: number
  readonly isRecent: boolean
  readonly paths: ReadonlyArray<string>
  /** Files that it added or moved, since `--if-new` fires on both. */
  readonly added: ReadonlyArray<string>
}

const YEAR_SECONDS = 365 * 24 * 60 * 60

/** A commit is recent if it is within both limits. Ages are measured from the newest commit, not from today. */
const RECENT_COMMITS = 1_000
const RECENT_SECONDS = 2 * YEAR_SECONDS

/** Older commits are not counted at all, since habits change. */
const OLDEST_SECONDS = 4 * YEAR_SECONDS

/** Gives the name that a changed file has today. A file that is gone keeps its name, which a pattern may match. */
const namerFor = (commits: ReadonlyArray<Commit>, tree: ReadonlySet<string>): ((change: FileChange) => string) => {
  const lineage = Lineage.make(commits)
  lineage.advance(commits.length)
  lineage.keepOnly(tree)
  const today = new Map<number | undefined, string>()
  for (const [path, file] of lineage.files) {
    const visit = file.past[0]
    today.set(visit?.commit.changes[visit.members.indexOf(file)]?.file ?? -1, path)
  }
  return ({ file, path }) => today.get(file) ?? path
}

/** Newest first. Bulk commits are left out, since the history does not keep all of their files. */
export const of = (commits: ReadonlyArray<Commit>, tree: ReadonlySet<string>): ReadonlyArray<Work> => {
  const nameOf = namerFor(commits, tree)
  const newest = commits.at(-1)?.seconds ?? 0
  return commits
    .filter((commit) => !Lineage.isBulk(commit) && newest - commit.seconds < OLDEST_SECONDS)
    .reverse()
    .map((commit, age) => ({
      commit,
      age,
      isRecent: age < RECENT_COMMITS && newest - commit.seconds < RECENT_SECONDS,
      paths: commit.changes.map(nameOf),
      added: commit.changes.filter(({ status }) => status === "added" || status === "renamed").map(nameOf),
    }))
}

/** What the file that is at `path` today was called in this commit. */
export const nameThen = ({ commit, paths }: Work, path: string): string =>
  commit.changes[paths.indexOf(path)]?.path ?? path

/** The commits under each of their keys, in the order given. */
export const groupBy = (
  works: ReadonlyArray<Work>,
  keysOf: (work: Work) => Iterable<string>,
): ReadonlyMap<string, ReadonlyArray<Work>> => {
  const groups = new Map<string, Array<Work>>()
  for (const work of works) for (const key of keysOf(work)) MultiMap.add(groups, key, work)
  return groups
}

/** The commits to each file of the tree, in the order given. */
export const byFile = (
  works: ReadonlyArray<Work>,
  tree: ReadonlySet<string>,
): ReadonlyMap<string, ReadonlyArray<Work>> => groupBy(works, ({ paths }) => paths.filter((path) => tree.has(path)))
