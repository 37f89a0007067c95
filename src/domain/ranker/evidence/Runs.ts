/** The past changes that evidence is drawn from. */
import { COMMITS_PER_FILE, type FileHistory } from "../../artifact/MinedModel.ts"
import { type Corpus, idOf, type PastChange, Topic } from "../Corpus.ts"
import type { Name } from "../Names.ts"
import { bitOf, placeOf } from "../Role.ts"
import type { Member, Subject } from "../Subject.ts"

export const NO_FILE = -1
const STATES_VERSION = /version\w*["']?(: \w+)?\s*[:= ]\s*["'`]v?\d+\.\d+/i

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

/** A touched file's past, from the artifact where that knows more of it. */
export const runFor = (subject: Subject, member: Member): Run => {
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
