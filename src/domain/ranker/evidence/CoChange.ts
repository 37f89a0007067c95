/**
 * Which files joined the touched files' past changes. Each past change votes: more when it is recent, when it covers
 * this change, and when it holds little else.
 */
import { COMMITS_PER_FILE, type FileHistory } from "../../artifact/MinedModel.ts"
import { type Corpus, type FileId, idOf, type PastChange, Topic } from "../Corpus.ts"
import type { Name } from "../Names.ts"
import { bitOf, placeOf, ROLES } from "../Role.ts"
import { Sheet } from "../Sheet.ts"
import type { Member, Subject } from "../Subject.ts"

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

export interface Visit extends PastChange {
  /** Undefined for one that only the artifact knows of. */
  readonly position: number | undefined
}

export interface Run {
  /** Newest first. */
  readonly visits: ReadonlyArray<Visit>
  readonly skipsReleases: boolean
}

/** A topic's newest changes. Releases say nothing of a change that sets no version, so they are then left out. */
export const runOf = ({ corpus, maySetVersion }: Subject, topic: Name, most: number): Run => {
  const positions = corpus.changesOf(topic)
  const visits: Array<Visit> = []
  let skipsReleases = false
  for (let at = positions.length - 1; at >= Math.max(0, positions.length - 3 * most) && visits.length < most; at--) {
    const position = positions[at] ?? 0
    const { roles, files, setsVersion: isRelease } = corpus.changeAt(position)
    if (isRelease && !maySetVersion) skipsReleases = true
    else visits.push({ roles, files, setsVersion: isRelease, position })
  }
  return { visits, skipsReleases }
}

/** The artifact keeps only each commit's size and its frequent partners, so the rest are files with no id. */
const storedRun = (corpus: Corpus, { id, place }: Member, { sizes, partners }: FileHistory): Run => {
  const known = [...partners].map(([path, ages]) => ({ ages, id: idOf(corpus, path), role: placeOf(path).role }))
  const visits = sizes.map((size, age): Visit => {
    const joined = known.filter(({ ages }) => ages.includes(age))
    const files = [id, ...joined.map((partner) => partner.id)]
    return {
      position: undefined,
      setsVersion: false,
      roles: joined.reduce((bits, { role }) => bits | bitOf(role), bitOf(place.role)),
      files: Array.from({ length: Math.max(size, files.length) }, (_, at) => files[at] ?? NO_FILE),
    }
  })
  return { visits, skipsReleases: false }
}

