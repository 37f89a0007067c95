/** Follows files through a history, oldest commit first, and gives the Model as of any point in it. */

import { BULK_CHANGES, COMMITS_PER_FILE, type FileHistory, LEAST_SUPPORT, type Model } from "../artifact/MinedModel.ts"
import type { Commit, FileChange } from "../git/Log.ts"
import * as MultiMap from "../MultiMap.ts"
import * as FileKind from "./FileKind.ts"
import { columnOf, shapeOf } from "./Model.ts"

/** One file under all its names. */
export interface TrackedFile {
  /** Undefined once deleted. */
  path: string | undefined
  /** Oldest first, without bulk commits. */
  readonly past: Array<Visit>
}

/** A commit, as part of a file's past. */
export interface Visit {
  readonly index: number
  readonly commit: Commit
  /** The file of each of the commit's changes, in their order. */
  readonly members: ReadonlyArray<TrackedFile>
}

export interface Lineage {
  /** Takes in the commits before this index. */
  readonly advance: (end: number) => void
  /** Drops the files that are not among `paths`, such as those that a merge commit deleted. */
  readonly keepOnly: (paths: ReadonlySet<string>) => void
  readonly files: ReadonlyMap<string, TrackedFile>
  /** The model as it stands, valid until the next advance. */
  readonly model: () => Model & { readonly shapes: ReadonlyMap<number, ReadonlyArray<number>> }
}

const SHAPE_HALF_LIFE = 500

export const isBulk = ({ changes }: Commit): boolean => changes.length > BULK_CHANGES

export const newest = ({ past }: TrackedFile): ReadonlyArray<Visit> => past.slice(-COMMITS_PER_FILE).reverse()

export const make = (commits: ReadonlyArray<Commit>): Lineage => {
  const describe = FileKind.describer()
  const files = new Map<string, TrackedFile>()
  const identified = new Map<number, TrackedFile>()
  /** Files on different branches can have one name. The latest has it in `files`, and the others wait here. */
  const holders = new Map<string, Array<TrackedFile>>()
  const tallies = new Map<number, Array<number>>()
  let next = 0

  const rename = (file: TrackedFile, path: string | undefined): void => {
    if (file.path !== undefined) {
      const others = holders.get(file.path)?.filter((other) => other !== file) ?? []
      holders.set(file.path, others)
      const latest = others.at(-1)
      if (latest === undefined) files.delete(file.path)
      else files.set(file.path, latest)
    }
    file.path = path
    if (path === undefined) return
    MultiMap.add(holders, path, file)
    files.set(path, file)
  }

  const follow = ({ status, path, from, file: id }: FileChange): TrackedFile => {
    const known = id === undefined ? files.get(from ?? path) : identified.get(id)
    const file = known ?? { path: undefined, past: [] }
    if (id !== undefined) identified.set(id, file)
    // An edit names nothing anew: a branch that began before a rename goes on editing the old name.
    if (status !== "modified" || known === undefined) rename(file, status === "deleted" ? undefined : path)
    return file
  }

  const tally = (kinds: ReadonlyArray<FileKind.Kind>, outcome: FileKind.Kind | "whole", amount: number): void => {
    const row = tallies.get(shapeOf(kinds)) ?? [0, ...FileKind.KINDS.map(() => 0)]
    tallies.set(shapeOf(kinds), row)
    row[columnOf(outcome)] = (row[columnOf(outcome)] ?? 0) + amount
  }

  /** Counts the commit as whole, and each version of it without one edited file as lacking that kind. */
  const countShapes = ({ changes }: Commit, weight: number): void => {
    const kinds = changes.map(({ path }) => describe(path).kind)
    tally(kinds, "whole", weight)
    const edited = kinds.length < 2 ? [] : kinds.filter((_, index) => changes[index]?.status === "modified")
    for (const kind of new Set(edited)) {
      tally(
        kinds.toSpliced(kinds.indexOf(kind), 1),
        kind,
        (weight * edited.filter((each) => each === kind).length) / edited.length,
      )
    }
  }

  const advance = (end: number): void => {
    const decay = 2 ** ((next - end) / SHAPE_HALF_LIFE)
    for (const [shape, row] of tallies)
      tallies.set(
        shape,
        row.map((amount) => amount * decay),
      )
    for (const commit of commits.slice(next, end)) {
      const index = next++
      const members = commit.changes.map(follow)
      if (isBulk(commit)) continue
      const visit = { index, commit, members }
      for (const { past } of members) if (past.at(-1) !== visit) past.push(visit)
      if (end - index <= 4 * SHAPE_HALF_LIFE) countShapes(commit, 2 ** ((index - end) / SHAPE_HALF_LIFE))
    }
  }

  const summarise = (path: string, file: TrackedFile): FileHistory | undefined => {
    const visits = newest(file)
    const joined = new Map<string, Array<number>>()
    visits.forEach(({ members }, age) => {
      for (const other of members) {
        if (other === file || other.path === undefined || files.get(other.path) !== other) continue
        const ages = joined.get(other.path)
        if (ages === undefined) joined.set(other.path, [age])
        else if (ages.at(-1) !== age) ages.push(age)
      }
    })
    const self = describe(path)
    joined.forEach((ages, partner) => {
      if (ages.length < LEAST_SUPPORT && !FileKind.areTwins(self, describe(partner))) joined.delete(partner)
    })
    return joined.size === 0 ? undefined : { sizes: visits.map(({ members }) => members.length), partners: joined }
  }

  return {
    advance,
    files,
    keepOnly: (paths) => {
      for (const [path, named] of holders) for (const file of paths.has(path) ? [] : named) rename(file, undefined)
    },
    model: () => {
      const summaries = new Map<string, FileHistory | undefined>()
      const shapes = new Map([...tallies].map(([shape, row]) => [shape, row.map(Math.round)]))
      return {
        shapes,
        shapeCounts: (shape) => shapes.get(shape),
        historyOf: (path) => {
          const file = files.get(path)
          if (file !== undefined && !summaries.has(path)) summaries.set(path, summarise(path, file))
          return summaries.get(path)
        },
      }
    },
  }
}
