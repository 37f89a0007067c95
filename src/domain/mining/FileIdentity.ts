/** Follows files through renames. The index, mining and every replay get a file's identity from here. */
import type { Commit } from "../git/LogParser.ts"

export interface FileIds {
  /** For each commit, the id of the file behind each of its changes. */
  readonly byCommit: ReadonlyMap<Commit, ReadonlyArray<number>>
  /** The lowest id that no file has. */
  readonly unused: number
}

/**
 * Gives each file one id under all its names, by undoing renames from the newest commit back. `commits` are a
 * first-parent line, oldest first, and `paths` the files after the last. A file's id is its position in `paths`, and a
 * file that is gone by then gets a higher one.
 */
export const identify = (commits: ReadonlyArray<Commit>, paths: ReadonlyArray<string>): FileIds => {
  const ids = new Map(paths.map((path, id) => [path, id]))
  const byCommit = new Map<Commit, ReadonlyArray<number>>()
  let unused = paths.length
  for (const commit of commits.toReversed()) {
    const files = commit.changes.map(({ path }) => ids.get(path) ?? unused++)
    byCommit.set(commit, files)
    for (const { path } of commit.changes) ids.delete(path)
    commit.changes.forEach(({ path, from, status }, at) => {
      if (status !== "added") ids.set(from ?? path, files[at] ?? 0)
    })
  }
  return { byCommit, unused }
}
