/**
 * Which files changed together with the touched files in the past. Each past commit votes for the files in it. Its vote
 * weighs more if it is recent, if it has more of this change's files, and if it has few others.
 */

import { bitOf, type Role } from "../../paths/Role.ts"
import type { FileId } from "../Corpus.ts"
import type { JudgedChange, JudgedFile } from "../JudgedChange.ts"
import { Sheet } from "../Sheet.ts"
import { NO_FILE, type PastCommit, type RecentCommits, runFor } from "./Runs.ts"

const NEARLY_ALL = 0.8

const blank = () => ({
  odds: 0,
  need: 0,
  confidence: 0,
  together: 0,
  outOf: 0,
  recentConfidence: 0,
  smallConfidence: 0,
  mainConfidence: 0,
  meanConfidence: 0,
  weightedConfidence: 0,
  streak: 0,
  lastTogether: 0,
  pairedFiles: 0,
  pooled: 0,
  pooledNeed: 0,
  completes: 0,
  /**
   * How many of a touched file's commits it joined, if that is nearly all of them. `sureOfMain` is for the main file.
   */
  surePair: 0,
  sureOfMain: 0,
  /** Its share of the past changes that had a file of every role that this change has. */
  besideRole: 0,
})
export type CoChangeFeatures = ReturnType<typeof blank>

export interface CoChange {
  readonly sheet: Sheet<CoChangeFeatures>
  /** For each touched file, the share of its past changes that held a file of this role. */
  readonly sharesWith: (role: Role) => ReadonlyArray<number>
  readonly summary: Readonly<Record<"mainCommits" | "mainSize" | "mainAlone" | "withinShare" | "sameChanges", number>>
}

/** Weighted counts of past changes: all of one touched file's, or those that one other file joined. */
const noVotes = () => ({ joined: 0, against: 0, recent: 0, small: 0, alike: 0, streak: 0, count: 0, newest: 0 })

const sharedWith = ({ ids }: JudgedChange, { files }: PastCommit): number =>
  files.reduce((count, file) => (ids.has(file) ? count + 1 : count), 0)

/** Counts the votes of one touched file's past commits. */
const tally = (
  sheet: Sheet<CoChangeFeatures>,
  change: JudgedChange,
  changedFile: JudgedFile,
  { commits, positions }: RecentCommits,
): void => {
  const { changedFiles, ids } = change
  const size = Math.max(1, ids.size)
  const all = noVotes()
  const votes = new Map<FileId, typeof all>()
  let whole = 0
  commits.forEach((commit, age) => {
    const shared = sharedWith(change, commit)
    const extra = commit.files.length - shared
    const weight = 2 ** (-age / 25) * (shared / size) ** 3
    const joined = extra === 0 ? 0 : weight * extra ** -1.5
    const against = extra === 0 ? 0 : weight * extra ** -0.75
    const recent = 2 ** (-age / 6)
    const cast = (vote: typeof all): void => {
      vote.joined += joined
      vote.against += against
      vote.recent += recent
      vote.small += 1 / commit.files.length
      if ((commit.roles & change.roles) === change.roles) vote.alike++
      if (vote.count === age) vote.streak++
      if (vote.count++ === 0) vote.newest = age
    }
    if (extra === 0) whole += (weight * shared) / size
    cast(all)
    for (const file of commit.files) {
      if (ids.has(file) || file === NO_FILE) continue
      const vote = votes.get(file) ?? noVotes()
      votes.set(file, vote)
      cast(vote)
    }
  })

  const editSizeOf = ({ added, removed }: JudgedFile): number => Math.sqrt(1 + added + removed)
  const editSize = editSizeOf(changedFile)
  const allEditSizes = changedFiles.reduce((sum, each) => sum + editSizeOf(each), 0)
  const isMain = changedFile === changedFiles[0]
  const outOf = commits.length
  votes.forEach((vote, file) => {
    const row = sheet.at(file)
    const together = vote.count
    const confidence = together / (outOf + 2)
    row.odds = Math.max(row.odds, vote.joined / (2 * whole + 1.5 * (all.against - vote.against) + 1))
    row.need = Math.max(row.need, vote.joined / (whole + 1))
    row.recentConfidence = Math.max(row.recentConfidence, vote.recent / (all.recent + 1))
    row.smallConfidence = Math.max(row.smallConfidence, vote.small / (all.small + 0.5))
    if (isMain) row.mainConfidence = confidence
    row.meanConfidence += confidence / size
    row.weightedConfidence += (confidence * editSize) / allEditSizes
    if (!changedFile.changesNoCode && together >= NEARLY_ALL * outOf) {
      row.surePair = Math.max(row.surePair, together)
      if (isMain) row.sureOfMain = together
    }
    row.besideRole = Math.max(row.besideRole, vote.alike / (all.alike + 1.5))
    row.pairedFiles += 1 / size
    row.lastTogether = Math.max(row.lastTogether, 1 / (1 + vote.newest))
    row.streak = Math.max(row.streak, vote.streak)
    if (confidence > row.confidence) {
      row.confidence = confidence
      row.together = together
      row.outOf = outOf
    }
    const weight = together / (outOf + 3)
    sheet.note(file, { _tag: "Together", changedFile, weight, scope: "", run: positions })
  })
}

/**
 * Counts each past commit to any touched file once, weighted by how like this change it is. Returns how many had
 * exactly its files.
 */
const pool = (sheet: Sheet<CoChangeFeatures>, change: JudgedChange, runs: ReadonlyArray<RecentCommits>): number => {
  const { corpus, ids } = change
  const size = Math.max(1, ids.size)
  const distinct = new Map<number | PastCommit, PastCommit>()
  for (const { commits } of runs) for (const commit of commits) distinct.set(commit.position ?? commit, commit)
  let total = 0.2
  let whole = 0.2
  let same = 0
  const weighed = Array.from(distinct.values(), (commit) => {
    const { files, position = corpus.changeCount } = commit
    const shared = sharedWith(change, commit)
    const likeness =
      ((shared * shared) / (size * files.length)) ** 2 * (0.2 + 2 ** ((position - corpus.changeCount) / 300))
    total += likeness
    if (shared === files.length) whole += likeness
    if (shared === files.length && shared === size) same++
    return { files, shared, likeness }
  })
  for (const { files, shared, likeness } of weighed)
    for (const file of files) {
      const row = sheet.rows.get(file)
      if (row === undefined) continue
      row.pooled += likeness / total
      row.pooledNeed += likeness / whole
      if (shared === size && files.length === size + 1) row.completes++
    }
  return same
}

export const gather = (change: JudgedChange): CoChange => {
  const sheet = new Sheet(blank)
  const runs = change.changedFiles.map((changedFile) => {
    const run = runFor(change, changedFile)
    tally(sheet, change, changedFile, run)
    return run
  })
  const { commits = [] } = runs[0] ?? {}
  const shareOf = (holds: (commit: PastCommit) => boolean): number =>
    commits.filter(holds).length / (commits.length + 1)
  return {
    sheet,
    sharesWith: (role) => {
      const bit = bitOf(role)
      return runs.map((run) => run.commits.filter(({ roles }) => roles & bit).length / (run.commits.length + 2))
    },
    summary: {
      mainCommits: commits.length,
      mainSize: commits.reduce((sum, { files }) => sum + Math.log(files.length) / commits.length, 0),
      mainAlone: shareOf(({ files }) => files.length === 1),
      withinShare: shareOf(({ roles }) => (roles & ~change.roles) === 0),
      sameChanges: pool(sheet, change, runs),
    },
  }
}
