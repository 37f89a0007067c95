/** Chooses the stored threshold (see Scorer.ts) by replaying the past, each commit against a model of earlier ones only. */
import { type Commit, pathsOf } from "../git/Log.ts"
import { REFRESH_AFTER_COMMITS } from "../verdict/Freshness.ts"
import { isBulk, type Lineage } from "./Lineage.ts"
import type { Scorer } from "./Scorer.ts"

export const DEFAULT_BUDGET_PERCENT = 3
export const LEAST_COMMITS = 50
const MOST_REPLAYED = 1_000

export interface Calibration {
  /** A partner is named when its need is above this. */
  readonly threshold: number
  readonly replayed: number
  /** How many of the replayed commits, all taken as complete, would have drawn a warning. */
  readonly alarms: number
}

/** How often a replay retrains: as often as a refresh is due, or more often in a short history. */
const blockSize = (commits: number): number => Math.max(1, Math.min(REFRESH_AFTER_COMMITS, Math.floor(commits / 10)))

/** Advances the lineage through the replay. Undefined if the history is too short to measure. */
export const calibrate = (
  commits: ReadonlyArray<Commit>,
  lineage: Lineage,
  scorer: Scorer,
  budgetPercent: number,
): Calibration | undefined => {
  if (commits.filter((commit) => !isBulk(commit)).length < LEAST_COMMITS) return undefined
  const block = blockSize(commits.length)
  // The first fifth only trains: a model of next to nothing is silent, and would flatter the result.
  const blocks = Math.floor(Math.min(MOST_REPLAYED, 0.8 * commits.length) / block)
  const needs: Array<number> = []
  for (let start = commits.length - blocks * block; start < commits.length; start += block) {
    lineage.advance(start)
    const model = lineage.model()
    for (const commit of commits.slice(start, start + block))
      if (!isBulk(commit)) needs.push(scorer.strongest(model, pathsOf(commit))?.need ?? 0)
  }
  needs.sort((left, right) => right - left)
  const threshold = needs[Math.floor((budgetPercent * needs.length) / 100)] ?? 0
  return { threshold, replayed: needs.length, alarms: needs.filter((need) => need > threshold).length }
}
