/** Decides how loudly a candidate is named: as a lead, as missing, or as missing surely enough to deny. */
import { isProse } from "../paths/Role.ts"
import type { Candidate } from "./Candidates.ts"
import * as Floors from "./Floors.ts"
import type { JudgedChange, JudgedFile } from "./JudgedChange.ts"
import * as Ranking from "./Ranking.ts"

/** A missing partner warns. One that "may deny" also denies, if the file that needs it is fragile. */
export type AdviceLevel = "lead" | "missing" | "may deny"

/** No training case had more than half as many files, so nothing is called missing from a larger change. */
const MOST_FILES_JUDGED = 60
/** A wrong deny costs far more than a wrong warning, so a finding that may deny must fit this share of the budget. */
const DENY_SHARE = 1 / 6

/**
 * Whether anything may be called missing. A change that is very large, or only rewords or moves, gets leads at most.
 */
export const mayInsist = ({ changedFiles }: JudgedChange): boolean =>
  changedFiles.length <= MOST_FILES_JUDGED && changedFiles.some(({ changesNoCode }) => !changesNoCode)

/** Whether nearly certain evidence is called missing whatever its score. A small budget has no room for that. */
export const floorsApply = (change: JudgedChange, budgetPercent: number): boolean =>
  mayInsist(change) && budgetPercent >= Floors.LEAST_BUDGET

/** Makes the function that gives a candidate's level, from its score and from the floors that it reaches. */
export const decider = (
  change: JudgedChange,
  budgetPercent: number,
  modelKind: Ranking.ModelKind,
): ((scored: Ranking.Scored, reached: ReadonlyArray<Floors.Floor>) => AdviceLevel) => {
  const toDeny = Ranking.thresholdFor(DENY_SHARE * budgetPercent, modelKind)
  const toWarn = Ranking.thresholdFor(budgetPercent, modelKind)
  return ({ missingScore }, reached) => {
    if (missingScore === undefined || !mayInsist(change)) return "lead"
    const floors = floorsApply(change, budgetPercent) ? reached : []
    if (missingScore > toDeny || floors.some(({ mayDeny }) => mayDeny)) return "may deny"
    return missingScore > toWarn || floors.length > 0 ? "missing" : "lead"
  }
}

const LINTER_BASELINE = /(baseline|suppressions)[^/]*\.(json|neon|xml|ya?ml)$/i
const ADDED_VERSION_NUMBER = /^\+.*\d\.\d/

/** Whether a file's edit is known to be to docs, or to a changelog that gains no version number. */
const isProseWithoutRelease = ({ pathInfo, hunks }: JudgedFile): boolean =>
  isProse(pathInfo.role) &&
  hunks !== undefined &&
  (pathInfo.role === "doc" || !hunks.some(({ lines }) => lines.some((line) => ADDED_VERSION_NUMBER.test(line))))

/**
 * Whether history misleads about a candidate, which is then only a lead. A linter's baseline lists old faults, and new
 * code must not join it. A manifest changes with the changelog in a release, but not when the changelog is only edited.
 */
export const isNeverRequired = ({ changedFiles }: JudgedChange, { path, pathInfo }: Candidate): boolean =>
  LINTER_BASELINE.test(path) ||
  (pathInfo.role === "manifest" &&
    changedFiles.some((changedFile) => changedFile.pathInfo.role === "changelog") &&
    changedFiles.every(isProseWithoutRelease))
