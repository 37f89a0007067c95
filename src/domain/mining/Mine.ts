/** From commits to everything that we store about them. */

import type { FileHistory, ShapeCounts } from "../artifact/MinedModel.ts"
import type { Commit } from "../git/Log.ts"
import { type Calibration, calibrate } from "./Calibration.ts"
import * as Fragile from "./Fragile.ts"
import * as Lineage from "./Lineage.ts"
import * as Pairs from "./Pairs.ts"
import * as Scorer from "./Scorer.ts"

export interface Mined {
  readonly commits: number
  readonly budgetPercent: number
  /** Undefined if the history is too short, and then there are no rules. */
  readonly calibration: Calibration | undefined
  readonly shapes: ReadonlyMap<number, ShapeCounts>
  /** In path order. */
  readonly histories: ReadonlyMap<string, FileHistory>
  readonly fragile: ReadonlyArray<Fragile.FragileFile>
  /** Best first. */
  readonly pairs: ReadonlyArray<Pairs.Pair>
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
    pairs: Pairs.strongest(lineage.files),
  }
}
