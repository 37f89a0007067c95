/** Runs of past commits, such as the latest of one file. The evidence from history is counted in them. */
import { COMMITS_PER_FILE, type FileHistory, knowsMore } from "../../artifact/MinedModel.ts"
import { bitOf, roleOf } from "../../paths/Role.ts"
import { type Corpus, idOf, type PastChange, Topic } from "../Corpus.ts"
import type { JudgedChange, JudgedFile } from "../JudgedChange.ts"
import type { Name } from "../Names.ts"

export const NO_FILE = -1
const STATES_VERSION = /version\w*["']?(: \w+)?\s*[:= ]\s*["'`]v?\d+\.\d+/i

export interface PastCommit extends Omit<PastChange, "position"> {
  /** Its position in the index. Undefined for a commit that only the artifact knows of. */
  readonly position: number | undefined
}

export interface RecentCommits {
  /** The changes that the scores are drawn from, newest first. */
  readonly commits: ReadonlyArray<PastCommit>
  /**
   * The positions of those, and of the releases skipped between them. A count that is shown covers all of these.
   * Undefined for a stored history.
   */
  readonly positions: ReadonlyArray<number> | undefined
}

/** The newest `most` commits about a topic. Releases are skipped unless this change may set a version too. */
export const runOf = (
  { corpus, maySetVersion }: JudgedChange,
  topic: Name,
  most: number,
): RecentCommits & { readonly positions: ReadonlyArray<number> } => {
  const all = corpus.changesOf(topic)
  const commits: Array<PastCommit> = []
  const positions: Array<number> = []
  for (let at = all.length - 1; at >= Math.max(0, all.length - 3 * most) && commits.length < most; at--) {
    const position = all[at] ?? 0
    const commit = corpus.changeAt(position)
    positions.push(position)
    if (maySetVersion || !commit.setsVersion) commits.push(commit)
  }
  return { commits, positions }
}

/**
 * Rebuilds a run from the artifact. That stores only each commit's size and frequent partners, so other files get no
 * id.
 */
const storedRun = (corpus: Corpus, { id, pathInfo }: JudgedFile, { sizes, partners }: FileHistory): RecentCommits => {
  const known = [...partners].map(([path, ages]) => ({ ages, id: idOf(corpus, path), role: roleOf(path) }))
  const commits = sizes.map((size, age): PastCommit => {
    const joined = known.filter(({ ages }) => ages.includes(age))
    const files = [id, ...joined.map((partner) => partner.id)]
    return {
      position: undefined,
      setsVersion: false,
      roles: joined.reduce((bits, { role }) => bits | bitOf(role), bitOf(pathInfo.role)),
      files: Array.from({ length: Math.max(size, files.length) }, (_, at) => files[at] ?? NO_FILE),
    }
  })
  return { commits, positions: undefined }
}

const topicOf = ({ id }: JudgedFile): Name => Topic.file(id ?? NO_FILE)

/** The artifact's history of a touched file, if it knows more of the file than the index does. */
export const storedHistoryFor = (change: JudgedChange, changedFile: JudgedFile): FileHistory | undefined => {
  const stored = change.storedHistory(changedFile.from ?? changedFile.path)
  return stored && knowsMore(stored, change.corpus.changesOf(topicOf(changedFile)).length) ? stored : undefined
}

/** A touched file's past, from the artifact where that knows more of it. */
export const runFor = (change: JudgedChange, changedFile: JudgedFile): RecentCommits => {
  const stored = storedHistoryFor(change, changedFile)
  const run = stored
    ? storedRun(change.corpus, changedFile, stored)
    : runOf(change, topicOf(changedFile), COMMITS_PER_FILE)
  if (change.maySetVersion || changedFile.pathInfo.role !== "code" || !STATES_VERSION.test(changedFile.after ?? ""))
    return run
  // Code that states the version changes with a manifest at each release, whatever the commit's subject says.
  // So a commit with a manifest may be a release: it still counts, but none of its other files gets a vote.
  const muted = (commit: PastCommit): PastCommit => ({
    ...commit,
    files: commit.files.map((file) => (change.ids.has(file) ? file : NO_FILE)),
  })
  return { ...run, commits: run.commits.map((commit) => (commit.roles & bitOf("manifest") ? muted(commit) : commit)) }
}
