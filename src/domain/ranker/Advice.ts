/** Decides what the ranker says about a change. `check`, the hook and `backtest` all get their answer here. */

import { LEAST_COMMITS } from "../artifact/MinedModel.ts"
import * as Candidates from "./Candidates.ts"
import type { Digest } from "./Digest.ts"
import * as NewFiles from "./evidence/NewFiles.ts"
import * as Floors from "./Floors.ts"
import type { JudgedChange } from "./JudgedChange.ts"
import * as Level from "./Level.ts"
import * as Ranking from "./Ranking.ts"
import type { Framing } from "./reasons/FactContext.ts"
import { newFile } from "./reasons/HistoryReasons.ts"
import * as Reason from "./reasons/Reason.ts"

export interface Advice {
  /** The touched file that it follows from. */
  readonly file: string
  /** A file, or a folder (with its closing slash) in which a new file is expected. */
  readonly partner: string
  readonly why: string
  readonly level: Level.AdviceLevel
  /**
   * An earlier edit to the partner cannot have settled this, since it is about this change's names or asks for a new
   * file.
   */
  readonly needsOwnEdit: boolean
}

export interface AdviceOptions {
  readonly budgetPercent: number
  /** False for an edit, which is only part of the work. It gets no advice at the level of a lead. */
  readonly isWhole: boolean
}

/** Advice whose facts are not checked yet. It comes in two steps so that the caller can read the files in between. */
export interface AdviceDraft {
  readonly filesToRead: ReadonlyArray<string>
  /** The missing partners and then the leads, each best first. */
  readonly check: (textOf: (path: string) => string | undefined) => ReadonlyArray<Advice>
}

const MOST_MISSING = 5
/** How many candidates have their text read, so that their facts can be checked. */
const MOST_READ = 10
/**
 * An edit scores only this many files of each shortlist, to be quick. A missing file is nearly always at the top of
 * one.
 */
const DEPTH_FOR_AN_EDIT = 2
/** The least `chance` that a lead must have. */
const LEAST_CHANCE = 0.01
/**
 * Moves a lead up if it still has something that the change removed. The model learnt from made-up omissions, and in
 * real ones such a file is the forgotten one about this many times as often as it expects.
 */
const WORTH_OF_STILL_HAVING = 3

type Weighed = Advice & { readonly worth: number }

/** Whether a change only adds comments or white space. */
export const needsNothing = (digests: ReadonlyArray<Digest>): boolean =>
  digests.every(({ changesNoCode, removed, from }) => changesNoCode && removed === 0 && from === undefined)

export const draft = (change: JudgedChange, { budgetPercent, isWhole }: AdviceOptions): AdviceDraft => {
  if (needsNothing(change.changedFiles)) return { filesToRead: [], check: () => [] }
  // The forests for no diff were trained on long histories. In a short one, a few commits in common may be chance.
  const modelKind = !change.hasDiff && change.corpus.changeCount >= LEAST_COMMITS ? "withoutDiff" : "withDiff"
  const levelOf = Level.decider(change, budgetPercent, modelKind)
  // A missing partner is shown under its touched file, and a lead by itself.
  const framingOf = (level: Level.AdviceLevel): Framing => {
    const isUnderFile = isWhole && level !== "lead"
    return { isUnderFile, isFileKnown: isUnderFile || change.changedFiles.length === 1 }
  }

  const habits = NewFiles.gather(change)
  const newFiles = habits
    .filter(({ isKept }) => !isKept)
    .map((habit): Advice => {
      const level = habit.isSure && Level.floorsApply(change, budgetPercent) ? "missing" : "lead"
      const why = newFile(change, habit, framingOf(level))
      return { file: habit.among.changedFile.path, partner: habit.folder, why, level, needsOwnEdit: true }
    })

  const promising = Ranking.rank(Candidates.gather(change, habits, isWhole ? undefined : DEPTH_FOR_AN_EDIT), modelKind)
    .filter((scored) => {
      const floors = Floors.reachedBy(scored.candidate)
      if (levelOf(scored, floors) !== "lead") return true
      return isWhole && (floors.length > 0 || scored.chance >= LEAST_CHANCE)
    })
    .slice(0, MOST_READ)

  const checked = (scored: Ranking.Scored, text: string | undefined): ReadonlyArray<Weighed> => {
    const partner = scored.candidate.path
    const reasonAs = (level: Level.AdviceLevel): Reason.Reason | undefined =>
      Reason.find(scored.candidate, { change, partner, text, ...framingOf(level) })
    const asLead = reasonAs("lead")
    const level = Level.isNeverRequired(change, scored.candidate) ? "lead" : levelOf(scored, asLead?.floors ?? [])
    const reason = level === "lead" ? asLead : reasonAs(level)
    if (reason === undefined) return []
    const { file, why, kind } = reason
    const worth = scored.chance * (kind === "still has" ? WORTH_OF_STILL_HAVING : 1)
    return [{ file, partner, why, level, worth, needsOwnEdit: kind !== "related" }]
  }

  return {
    filesToRead: promising.map(({ candidate }) => candidate.path),
    check: (textOf) => {
      const files = promising.flatMap((scored) => checked(scored, textOf(scored.candidate.path)))
      const all = [...files.sort((left, right) => right.worth - left.worth), ...newFiles]
      const missing = all.filter(({ level }) => level !== "lead").slice(0, MOST_MISSING)
      return isWhole ? [...missing, ...all.filter(({ level }) => level === "lead")] : missing
    },
  }
}
