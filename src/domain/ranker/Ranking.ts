/**
 * Scores a change's candidates. One forest of decision trees ranks them, supposing that some file is missing. A second
 * says, for each of the first few, whether that file really is missing.
 */
import { once } from "../Lazy.ts"
import * as Candidates from "./Candidates.ts"
import * as Forest from "./Forest.ts"
import * as TrainedModel from "./TrainedModel.ts"

export interface Scored {
  readonly candidate: Candidates.Candidate
  /** From 0 to 1: how likely it is to be the missing file, supposing that one is missing. */
  readonly chance: number
  /** The second forest's score, to compare with a threshold. Undefined past the first few. */
  readonly missingScore: number | undefined
}

/** How many of the best candidates the second forest weighs. */
export const WEIGHED = 5
/** Stands for the score of a candidate that is not there. */
const NO_SCORE = -9

/** Which forests and thresholds judge a change. One with no diff has its own, which read only paths and history. */
export type ModelKind = "withDiff" | "withoutDiff"

const unpacked = (modelKind: ModelKind): (() => Record<"which" | "whether", ReturnType<typeof Forest.unpack>>) =>
  once(() => {
    const { which, whether } = TrainedModel.load()[modelKind]
    return { which: Forest.unpack(which), whether: Forest.unpack(whether) }
  })

const FORESTS = { withDiff: unpacked("withDiff"), withoutDiff: unpacked("withoutDiff") }

/**
 * The score above which a file is called missing. It is interpolated between the two nearest budgets that were trained.
 */
export const thresholdFor = (budgetPercent: number, modelKind: ModelKind): number => {
  const model = TrainedModel.load()
  const { budgets } = model
  const { thresholds } = model[modelKind]
  const above = budgets.findIndex((budget) => budget >= budgetPercent)
  if (budgetPercent <= 0) return Number.POSITIVE_INFINITY
  if (above <= 0) return thresholds.at(above) ?? 0
  const low = budgets[above - 1] ?? 0
  const high = budgets[above] ?? 1
  const atLow = thresholds[above - 1] ?? 0
  const atHigh = thresholds[above] ?? 0
  return atLow + ((atHigh - atLow) * (budgetPercent - low)) / (high - low)
}

const chanceAmong = (scores: ReadonlyArray<number>, score: number): number =>
  Math.exp(score) / scores.reduce((sum, each) => sum + Math.exp(each), 0)

/**
 * Extra features for the second forest, which compare a candidate's score with the others'. train.py computes the same.
 * Where several files are missing they score alike, so a candidate is also compared with only those ranked below it.
 */
const standingOf = (scores: ReadonlyArray<number>, rank: number): ReadonlyArray<number> => {
  const scoreAt = (other: number): number => scores[other] ?? NO_SCORE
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

const extended = (features: Float32Array, more: ReadonlyArray<number>): Float32Array => {
  const all = new Float32Array(features.length + more.length)
  all.set(features)
  all.set(more, features.length)
  return all
}

/** Best first. */
export const rank = (candidates: ReadonlyArray<Candidates.Candidate>, modelKind: ModelKind): ReadonlyArray<Scored> => {
  const { which, whether } = FORESTS[modelKind]()
  const ordered = candidates
    .map((candidate) => {
      const features = Candidates.vectorOf(candidate)
      return { candidate, features, score: which(features) }
    })
    .sort((left, right) => right.score - left.score)
  const scores = ordered.map(({ score }) => score)
  return ordered.map(({ candidate, features, score }, rank) => ({
    candidate,
    chance: chanceAmong(scores, score),
    missingScore: rank < WEIGHED ? whether(extended(features, standingOf(scores, rank))) : undefined,
  }))
}
