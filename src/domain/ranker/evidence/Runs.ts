/** The past changes that evidence is drawn from. */
import { COMMITS_PER_FILE, type FileHistory, knowsMore } from "../../artifact/MinedModel.ts"
import { bitOf, placeOf } from "../../paths/Role.ts"
import { type Corpus, idOf, type PastChange, Topic } from "../Corpus.ts"
import type { Name } from "../Names.ts"
import type { Member, Subject } from "../Subject.ts"

export const NO_FILE = -1
const STATES_VERSION = /version\w*["']?(: \w+)?\s*[:= ]\s*["'`]v?\d+\.\d+/i

export interface Visit extends PastChange {
  /** Undefined for one that only the artifact knows of. */
  readonly position: number | undefined
}

export interface Run {
  /** The changes that the scores are drawn from, newest first. */
  readonly visits: ReadonlyArray<Visit>
  /** Those and the ones skipped between them, which is what a stated count covers. Undefined for the artifact's run. */
  readonly positions: ReadonlyArray<number> | undefined
}

/** A topic's newest changes. Releases say nothing of a change that sets no version, so they are then skipped. */
export const runOf = (
  { corpus, maySetVersion }: Subject,
  topic: Name,
  most: number,
): Run & { readonly positions: ReadonlyArray<number> } => {
  const all = corpus.changesOf(topic)
  const visits: Array<Visit> = []
  const positions: Array<number> = []
  for (let at = all.length - 1; at >= Math.max(0, all.length - 3 * most) && visits.length < most; at--) {
    const position = all[at] ?? 0
    const { roles, files, setsVersion } = corpus.changeAt(position)
    positions.push(position)
    if (maySetVersion || !setsVersion) visits.push({ roles, files, setsVersion, position })
  }
  return { visits, positions }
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
  return { visits, positions: undefined }
}

const topicOf = ({ id }: Member): Name => Topic.file(id ?? NO_FILE)

/** The artifact's history of a touched file, if it knows more of the file than the index does. */
export const storedHistoryFor = (subject: Subject, member: Member): FileHistory | undefined => {
  const stored = subject.storedHistory(member.from ?? member.path)
  return stored && knowsMore(stored, subject.corpus.changesOf(topicOf(member)).length) ? stored : undefined
}

/** A touched file's past, from the artifact where that knows more of it. */
export const runFor = (subject: Subject, member: Member): Run => {
  const stored = storedHistoryFor(subject, member)
  const run = stored ? storedRun(subject.corpus, member, stored) : runOf(subject, topicOf(member), COMMITS_PER_FILE)
  if (subject.maySetVersion || member.place.role !== "code" || !STATES_VERSION.test(member.after ?? "")) return run
  // Code that states the version changes with a manifest at each release, whatever the commit's subject says.
  // So a commit with a manifest may be a release: it still counts, but it speaks for none of its other files.
  const muted = (visit: Visit): Visit => ({
    ...visit,
    files: visit.files.map((file) => (subject.ids.has(file) ? file : NO_FILE)),
  })
  return { ...run, visits: run.visits.map((visit) => (visit.roles & bitOf("manifest") ? muted(visit) : visit)) }
}
