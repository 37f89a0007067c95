/**
 * Which files joined the touched files' past changes. Each past change votes: more when it is recent, when it covers
 * this change, and when it holds little else.
 */

import { bitOf, type Role } from "../../paths/Role.ts"
import type { FileId } from "../Corpus.ts"
import { Sheet } from "../Sheet.ts"
import type { Member, Subject } from "../Subject.ts"
import { NO_FILE, type Run, runFor, type Visit } from "./Runs.ts"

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
  /** How many commits it shared with a file whose code changed, or with the main one, where that is nearly all. */
  surePair: 0,
  sureOfMain: 0,
  /** Its share of the past changes that had a file of every role that this change has. */
  besideRole: 0,
})
export type Row = ReturnType<typeof blank>

export interface CoChange {
  readonly sheet: Sheet<Row>
  /** For each touched file, the share of its past changes that held a file of this role. */
  readonly sharesWith: (role: Role) => ReadonlyArray<number>
  readonly summary: Readonly<Record<"mainCommits" | "mainSize" | "mainAlone" | "withinShare" | "sameChanges", number>>
}

/** Weighted counts of past changes: all of one touched file's, or those that one other file joined. */
const noVotes = () => ({ joined: 0, against: 0, recent: 0, small: 0, alike: 0, streak: 0, count: 0, newest: 0 })

const sharedWith = ({ ids }: Subject, { files }: Visit): number =>
  files.reduce((count, file) => (ids.has(file) ? count + 1 : count), 0)

const tally = (sheet: Sheet<Row>, subject: Subject, member: Member, { visits, positions }: Run): void => {
  const { members, ids } = subject
  const size = Math.max(1, ids.size)
  const all = noVotes()
  const votes = new Map<FileId, typeof all>()
  let whole = 0
  visits.forEach((visit, age) => {
    const shared = sharedWith(subject, visit)
    const extra = visit.files.length - shared
    const weight = 2 ** (-age / 25) * (shared / size) ** 3
    const joined = extra === 0 ? 0 : weight * extra ** -1.5
    const against = extra === 0 ? 0 : weight * extra ** -0.75
    const recent = 2 ** (-age / 6)
    const cast = (vote: typeof all): void => {
      vote.joined += joined
      vote.against += against
      vote.recent += recent
      vote.small += 1 / visit.files.length
      if ((visit.roles & subject.roles) === subject.roles) vote.alike++
      if (vote.count === age) vote.streak++
      if (vote.count++ === 0) vote.newest = age
    }
    if (extra === 0) whole += (weight * shared) / size
    cast(all)
    for (const file of visit.files) {
      if (ids.has(file) || file === NO_FILE) continue
      const vote = votes.get(file) ?? noVotes()
      votes.set(file, vote)
      cast(vote)
    }
  })

  const bulkOf = ({ added, removed }: Member): number => Math.sqrt(1 + added + removed)
  const bulk = bulkOf(member)
  const allBulk = members.reduce((sum, each) => sum + bulkOf(each), 0)
  const isMain = member === members[0]
  const outOf = visits.length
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
    row.weightedConfidence += (confidence * bulk) / allBulk
    if (!member.isInert && together >= NEARLY_ALL * outOf) {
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
    sheet.note(file, { _tag: "Together", member, weight, scope: "", run: positions })
  })
}

/** Counts each past change of any touched file once, by how like this change it is. Returns how many were the same. */
const pool = (sheet: Sheet<Row>, subject: Subject, runs: ReadonlyArray<Run>): number => {
  const { corpus, ids } = subject
  const size = Math.max(1, ids.size)
  const distinct = new Map<number | Visit, Visit>()
  for (const { visits } of runs) for (const visit of visits) distinct.set(visit.position ?? visit, visit)
  let total = 0.2
  let whole = 0.2
  let same = 0
  const weighed = Array.from(distinct.values(), (visit) => {
    const { files, position = corpus.changeCount } = visit
    const shared = sharedWith(subject, visit)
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

export const gather = (subject: Subject): CoChange => {
  const sheet = new Sheet(blank)
  const runs = subject.members.map((member) => {
    const run = runFor(subject, member)
    tally(sheet, subject, member, run)
    return run
  })
  const { visits = [] } = runs[0] ?? {}
  const shareOf = (holds: (visit: Visit) => boolean): number => visits.filter(holds).length / (visits.length + 1)
  return {
    sheet,
    sharesWith: (role) => {
      const bit = bitOf(role)
      return runs.map((run) => run.visits.filter(({ roles }) => roles & bit).length / (run.visits.length + 2))
    },
    summary: {
      mainCommits: visits.length,
      mainSize: visits.reduce((sum, { files }) => sum + Math.log(files.length) / visits.length, 0),
      mainAlone: shareOf(({ files }) => files.length === 1),
      withinShare: shareOf(({ roles }) => (roles & ~subject.roles) === 0),
      sameChanges: pool(sheet, subject, runs),
    },
  }
}
