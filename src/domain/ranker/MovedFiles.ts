/** Finds the moved files of a change. Git gives a move as a deletion and an addition, as if every line had changed. */
import * as Diff from "../change/Diff.ts"
import * as Hunk from "../change/Hunk.ts"
import type { TouchedFile } from "./Digest.ts"

/** The share of their lines that the two ends of a move have in common, at least. Git's default is the same. */
const LEAST_LIKENESS = 0.5

interface End {
  readonly file: TouchedFile
  readonly lines: ReadonlyArray<string>
  readonly distinct: ReadonlySet<string>
}

const endsAmong = (files: ReadonlyArray<TouchedFile>, status: "added" | "deleted"): ReadonlyArray<End> =>
  files
    .filter((file) => file.status === status)
    .map((file) => {
      const lines = (file.hunks ?? []).flatMap(status === "added" ? Hunk.added : Hunk.removed)
      return { file, lines, distinct: new Set(lines.map((line) => line.trim()).filter(Boolean)) }
    })

const likenessOf = (left: End, right: End): number => {
  const larger = Math.max(1, left.distinct.size, right.distinct.size)
  if (Math.min(left.distinct.size, right.distinct.size) < LEAST_LIKENESS * larger) return 0
  let shared = 0
  for (const line of left.distinct) if (right.distinct.has(line)) shared++
  return shared / larger
}

/** Replaces the two ends of each move by one modified file, whose hunks are only what the move also edited. */
export const join = (files: ReadonlyArray<TouchedFile>): ReadonlyArray<TouchedFile> => {
  const sources = endsAmong(files, "deleted")
  if (sources.length === 0) return files
  const pairs = endsAmong(files, "added")
    .flatMap((target) => sources.map((source) => ({ source, target, likeness: likenessOf(source, target) })))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((left, right) => right.likeness - left.likeness)
  const joined = new Set<TouchedFile>()
  const moves: Array<TouchedFile> = []
  for (const { source, target } of pairs) {
    if (joined.has(source.file) || joined.has(target.file)) continue
    joined.add(source.file).add(target.file)
    const after = target.lines.join("\n")
    const hunks = Diff.between(source.lines.join("\n"), after)
    moves.push({ path: target.file.path, from: source.file.path, status: "modified", hunks, after })
  }
  return [...files.filter((file) => !joined.has(file)), ...moves]
}
