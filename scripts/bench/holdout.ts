/**
 * How much of the reach is owed to tuning. For each history, the scorer's weights are chosen on the other five, using
 * only commits before their test windows, and are then tested on the one left out. The shipped weights do not compete.
 */
import { type Commit, type FileChange, pathsOf } from "../../src/domain/git/Log.ts"
import * as Backtest from "../../src/domain/mining/Backtest.ts"
import { DEFAULT_BUDGET_PERCENT } from "../../src/domain/mining/Calibration.ts"
import { isBulk } from "../../src/domain/mining/Lineage.ts"
import { mine } from "../../src/domain/mining/Mine.ts"
import * as Scorer from "../../src/domain/mining/Scorer.ts"
import { corpusHistories } from "../support/Histories.ts"
import { macroAverage, percentages, printRows, type Row } from "../support/Reach.ts"

const CHOICES: Readonly<Record<keyof Scorer.Weights, ReadonlyArray<number>>> = {
  halfLife: [10, 18, 25, 40],
  overlapPower: [2, 3, 4],
  wholePower: [3, 4, 5],
  forPower: [1, 1.5, 2],
  againstPower: [0.5, 0.75, 1, 1.5],
  wholeWeight: [1, 2, 3],
  againstWeight: [1, 1.5, 2],
  twinVotes: [1, 1.5, 2],
  rivalShare: [0, 0.25, 0.5],
  leastOdds: [0.4, 0.5, 0.65, 0.8, 1.1],
}
/** A plain design, with no twin or rival term, where every search starts. */
const START: Scorer.Weights = {
  halfLife: 10,
  overlapPower: 3,
  wholePower: 3,
  forPower: 1.5,
  againstPower: 1.5,
  wholeWeight: 2,
  againstWeight: 1,
  twinVotes: 1,
  rivalShare: 0,
  leastOdds: 1.1,
}
const STATUSES: Readonly<Record<string, FileChange["status"]>> = { A: "added", D: "deleted", R: "renamed" }

const histories = corpusHistories().map(({ name, base, steps }) => ({
  name,
  base,
  commits: steps.map(
    ({ kind = "other", changes }): Commit => ({
      id: "",
      seconds: 0,
      subject: kind,
      changes: changes.map(([status, path, from]) => ({ status: STATUSES[status] ?? "modified", path, from })),
    }),
  ),
}))

const measure = (
  { base, commits }: (typeof histories)[number],
  weights: Scorer.Weights,
  from: number,
  to: number,
): Row => {
  const scorer = Scorer.make(weights)
  const tree = new Set([...base, ...commits.flatMap(pathsOf)])
  const answers: Array<Backtest.Answered> = []
  const end = Math.floor(commits.length * to)
  for (let start = Math.floor(commits.length * from); start < end; start += 100) {
    const { histories, shapes, calibration, fragile } = mine(
      commits.slice(0, start),
      tree,
      DEFAULT_BUDGET_PERCENT,
      scorer,
    )
    const model = {
      historyOf: (path: string) => histories.get(path),
      shapeCounts: (shape: number) => shapes.get(shape),
    }
    for (const commit of commits.slice(start, Math.min(end, start + 100)).filter((each) => !isBulk(each))) {
      for (const question of Backtest.questionsFor(commit)) {
        const named = scorer
          .missing(model, question.paths, calibration?.threshold ?? Number.POSITIVE_INFINITY)
          .map(({ file, partner }) => ({
            file,
            partner,
            counts: "",
            isDenied: fragile.some(({ path }) => path === file),
          }))
        answers.push({ ...question, commit, named, isCautioned: false })
      }
    }
  }
  const { cautioned: _, ...row } = percentages(Backtest.score(answers))
  return row
}

const tuned = new Map<string, Row>()
const merit = (weights: Scorer.Weights, leftOut: string): number => {
  const rows = histories
    .filter(({ name }) => name !== leftOut)
    .map((history) => {
      const id = history.name + JSON.stringify(weights)
      const row = tuned.get(id) ?? measure(history, weights, 0.6, 0.8)
      tuned.set(id, row)
      return row
    })
  const { caught = 0, caughtInCode = 0, rightWhenNamed = 0, warned = 0 } = macroAverage(rows)
  // Tuning aims inside the targets, since a held-out history does worse.
  return caught + caughtInCode - 2 * Math.max(0, 83 - rightWhenNamed) - 10 * Math.max(0, warned - 4.6)
}

const search = (leftOut: string): Scorer.Weights => {
  let best = START
  for (const [name, values] of [...Object.entries(CHOICES).toReversed(), ...Object.entries(CHOICES)]) {
    for (const value of values) {
      const next = { ...best, [name]: value }
      if (merit(next, leftOut) > merit(best, leftOut)) best = next
    }
  }
  return best
}

printRows(
  new Map(
    histories.map((history) => {
      const weights = search(history.name)
      console.error(`without ${history.name}: ${JSON.stringify(weights)}`)
      return [history.name, measure(history, weights, 0.8, 1)]
    }),
  ),
)
