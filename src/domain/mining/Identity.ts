/**
 * Works out which file each change was made to. A name is not enough: two branches can give one name to different
 * files, and a rename on one branch says nothing about the other until they merge. So a commit is only affected by
 * the additions, renames and deletions of its own ancestors.
 */
import type { Commit, FileChange } from "../git/Log.ts"
import * as MultiMap from "../MultiMap.ts"
import { bitOf } from "./Ancestry.ts"

/** One file's time under one name. The commit sets are as in Ancestry.ts. */
interface Naming {
  readonly id: number
  readonly name: string
  /** No mined commit added it, so every commit that knows no other file by this name means this one. */
  readonly isOlder: boolean
  /** The commit that added it or, for an older file, those that used it. */
  begunBy: bigint
  /** The commits that renamed or deleted it. */
  endedBy: bigint
  /** The same file's next naming: after a rename, or after a merge with a namesake. */
  next: Naming | undefined
}

const EVERY_COMMIT = -1n

const lastOf = (naming: Naming, name?: string): Naming => {
  let last = naming
  while (last.next !== undefined && (name === undefined || last.next.name === name)) last = last.next
  return last
}

const link = (earlier: Naming, later: Naming): void => {
  const last = lastOf(earlier, earlier.name)
  if (last.next === undefined && lastOf(later) !== last) last.next = later
}

/**
 * Gives each change its `file`. `reach` holds each commit's ancestors, and `tree` the names that exist at the end.
 * A rename or deletion that a merge overruled becomes an addition or an edit, since the file lived on.
 */
export const identify = (
  commits: ReadonlyArray<Commit>,
  reach: ReadonlyArray<bigint>,
  tree: ReadonlySet<string>,
): ReadonlyArray<Commit> => {
  const namings = new Map<string, Array<Naming>>()
  let count = 0

  const begin = (name: string, begunBy: bigint, isOlder = false): Naming => {
    const naming = { id: count++, name, isOlder, begunBy, endedBy: 0n, next: undefined }
    MultiMap.add(namings, name, naming)
    return naming
  }

  const begun = (name: string, ancestors: bigint): ReadonlyArray<Naming> =>
    namings.get(name)?.filter(({ begunBy }) => (begunBy & ancestors) !== 0n) ?? []

  /** The file that the commit `own` means by a name that exists there. */
  const resolve = (name: string, own: bigint, ancestors: bigint): Naming => {
    const known = begun(name, ancestors)
    const [first, ...namesakes] = known.filter(({ endedBy }) => (endedBy & ancestors) === 0n)
    if (first !== undefined) {
      for (const namesake of namesakes) link(namesake, first)
      return first
    }
    const kept = known.at(-1)
    if (kept !== undefined) {
      // It was renamed or deleted, and yet the name exists: a merge kept the file.
      lastOf(kept, name).next = undefined
      kept.endedBy = 0n
      return kept
    }
    const older = namings.get(name)?.find(({ isOlder }) => isOlder) ?? begin(name, own, true)
    older.begunBy |= own
    return older
  }

  const traced = commits.map(({ changes }, index) => {
    const [own, ancestors] = [bitOf(index), reach[index] ?? EVERY_COMMIT]
    const before = changes.map(({ status, path, from }) =>
      status === "added" ? undefined : resolve(from ?? path, own, ancestors),
    )
    for (const { status, path, from } of changes) {
      const ended = status === "modified" ? [] : from === undefined ? [path] : [path, from]
      for (const naming of ended.flatMap((name) => begun(name, ancestors))) naming.endedBy |= own
    }
    return changes.map((change, at) => {
      const earlier = before[at]
      const isNewName = earlier === undefined || change.status === "renamed"
      const later = isNewName ? begin(change.path, own) : earlier
      if (earlier !== undefined && isNewName) link(earlier, later)
      return { change, earlier, later }
    })
  })

  const survivors = new Set([...tree].map((name) => lastOf(resolve(name, 0n, EVERY_COMMIT), name)))
  for (const survivor of survivors) survivor.next = undefined

  return commits.map((commit, index) => ({
    ...commit,
    changes: (traced[index] ?? []).map(({ change, earlier, later }): FileChange => {
      const last = lastOf(later)
      const [path, file] = [change.path, last.id]
      if (earlier !== undefined && lastOf(earlier) !== last) return { status: "added", path, file }
      return change.status === "deleted" && survivors.has(last)
        ? { status: "modified", path, file }
        : { ...change, file }
    }),
  }))
}
