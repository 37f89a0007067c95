/**
 * Orders a change's candidates and decides which are missing. One forest says which file it would be, if any is
 * missing. A second says, for the first few, whether that one is.
 */
import { once } from "../Lazy.ts"
import * as Candidates from "./Candidates.ts"
import type { Digest } from "./Digest.ts"
import type { Fact } from "./Fact.ts"
import { FLOORS, type Floor, LEAST_BUDGET } from "./Floors.ts"
import * as Forest from "./Forest.ts"
import model from "./model.json" with { type: "json" }
import type { Subject } from "./Subject.ts"

export interface Choice {
  readonly path: string
  /** The most telling first. */
  readonly facts: ReadonlyArray<Fact>
  /** Sure enough to be called missing from a whole change, and to be mentioned with an edit. */
  readonly isSure: boolean
}

/** No training case had more than half as many files, so nothing is called missing from a larger change. */
const MOST_FILES_JUDGED = 60
/** How many of the best candidates the second forest weighs. */
const WEIGHED = 3
const [MOST_SURE, MOST_CHOICES] = [5, 8]
/** A sure file all but always leads some shortlist, so a search for sure ones alone can stop this far down each. */
const DEPTH_OF_SURE = 2
/** A wrong deny costs far more than a wrong warning, so a finding that would deny must fit this share of the budget. */
const DENY_SHARE = 1 / 6
/** A lead needs this share of the chance that it is the missing file. */
const LEAST_CHANCE = 0.01

const forests = once(() => ({ which: Forest.unpack(model.which), whether: Forest.unpack(model.whether) }))

/** The score above which a file is missing, between the two nearest budgets that training measured. */
export const thresholdFor = (budgetPercent: number): number => {
  const { budgets, thresholds } = model
  const above = budgets.findIndex((budget) => budget >= budgetPercent)
  if (budgetPercent <= 0) return Number.POSITIVE_INFINITY
  if (above <= 0) return thresholds.at(above) ?? 0
  const [low = 0, high = 1] = budgets.slice(above - 1)
  const [atLow = 0, atHigh = 0] = thresholds.slice(above - 1)
  return atLow + ((atHigh - atLow) * (budgetPercent - low)) / (high - low)
}

const reaches = ({ place, figures }: Candidates.Candidate, { roles, least, most }: Floor): boolean => {
  const figure = (column: string): number => figures.find((row) => column in row)?.[column] ?? Number.NaN
  return (
    roles.includes(place.role) &&
    Object.entries(least).every(([column, bound]) => figure(column) >= bound) &&
    Object.entries(most).every(([column, bound]) => figure(column) <= bound)
  )
}

/** Whether a change only adds comments or white space. */
export const needsNothing = (digests: ReadonlyArray<Digest>): boolean =>
  digests.every(({ isInert, removed }) => isInert && removed === 0)

export interface Options {
  readonly wanted?: "all" | "sure"
  /** Whether a partner missing from this touched file would deny the change. */
  readonly isFragile?: (path: string) => boolean
}

/** The sure ones first, then the leads, each best first. */
export const of = (
  subject: Subject,
  budgetPercent: number,
  { wanted = "all", isFragile = () => false }: Options = {},
): ReadonlyArray<Choice> => {
  const { members } = subject
  if (needsNothing(members)) return []
  // A reworded comment may have copies elsewhere, which is worth no more than a lead.
  const isInert = members.every((member) => member.isInert)
  const mayInsist = !isInert && members.length <= MOST_FILES_JUDGED

  const { which, whether } = forests()
  const scored = Candidates.of(subject, wanted === "sure" ? DEPTH_OF_SURE : undefined)
    .map((candidate) => {
      const figures = Candidates.vectorOf(candidate, 3)
      return { candidate, figures, score: which(figures) }
    })
    .sort((left, right) => right.score - left.score)
  const allOdds = scored.reduce((sum, { score }) => sum + Math.exp(score), 0)

  const [sure, leads]: [Array<Choice>, Array<Choice>] = [[], []]
  for (const [rank, { candidate, figures, score }] of scored.entries()) {
    if (wanted === "sure" && rank >= WEIGHED) break
    const chance = Math.exp(score) / allOdds
    const margin = score - (scored[rank === 0 ? 1 : 0]?.score ?? -9)
    figures.set([score, chance, margin], figures.length - 3)
    const floors = FLOORS.filter((floor) => reaches(candidate, floor))
    const isCertain = floors.length > 0 && budgetPercent >= LEAST_BUDGET && (rank < WEIGHED || rank === sure.length)
    const weightOf = ({ _tag, weight }: Fact): number => weight + (floors.some(({ fact }) => fact === _tag) ? 1 : 0)
    const facts = candidate.facts.filter(({ _tag }) => !isInert || _tag === "Removed")
    const [best] = facts.sort((left, right) => weightOf(right) - weightOf(left))
    if (best === undefined) continue
    const threshold = thresholdFor(isFragile(best.file) ? DENY_SHARE * budgetPercent : budgetPercent)
    const isSure =
      mayInsist && sure.length < MOST_SURE && (isCertain || (rank < WEIGHED && whether(figures) > threshold))
    if (isSure) sure.push({ path: candidate.path, facts, isSure })
    else if (floors.length > 0 || chance >= LEAST_CHANCE) leads.push({ path: candidate.path, facts, isSure })
  }
  return wanted === "sure" ? sure : [...sure, ...leads].slice(0, MOST_CHOICES)
}
