/** Replays the newest changes through the ranker, each knowing only the tree and the history before it. */
import * as Effect from "effect/Effect"
import type { Commit } from "../../domain/git/Log.ts"
import * as Backtest from "../../domain/mining/Backtest.ts"
import { LEAST_COMMITS } from "../../domain/mining/Calibration.ts"
import * as Fragile from "../../domain/mining/Fragile.ts"
import * as Lineage from "../../domain/mining/Lineage.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import * as Trial from "../../domain/ranker/Trial.ts"
import { REFRESH_AFTER_COMMITS } from "../../domain/verdict/Freshness.ts"
import type { Git, GitError } from "../git/Git.ts"
import type { Past, Scope } from "./History.ts"
import * as Indexer from "./Indexer.ts"
import { Objects } from "./Objects.ts"
import * as Replayer from "./Replayer.ts"

export interface Outcome extends Backtest.Score {
  readonly commits: number
  readonly tested: number
  readonly budgetPercent: number
}

export interface Options {
  readonly budgetPercent: number
  readonly onProgress: (done: number, total: number) => void
}

const MOST_REPLAYED = 500

/** The files that `wjson mine` would have called fragile just before this commit, which may be a merge. */
const fragileBefore = ({ id, seconds }: Commit, { commits }: Past, tree: ReadonlySet<string>): ReadonlySet<string> => {
  const position = commits.findIndex((commit) => commit.id === id)
  const earlier = position >= 0 ? commits.slice(0, position) : commits.filter((commit) => commit.seconds < seconds)
  if (earlier.length < LEAST_COMMITS) return new Set()
  const lineage = Lineage.make(earlier)
  lineage.advance(earlier.length)
  lineage.keepOnly(tree)
  return new Set(Fragile.find(earlier, lineage.files, tree.size).map(({ path }) => path))
}

export const run = Effect.fn("Backtester.run")(
  function* (
    scope: Scope,
    past: Past,
    { budgetPercent, onProgress }: Options,
  ): Effect.fn.Return<Outcome, GitError, Objects> {
    const objects = yield* Objects
    const tip = yield* objects.resolve(scope, scope.commit)
    const line =
      tip === undefined ? [] : yield* Indexer.lineOf(scope, tip.commit, WINDOW + MOST_REPLAYED, tip.isShallow)
    const untested = Math.max(1, Math.floor(line.length * (1 - Backtest.TESTED_SHARE)))
    const tested = Math.min(MOST_REPLAYED, line.length - untested)
    const trial = Trial.make(budgetPercent)
    let done = 0
    let fragile: ReadonlySet<string> = new Set()
    const visit = (step: Trial.Step): void => {
      onProgress(done, tested)
      if (done++ % REFRESH_AFTER_COMMITS === 0) fragile = fragileBefore(step.commit, past, step.tree())
      trial.judge(step, fragile)
    }
    if (tested > 0) yield* Replayer.run(scope, line, tested, visit)
    const answers = trial.answers()
    return {
      commits: past.commits.length,
      tested: answers.length === 0 ? 0 : tested,
      budgetPercent,
      ...Backtest.score(answers),
    }
  },
  (replay): Effect.Effect<Outcome, GitError, Git> => Effect.provide(replay, Objects.layerNoDeps),
)
