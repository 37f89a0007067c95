/** The first release's count of how often a change of each shape was whole, and how often it lacked a kind of file. */
import type { Commit } from "../../git/LogParser.ts"
import { isBulk } from "../Lineage.ts"
import { type FileKind, KINDS } from "./FileKind.ts"

/** How often changes of one shape were whole, then how often they were one file short, by that file's kind. */
export type ShapeCounts = ReadonlyArray<number>

/** In commits. One that is older than four of these is not counted. */
const HALF_LIFE = 500

/** A shape says which kinds of file a change holds, and whether it has one, two or more files. */
export const shapeOf = (kinds: ReadonlyArray<FileKind>): number =>
  3 * kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0) + Math.min(kinds.length, 3) - 1

export const columnOf = (outcome: FileKind | "whole"): number => (outcome === "whole" ? 0 : 1 + KINDS.indexOf(outcome))

/** Counts each commit as whole, and each version of it without one edited file as lacking that kind. */
export const countShapes = (
  commits: ReadonlyArray<Commit>,
  kindOf: (path: string) => FileKind,
): ReadonlyMap<number, ShapeCounts> => {
  const rows = new Map<number, Array<number>>()
  const add = (kinds: ReadonlyArray<FileKind>, outcome: FileKind | "whole", amount: number): void => {
    const row = rows.get(shapeOf(kinds)) ?? [0, ...KINDS.map(() => 0)]
    rows.set(shapeOf(kinds), row)
    row[columnOf(outcome)] = (row[columnOf(outcome)] ?? 0) + amount
  }
  const counted = commits.slice(-4 * HALF_LIFE)
  for (const [index, commit] of counted.entries()) {
    if (isBulk(commit)) continue
    const weight = 2 ** ((index - counted.length) / HALF_LIFE)
    const kinds = commit.changes.map(({ path }) => kindOf(path))
    add(kinds, "whole", weight)
    const edited = kinds.length < 2 ? [] : kinds.filter((_, at) => commit.changes[at]?.status === "modified")
    for (const kind of new Set(edited)) {
      const share = edited.filter((each) => each === kind).length / edited.length
      add(kinds.toSpliced(kinds.indexOf(kind), 1), kind, weight * share)
    }
  }
  return new Map([...rows].map(([shape, row]) => [shape, row.map(Math.round)]))
}
