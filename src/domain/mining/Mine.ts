/** From commits to everything that we store about them. */
import type { Commit } from "../git/Log.ts"
import * as Text from "../Text.ts"
import { type Calibration, calibrate } from "./Calibration.ts"
import * as Fragile from "./Fragile.ts"
import * as Lineage from "./Lineage.ts"
import { type FileHistory, LEAST_SUPPORT, type ShapeCounts } from "./Model.ts"
import * as Scorer from "./Scorer.ts"

/** The standard's undirected counts, for other readers. */
export interface Pair {
  readonly files: readonly [string, string]
  readonly support: number
  readonly occurrences: number
}

export interface Mined {
  readonly commits: number
  readonly budgetPercent: number
  /** Undefined if the history is too short, and then there are no rules. */
  readonly calibration: Calibration | undefined
  readonly shapes: ReadonlyMap<number, ShapeCounts>
  /** In path order. */
  readonly histories: ReadonlyMap<string, FileHistory>
  readonly fragile: ReadonlyArray<Fragile.FragileFile>
  readonly pairs: ReadonlyArray<Pair>
}

const MOST_PAIRS = 100

/** Other readers take a pair at face value, so only those that mostly move together are offered. */
const strongPairs = (histories: Mined["histories"], files: Lineage.Lineage["files"]): ReadonlyArray<Pair> => {
  const pairs: Array<Pair> = []
  for (const [left, { partners }] of histories) {
    for (const [right, ages] of partners) {
      const [ours = [], theirs = []] = [files.get(left)?.past, files.get(right)?.past]
      const [fewer, more] = ours.length < theirs.length ? [ours, theirs] : [theirs, ours]
      if (left > right || ages.length < LEAST_SUPPORT || 2 * fewer.length < more.length) continue
      const other = files.get(fewer === ours ? right : left)
      const support = fewer.filter(({ members }) => other !== undefined && members.includes(other)).length
      const occurrences = ours.length + theirs.length - support
      if (2 * support >= occurrences) pairs.push({ files: [left, right], support, occurrences })
    }
  }
  const byName = (left: Pair, right: Pair): number => Text.byCodeUnit(left.files.join("\0"), right.files.join("\0"))
  return pairs
    .sort((left, right) => right.support - left.support || byName(left, right))
    .slice(0, MOST_PAIRS)
    .sort(byName)
}

/** `commits` are oldest first, and `tree` holds the paths that exist after the last. */
export const mine = (
  commits: ReadonlyArray<Commit>,
  tree: ReadonlySet<string>,
  budgetPercent: number,
  scorer: Scorer.Scorer = Scorer.make(),
): Mined => {
  const lineage = Lineage.make(commits)
  const calibration = calibrate(commits, lineage, scorer, budgetPercent)
  const measured = { commits: commits.length, budgetPercent, calibration }
  if (calibration === undefined) return { ...measured, shapes: new Map(), histories: new Map(), fragile: [], pairs: [] }
  lineage.advance(commits.length)
  lineage.keepOnly(tree)
  const { shapes, historyOf } = lineage.model()
  const histories = new Map<string, FileHistory>()
  for (const path of [...lineage.files.keys()].sort()) {
    const history = historyOf(path)
    if (history !== undefined) histories.set(path, history)
  }
  return {
    ...measured,
    shapes,
    histories,
    fragile: Fragile.find(commits, lineage.files, tree.size),
    pairs: strongPairs(histories, lineage.files),
  }
}