const NO_FILE = -1
const NEARLY_ALL = 0.8
const STATES_VERSION = /version\w*["']?(: \w+)?\s*[:= ]\s*["'`]v?\d+\.\d+/i

const runFor = (subject: Subject, member: Member): Run => {
  const topic = Topic.file(member.id ?? NO_FILE)
  const stored = subject.storedHistory(member.path)
  const run =
    stored !== undefined && stored.sizes.length > subject.corpus.changesOf(topic).length
      ? storedRun(subject.corpus, member, stored)
      : runOf(subject, topic, COMMITS_PER_FILE)
  if (subject.maySetVersion || member.place.role !== "code" || !STATES_VERSION.test(member.after ?? "")) return run
  // Code that states the version changes with a manifest at each release, whatever the commit's subject says.
  const visits = run.visits.filter(({ roles }) => (roles & bitOf("manifest")) === 0)
  return { visits, skipsReleases: run.skipsReleases || visits.length < run.visits.length }
}

export interface CoChange {
  readonly sheet: Sheet<Row>
  /** For each role, the share of the main file's past changes that held a file of it, and the highest such share. */
  readonly roleShares: ReadonlyArray<{ main: number; best: number }>
  readonly summary: Readonly<Record<"mainCommits" | "mainSize" | "mainAlone" | "withinShare" | "sameChanges", number>>
}

export const gather = (subject: Subject): CoChange => {
  const { corpus, members, ids } = subject
  const sheet = new Sheet(blank)
  const roleShares = ROLES.map(() => ({ main: 0, best: 0 }))
  const summary = { mainCommits: 0, mainSize: 0, mainAlone: 0, withinShare: 0, sameChanges: 0 }
  const pooled = new Map<number | Visit, { readonly visit: Visit; readonly shared: number }>()
  const size = Math.max(1, ids.size)
  const allLines = members.reduce((sum, { added, removed }) => sum + Math.sqrt(1 + added + removed), 0)

  for (const member of members) {
    const isMain = member === members[0]
    const { visits, skipsReleases } = runFor(subject, member)
    const votes = new Map<
      FileId,
      { joined: number; against: number; recent: number; small: number; ages: Array<number> }
    >()
    let [whole, beyond, recent, small] = [0, 0, 0, 0]
    const isAlike = visits.map(({ roles }) => (roles & subject.roles) === subject.roles)
    const alike = isAlike.filter(Boolean).length
    const withRole = ROLES.map(() => 0)
    visits.forEach((visit, age) => {
      let shared = 0
      for (const file of visit.files) if (ids.has(file)) shared++
      const extra = visit.files.length - shared
      const weight = 2 ** (-age / 25) * (shared / size) ** 3
      const [joined, against] = extra === 0 ? [0, 0] : [weight * extra ** -1.5, weight * extra ** -0.75]
      const [recency, smallness] = [2 ** (-age / 6), 1 / visit.files.length]
      if (extra === 0) whole += (weight * shared) / size
      beyond += against
      recent += recency
      small += smallness
      for (let role = 0; role < ROLES.length; role++)
        if (visit.roles & (1 << role)) withRole[role] = (withRole[role] ?? 0) + 1
      pooled.set(visit.position ?? visit, { visit, shared })
      if (isMain) {
        summary.mainCommits++
        summary.mainSize += Math.log(visit.files.length) / visits.length
        if (visit.files.length === 1) summary.mainAlone += 1 / (visits.length + 1)
        if ((visit.roles & ~subject.roles) === 0) summary.withinShare += 1 / (visits.length + 1)
      }
      for (const file of visit.files) {
        if (ids.has(file) || file === NO_FILE) continue
        const vote = votes.get(file) ?? { joined: 0, against: 0, recent: 0, small: 0, ages: [] }
        votes.set(file, vote)
        vote.joined += joined
        vote.against += against
        vote.recent += recency
        vote.small += smallness
        vote.ages.push(age)
      }
    })
    roleShares.forEach((shares, role) => {
      const share = (withRole[role] ?? 0) / (visits.length + 2)
      if (isMain) shares.main = share
      shares.best = Math.max(shares.best, share)
    })
    votes.forEach(({ ages, ...vote }, file) => {
      const row = sheet.at(file)
      const confidence = ages.length / (visits.length + 2)
      row.odds = Math.max(row.odds, vote.joined / (2 * whole + 1.5 * (beyond - vote.against) + 1))
      row.need = Math.max(row.need, vote.joined / (whole + 1))
      row.recentConfidence = Math.max(row.recentConfidence, vote.recent / (recent + 1))
      row.smallConfidence = Math.max(row.smallConfidence, vote.small / (small + 0.5))
      if (isMain) row.mainConfidence = confidence
      row.meanConfidence += confidence / size
      row.weightedConfidence += (confidence * Math.sqrt(1 + member.added + member.removed)) / allLines
      if (!member.isInert && ages.length >= NEARLY_ALL * visits.length) {
        row.surePair = Math.max(row.surePair, ages.length)
        if (isMain) row.sureOfMain = ages.length
      }
      row.besideRole = Math.max(row.besideRole, ages.filter((age) => isAlike[age]).length / (alike + 1.5))
      row.pairedFiles += 1 / size
      row.lastTogether = Math.max(row.lastTogether, 1 / (1 + (ages[0] ?? 0)))
      if (ages[0] === 0) row.streak = Math.max(row.streak, ages.filter((age, at) => age === at).length)
      if (confidence > row.confidence)
        [row.confidence, row.together, row.outOf] = [confidence, ages.length, visits.length]
      if (ages.length < 2 && visits.length > 10) return
      const joined = ages.flatMap((age) => visits[age]?.position ?? [])
      const counts = { together: ages.length, outOf: visits.length, joined, skipsReleases }
      sheet.note(file, {
        _tag: "Together",
        file: member.path,
        weight: ages.length / (visits.length + 3),
        scope: "",
        ...counts,
      })
    })
  }

  let [total, whole] = [0.2, 0.2]
  const likeness = ({ files, position = corpus.changeCount }: Visit, shared: number): number =>
    ((shared * shared) / (size * files.length)) ** 2 * (0.2 + 2 ** ((position - corpus.changeCount) / 300))
  for (const { visit, shared } of pooled.values()) {
    total += likeness(visit, shared)
    if (shared === visit.files.length) whole += likeness(visit, shared)
    if (shared === visit.files.length && shared === size) summary.sameChanges++
  }
  for (const { visit, shared } of pooled.values())
    for (const file of visit.files) {
      const row = sheet.rows.get(file)
      if (row === undefined) continue
      row.pooled += likeness(visit, shared) / total
      row.pooledNeed += likeness(visit, shared) / whole
      if (shared === size && visit.files.length === size + 1) row.completes++
    }
  return { sheet, roleShares, summary }
}
