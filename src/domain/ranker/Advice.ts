/** Decides what the ranker says about a change. `check`, the hook and `backtest` all get their answer here. */

import { LEAST_COMMITS } from "../artifact/MinedModel.ts"
import { isProse } from "../paths/Role.ts"
import * as Candidates from "./Candidates.ts"
import type { Digest } from "./Digest.ts"
import * as NewFiles from "./evidence/NewFiles.ts"
import * as Floors from "./Floors.ts"
import * as Ranking from "./Ranking.ts"
import { newFile } from "./reasons/HistoryReasons.ts"
import * as Reason from "./reasons/Reason.ts"
import type { Framing } from "./reasons/Setting.ts"
import type { Subject } from "./Subject.ts"

export interface Advice {
  /** The touched file that it follows from. */
  readonly file: string
  /** A file, or a folder (with its closing slash) in which a new file is expected. */
  readonly partner: string
  readonly why: string
  /** A missing partner warns. It may also deny, where its touched file is fragile, only if it passes a stricter bar. */
  readonly level: "lead" | "missing" | "may deny"
  /** Earlier work on the partner cannot have met it: it is about this change's own names, or asks for a new file. */
  readonly needsOwnEdit: boolean
}

export interface Options {
  readonly budgetPercent: number
  /** False for an edit, which is only part of the work. It gets no advice at the level of a lead. */
  readonly isWhole: boolean
}

/** Advice whose facts are not checked yet. It comes in two steps so that the caller can read the files in between. */
export interface Draft {
  readonly filesToRead: ReadonlyArray<string>
  /** The missing partners and then the leads, each best first. */
  readonly check: (textOf: (path: string) => string | undefined) => ReadonlyArray<Advice>
}

/** No training case had more than half as many files, so nothing is called missing from a larger change. */
const MOST_FILES_JUDGED = 60
const MOST_MISSING = 5
const MOST_READ = 10
/** A missing file all but always leads some shortlist, so an edit's search can stop this far down each. */
const DEPTH_FOR_AN_EDIT = 2
/** A wrong deny costs far more than a wrong warning, so a finding that may deny must fit this share of the budget. */
const DENY_SHARE = 1 / 6
/** A lead needs this share of the chance that it is the missing file. */
const LEAST_CHANCE = 0.01
/**
 * The trees learn from made omissions. In real ones, a file that still has what the change removed is the forgotten one
 * about this many times as often as they expect, so it moves up among the leads.
 */
const WORTH_OF_STILL_HAVING = 3

type Weighed = Advice & { readonly worth: number }

/** Whether a change only adds comments or white space. */
export const needsNothing = (digests: ReadonlyArray<Digest>): boolean =>
  digests.every(({ isInert, removed, from }) => isInert && removed === 0 && from === undefined)

/** A reworded comment may have copies elsewhere, and a moved file mentions, which is worth no more than a lead. */
export const mayInsist = ({ members }: Subject): boolean =>
  members.length <= MOST_FILES_JUDGED && members.some(({ isInert }) => !isInert)

const VERSION_NUMBER = /^\+.*\d\.\d/

/**
 * Whether history misleads about this file. A linter's baseline lists old faults, and new code must not join it. And a
 * manifest meets the changelog in releases, which prose that names no version is not.
 */
const isNeverRequired = ({ members }: Subject, { path, place }: Candidates.Candidate): boolean =>
  /(baseline|suppressions)[^/]*\.(json|neon|xml|ya?ml)$/i.test(path) ||
  (place.role === "manifest" &&
    members.some((member) => member.place.role === "changelog") &&
    members.every(
      (member) =>
        isProse(member.place.role) &&
        member.hunks !== undefined &&
        (member.place.role === "doc" ||
          !member.hunks.some(({ lines }) => lines.some((line) => VERSION_NUMBER.test(line)))),
    ))

export const draft = (subject: Subject, { budgetPercent, isWhole }: Options): Draft => {
  if (needsNothing(subject.members)) return { filesToRead: [], check: () => [] }
  const hasFloors = mayInsist(subject) && budgetPercent >= Floors.LEAST_BUDGET
  // The forests for no diff were trained on long histories. In a short one, a few commits in common may be chance.
  const scorer = !subject.hasDiff && subject.corpus.changeCount >= LEAST_COMMITS ? "withoutDiff" : "withDiff"
  const passes = ({ alarm }: Ranking.Scored, budget: number): boolean =>
    mayInsist(subject) && alarm !== undefined && alarm > Ranking.thresholdFor(budget, scorer)
  const levelOf = (scored: Ranking.Scored, reached: ReadonlyArray<Floors.Floor>): Advice["level"] => {
    const floors = hasFloors && scored.alarm !== undefined ? reached : []
    if (passes(scored, DENY_SHARE * budgetPercent) || floors.some(({ mayDeny }) => mayDeny)) return "may deny"
    return passes(scored, budgetPercent) || floors.length > 0 ? "missing" : "lead"
  }
  // A missing partner is shown under its touched file, and a lead by itself.
  const framingOf = (level: Advice["level"]): Framing => {
    const isUnderFile = isWhole && level !== "lead"
    return { isUnderFile, isFileKnown: isUnderFile || subject.members.length === 1 }
  }

  const habits = NewFiles.gather(subject)
  const newFiles = habits
    .filter(({ isKept }) => !isKept)
    .map((habit): Advice => {
      const level = habit.isSure && hasFloors ? "missing" : "lead"
      const why = newFile(subject, habit, framingOf(level))
      return { file: habit.among.member.path, partner: habit.folder, why, level, needsOwnEdit: true }
    })

  const hopefuls = Ranking.of(Candidates.of(subject, habits, isWhole ? undefined : DEPTH_FOR_AN_EDIT), scorer)
    .filter((scored) => {
      const floors = Floors.reachedBy(scored.candidate)
      if (levelOf(scored, floors) !== "lead") return true
      return isWhole && (floors.length > 0 || scored.chance >= LEAST_CHANCE)
    })
    .slice(0, MOST_READ)

  const checked = (scored: Ranking.Scored, text: string | undefined): ReadonlyArray<Weighed> => {
    const partner = scored.candidate.path
    const reasonAs = (level: Advice["level"]): Reason.Reason | undefined =>
      Reason.of(scored.candidate, { subject, partner, text, ...framingOf(level) })
    const asLead = reasonAs("lead")
    const level = isNeverRequired(subject, scored.candidate) ? "lead" : levelOf(scored, asLead?.floors ?? [])
    const reason = level === "lead" ? asLead : reasonAs(level)
    if (reason === undefined) return []
    const { file, why, kind } = reason
    const worth = scored.chance * (kind === "still has" ? WORTH_OF_STILL_HAVING : 1)
    return [{ file, partner, why, level, worth, needsOwnEdit: kind !== "related" }]
  }

  return {
    filesToRead: hopefuls.map(({ candidate }) => candidate.path),
    check: (textOf) => {
      const files = hopefuls.flatMap((scored) => checked(scored, textOf(scored.candidate.path)))
      const all = [...files.sort((left, right) => right.worth - left.worth), ...newFiles]
      const missing = all.filter(({ level }) => level !== "lead").slice(0, MOST_MISSING)
      return isWhole ? [...missing, ...all.filter(({ level }) => level === "lead")] : missing
    },
  }
}
