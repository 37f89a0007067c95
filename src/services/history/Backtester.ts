/** Replays the newest changes through the ranker, each knowing only the tree and the history before it. */

import * as Effect from "effect/Effect"
import type { Commit } from "../../domain/git/LogParser.ts"
import * as Backtest from "../../domain/mining/Backtest.ts"
import * as Branches from "../../domain/mining/Branches.ts"
import * as FragileFiles from "../../domain/mining/FragileFiles.ts"
import * as Lineage from "../../domain/mining/Lineage.ts"
import type { Past } from "../../domain/mining/Past.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import * as Trial from "../../domain/ranker/Trial.ts"
import { REFRESH_AFTER_COMMITS } from "../../domain/verdict/Freshness.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import * as CommitReader from "./CommitReader.ts"
import * as Replayer from "./Replayer.ts"
import type { Scope } from "./Scope.ts"

export interface BacktestOutcome extends Backtest.Score {
  readonly commits: number
  readonly tested: number
  readonly budgetPercent: number
}

export interface BacktestOptions {
  readonly budgetPercent: number
  readonly onProgress: (done: number, total: number) => void
}

const MOST_REPLAYED = 500

/** The files that `wjson mine` would have called fragile just before this commit. */
const fragileBefore = ({ id, seconds }: Commit, { commits }: Past, tree: ReadonlySet<string>): ReadonlySet<string> => {
  const position = commits.findIndex((commit) => commit.id === id)
  // A commit that changed no mined file is not among `commits`.
  const earlier = position >= 0 ? commits.slice(0, position) : commits.filter((commit) => commit.seconds < seconds)
  const unfolded = Branches.unfold(earlier)
  return new Set(FragileFiles.find(unfolded, Lineage.follow(unfolded, tree)).map(({ path }) => path))
}

export const run = Effect.fn("Backtester.run")(function* (
  scope: Scope,
  past: Past,
  { budgetPercent, onProgress }: BacktestOptions,
): Effect.fn.Return<BacktestOutcome, GitError, Git> {
  const tip = { commit: past.head, isShallow: past.isShallow }
  const line = yield* CommitReader.lineOf(scope, tip, WINDOW + MOST_REPLAYED)
  const untested = Math.max(1, Math.floor(line.length * (1 - Backtest.TESTED_SHARE)))
  const tested = Math.min(MOST_REPLAYED, line.length - untested)
  const trial = Trial.make(budgetPercent)
  let done = 0
  let fragile: ReadonlySet<string> = new Set()
  const visit = (step: Trial.ReplayStep): void => {
    onProgress(done, tested)
    if (done++ % REFRESH_AFTER_COMMITS === 0) fragile = fragileBefore(step.commit, past, step.tree())
    trial.judge(step, fragile)
  }
  if (tested > 0) yield* Replayer.run(scope, line, tested, visit)
  const answers = trial.answers()
  return {
    commits: past.unfolded.commits.length,
    tested: answers.length === 0 ? 0 : tested,
    budgetPercent,
    ...Backtest.score(answers),
  }
})
