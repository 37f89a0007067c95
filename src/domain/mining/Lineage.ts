/** Follows files through a history, oldest commit first, and gives the Model as of any point in it. */
import type { Commit, FileChange } from "../git/Log.ts"
import * as FileKind from "./FileKind.ts"
import {
  BULK_CHANGES,
  COMMITS_PER_FILE,
  columnOf,
  type FileHistory,
  LEAST_SUPPORT,
  type Model,
  shapeOf,
} from "./Model.ts"

/** One file under all its names. */
export interface Line {
  /** Undefined once deleted. */
  path: string | undefined
  /** The commit that gave it this name, or -1. */
  renamedAt: number
  /** Oldest first, without bulk commits. */
  readonly past: Array<Visit>
}

export interface Visit {
  readonly index: number
  readonly commit: Commit
  readonly members: ReadonlyArray<Line>
}

export interface Lineage {
  /** Takes in the commits before this index. */
  readonly advance: (end: number) => void
  /** Flattened branches can leave a file alive that a merge deleted; the real tree has the last word. */
  readonly keepOnly: (paths: ReadonlySet<string>) => void
  readonly files: ReadonlyMap<string, Line>
  /** Good until the next advance. */
  readonly model: () => Model & { readonly shapes: ReadonlyMap<number, ReadonlyArray<number>> }
}

const SHAPE_HALF_LIFE = 500

export const isBulk = ({ changes }: Commit): boolean => changes.length > BULK_CHANGES

export const newest = ({ past }: Line): ReadonlyArray<Visit> => past.slice(-COMMITS_PER_FILE).reverse()

export const make = (commits: ReadonlyArray<Commit>): Lineage => {
  const describe = FileKind.describer()
  const files = new Map<string, Line>()
  const renamed = new Map<string, Line>()
  const tallies = new Map<number, Array<number>>()
  let next = 0

  const follow = ({ status, path, from }: FileChange, index: number): Line => {
    // A branch that began before a rename goes on editing the old name.
    const moved = status === "modified" && !files.has(path) ? renamed.get(path) : undefined
    if (moved?.path !== undefined) return moved
    const line = files.get(from ?? path) ?? { path, renamedAt: -1, past: [] }
    if (from !== undefined) {
      const overwritten = files.get(path)
      if (overwritten !== undefined) overwritten.path = undefined
      files.delete(from)
      renamed.set(from, line)
      line.renamedAt = index
    }
    line.path = status === "deleted" ? undefined : path
    if (line.path === undefined) files.delete(path)
    else files.set(path, line)
    return line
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
      const members = commit.changes.map((change) => follow(change, index))
      if (isBulk(commit)) continue
      const visit = { index, commit, members }
      for (const { past } of members) if (past.at(-1) !== visit) past.push(visit)
      if (end - index <= 4 * SHAPE_HALF_LIFE) countShapes(commit, 2 ** ((index - end) / SHAPE_HALF_LIFE))
    }
  }

  const summarise = (path: string, line: Line): FileHistory | undefined => {
    const visits = newest(line)
    const joined = new Map<string, Array<number>>()
    visits.forEach(({ members }, age) => {
      for (const other of members) {
        if (other === line || other.path === undefined) continue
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
      for (const [path, line] of files) {
        if (paths.has(path)) continue
        line.path = undefined
        files.delete(path)
      }
    },
    model: () => {
      const summaries = new Map<string, FileHistory | undefined>()
      const shapes = new Map([...tallies].map(([shape, row]) => [shape, row.map(Math.round)]))
      return {
        shapes,
        shapeCounts: (shape) => shapes.get(shape),
        historyOf: (path) => {
          const line = files.get(path)
          if (line !== undefined && !summaries.has(path)) summaries.set(path, summarise(path, line))
          return summaries.get(path)
        },
      }
    },
  }
}
