/** The commits that suggestions are counted from, with their files under today's names. */
import type { Commit } from "../git/LogParser.ts"
import * as MultiMap from "../MultiMap.ts"
import type { Past } from "../mining/Past.ts"

export interface CountedCommit {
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

/** Newest first. Bulk commits are left out. A file that is gone keeps its old name, which a pattern may still match. */
export const inHistory = ({ commits, lineage }: Past): ReadonlyArray<CountedCommit> => {
  const newest = commits.at(-1)?.seconds ?? 0
  return lineage.commits
    .filter(({ commit }) => newest - commit.seconds < OLDEST_SECONDS)
    .reverse()
    .map(({ commit, files }, age) => {
      const paths = commit.changes.map(({ path }, at) => files[at]?.path ?? path)
      const isAdded = (at: number): boolean => ["added", "renamed"].includes(commit.changes[at]?.status ?? "")
      return {
        commit,
        age,
        isRecent: age < RECENT_COMMITS && newest - commit.seconds < RECENT_SECONDS,
        paths,
        added: paths.filter((_, at) => isAdded(at)),
      }
    })
}

/** What the file that is at `path` today was called in this commit. */
export const nameThen = ({ commit, paths }: CountedCommit, path: string): string =>
  commit.changes[paths.indexOf(path)]?.path ?? path

/** The commits under each of their keys, in the order given. */
export const groupBy = (
  countedCommits: ReadonlyArray<CountedCommit>,
  keysOf: (counted: CountedCommit) => Iterable<string>,
): ReadonlyMap<string, ReadonlyArray<CountedCommit>> => {
  const groups = new Map<string, Array<CountedCommit>>()
  for (const counted of countedCommits) for (const key of keysOf(counted)) MultiMap.add(groups, key, counted)
  return groups
}

/** The commits to each file of the tree, in the order given. */
export const byFile = (
  countedCommits: ReadonlyArray<CountedCommit>,
  tree: ReadonlySet<string>,
): ReadonlyMap<string, ReadonlyArray<CountedCommit>> =>
  groupBy(countedCommits, ({ paths }) => paths.filter((path) => tree.has(path)))
