/** The best few files by one simple score. The files on any shortlist become the candidates. */
import type { Corpus, FileId } from "./Corpus.ts"
import type { Features, Sheet } from "./Sheet.ts"

export interface Shortlist {
  /** Best first. */
  readonly leaders: ReadonlyArray<FileId>
  /** A file's share of its own score plus that of the best other file. */
  readonly lead: (file: FileId) => number
  /** A file's score over the sum of all the leaders' scores. */
  readonly part: (file: FileId) => number
}

/** Ties go by path, so that the result does not depend on how the index numbers files. */
export const best = <R extends Features>(
  corpus: Corpus,
  most: number,
  { rows }: Sheet<R>,
  score: (row: R) => number,
): Shortlist => {
  const scoreOf = (file: FileId | undefined): number => {
    const row = rows.get(file ?? -1)
    return row === undefined ? 0 : score(row)
  }
  const scores = new Float64Array(rows.size)
  let count = 0
  rows.forEach((row) => {
    scores[count++] = score(row)
  })
  // Some of the best may be files that are gone, so more are looked at than are kept.
  const least = scores.toSorted()[count - 1 - 3 * most] ?? 0
  const best: Array<{ readonly file: FileId; readonly value: number }> = []
  count = 0
  rows.forEach((_, file) => {
    const value = scores[count++] ?? 0
    if (value > 0 && value >= least && corpus.exists(file)) best.push({ file, value })
  })
  best.sort(
    (left, right) =>
      right.value - left.value || ((corpus.pathOf(left.file) ?? "") < (corpus.pathOf(right.file) ?? "") ? -1 : 1),
  )
  const leaders = best.slice(0, most).map(({ file }) => file)
  const sum = leaders.reduce((total, file) => total + scoreOf(file), 0)
  const share = (own: number, all: number): number => (own === 0 ? 0 : own / all)
  return {
    leaders,
    lead: (file) => share(scoreOf(file), scoreOf(file) + scoreOf(leaders[leaders[0] === file ? 1 : 0])),
    part: (file) => share(scoreOf(file), sum),
  }
}
