/**
 * Scores a change's candidates. One forest says which file it would be, if any is missing. A second says, for each of
 * the first few, whether that one is.
 */
import { once } from "../Lazy.ts"
import * as Candidates from "./Candidates.ts"
import * as Forest from "./Forest.ts"
import model from "./model.json" with { type: "json" }

export interface Scored {
  readonly candidate: Candidates.Candidate
  /** Its share of the chance that it is the missing file, if one is. */
  readonly chance: number
  /** The second forest's score, to compare with a threshold. Undefined past the first few. */
  readonly alarm: number | undefined
}

/** How many of the best candidates the second forest weighs. */
export const WEIGHED = 5
/** Stands for the score of a candidate that is not there. */
const NO_SCORE = -9

/** Which forests and thresholds judge a change. One with no diff has its own, which read only paths and history. */
export type Scorer = "withDiff" | "withoutDiff"

const unpacked = (scorer: Scorer): (() => Record<"which" | "whether", ReturnType<typeof Forest.unpack>>) =>
  once(() => ({ which: Forest.unpack(model[scorer].which), whether: Forest.unpack(model[scorer].whether) }))

const FORESTS = { withDiff: unpacked("withDiff"), withoutDiff: unpacked("withoutDiff") }

/** The score above which a file is missing, between the two nearest budgets that training measured. */
export const thresholdFor = (budgetPercent: number, scorer: Scorer): number => {
  const { budgets } = model
  const { thresholds } = model[scorer]
  const above = budgets.findIndex((budget) => budget >= budgetPercent)
  if (budgetPercent <= 0) return Number.POSITIVE_INFINITY
  if (above <= 0) return thresholds.at(above) ?? 0
  const [low = 0, high = 1] = budgets.slice(above - 1)
  const [atLow = 0, atHigh = 0] = thresholds.slice(above - 1)
  return atLow + ((atHigh - atLow) * (budgetPercent - low)) / (high - low)
}

const chanceAmong = (scores: ReadonlyArray<number>, score: number): number =>
  Math.exp(score) / scores.reduce((sum, each) => sum + Math.exp(each), 0)

/**
 * How a candidate stands among the others, for the second forest; train.py computes the same. Where several files are
 * missing they score alike, and none leads its best rival. So it is also compared with only those below it.
 */
const standingOf = (scores: ReadonlyArray<number>, rank: number): ReadonlyArray<number> => {
  const scoreAt = (place: number): number => scores[place] ?? NO_SCORE
  const score = scoreAt(rank)
  return [
    score,
    chanceAmong(scores, score),
    score - scoreAt(rank === 0 ? 1 : 0),
    rank,
    chanceAmong(scores.slice(rank), score),
    score - scoreAt(rank + 1),
    score - scoreAt(WEIGHED),
  ]
}

/** Best first. */
export const of = (candidates: ReadonlyArray<Candidates.Candidate>, scorer: Scorer): ReadonlyArray<Scored> => {
  const { which, whether } = FORESTS[scorer]()
  const ordered = candidates
    .map((candidate) => {
      const figures = Candidates.vectorOf(candidate)
      return { candidate, figures, score: which(figures) }
    })
    .sort((left, right) => right.score - left.score)
  const scores = ordered.map(({ score }) => score)
  return ordered.map(({ candidate, figures, score }, rank) => ({
    candidate,
    chance: chanceAmong(scores, score),
    alarm: rank < WEIGHED ? whether(Float32Array.from([...figures, ...standingOf(scores, rank)])) : undefined,
  }))
}
