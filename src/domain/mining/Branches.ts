/**
 * Merged branches. The index holds the first-parent line, where a branch is one commit, since a change is finished only
 * when its branch is. A fix or a revert is one commit inside a branch, so for those the line is unfolded.
 */

import { LEAST_COMMITS } from "../artifact/MinedModel.ts"
import type { Commit, FileChange } from "../git/LogParser.ts"
import * as MultiMap from "../MultiMap.ts"
import { isBulk } from "./Lineage.ts"

/** The parents of each commit, newest commit first. A parent that is not listed itself is too old to matter. */
export type Parents = ReadonlyMap<string, ReadonlyArray<string>>

/** Maps each merge on the first-parent line of `tip` to the commits that it brought in, oldest first, without merges. */
export const broughtIn = (tip: string, parents: Parents): ReadonlyMap<string, ReadonlyArray<string>> => {
  const line: Array<string> = []
  for (let id = tip; parents.has(id); id = parents.get(id)?.[0] ?? "") line.push(id)

  // A commit belongs to the oldest commit of the line that reaches it.
  const owners = new Map(line.map((id) => [id, id]))
  for (const owner of line.toReversed()) {
    const pending = [...(parents.get(owner) ?? [])]
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      if (owners.has(id)) continue
      owners.set(id, owner)
      pending.push(...(parents.get(id) ?? []))
    }
  }

  const branches = new Map<string, Array<string>>()
  for (const [id, { length }] of [...parents].reverse()) {
    const owner = owners.get(id)
    if (owner !== undefined && owner !== id && length < 2) MultiMap.add(branches, owner, id)
  }
  return branches
}

const isCounted = (commit: Commit): boolean => commit.changes.length > 0 && !isBulk(commit)

/**
 * Shares a merge's changes out among the commits of its branch. A commit keeps only the files that the merge changed
 * under the same name, since an imported history names its files from another folder. The first commit to each file
 * takes over how the merge added, renamed or deleted it, so that the result can be read as one line. The merge keeps
 * what no commit accounts for.
 */
const shareOut = ({ branch = [], ...merge }: Commit): ReadonlyArray<Commit> => {
  const statuses = new Map(merge.changes.map(({ path, status }) => [path, status]))
  const unclaimed = new Map(merge.changes.map((change) => [change.path, change]))
  const claim = ({ path }: FileChange): ReadonlyArray<FileChange> => {
    const first = unclaimed.get(path)
    unclaimed.delete(path)
    if (first !== undefined) return [first]
    return statuses.has(path) && statuses.get(path) !== "deleted" ? [{ status: "modified", path }] : []
  }
  const own = branch.filter(isCounted).map((commit) => ({ ...commit, changes: commit.changes.flatMap(claim) }))
  return [{ ...merge, changes: [...unclaimed.values()] }, ...own].filter(({ changes }) => changes.length > 0)
}

/** Replaces each merge of a first-parent line by the commits of its branch. */
export const unfold = (line: ReadonlyArray<Commit>): ReadonlyArray<Commit> =>
  line.flatMap((commit) => (commit.branch === undefined ? commit : shareOut(commit)))

const isLongEnough = (commits: ReadonlyArray<Commit>): boolean => commits.filter(isCounted).length >= LEAST_COMMITS

/**
 * The commits in which pairs are counted: the line itself, unless only unfolding makes it long enough. That happens
 * after a few large merges, or once the main branch has been merged into an old one.
 */
export const forPairs = (line: ReadonlyArray<Commit>): ReadonlyArray<Commit> => {
  if (isLongEnough(line)) return line
  const unfolded = unfold(line)
  return isLongEnough(unfolded) ? unfolded : line
}
