/** Each file's commits, under all the names that it has had. Every count about a file or a pair comes from these. */
import { BULK_CHANGES, COMMITS_PER_FILE, type FileHistory, LEAST_SUPPORT } from "../artifact/MinedModel.ts"
import type { Commit } from "../git/LogParser.ts"
import * as MultiMap from "../MultiMap.ts"
import * as FileIdentity from "./FileIdentity.ts"

export interface TrackedFile {
  /** Its name after the last commit. Undefined if it was deleted. */
  readonly path: string | undefined
  /** Oldest first. */
  readonly commits: Array<TrackedCommit>
}

/** A commit that is not a bulk commit, with the files that it changed. */
export interface TrackedCommit {
  /** Its position among all the commits, from the oldest. */
  readonly index: number
  readonly commit: Commit
  /** The file of each of the commit's changes, in their order. */
  readonly files: ReadonlyArray<TrackedFile>
}

export interface Lineage {
  /** The files that exist after the last commit. */
  readonly files: ReadonlyMap<string, TrackedFile>
  /** Oldest first. */
  readonly commits: ReadonlyArray<TrackedCommit>
}

export const isBulk = ({ changes }: Commit): boolean => changes.length > BULK_CHANGES

/** `commits` are a first-parent line, oldest first, and `tree` holds the paths that exist after the last. */
export const follow = (commits: ReadonlyArray<Commit>, tree: ReadonlySet<string>): Lineage => {
  const files = new Map(Array.from(tree, (path): [string, TrackedFile] => [path, { path, commits: [] }]))
  const { byCommit, unused } = FileIdentity.identify(commits, [...tree])
  const deleted = Array.from({ length: unused - tree.size }, (): TrackedFile => ({ path: undefined, commits: [] }))
  const byId = [...files.values(), ...deleted]
  const tracked: Array<TrackedCommit> = []
  for (const [index, commit] of commits.entries()) {
    if (isBulk(commit)) continue
    const entry = { index, commit, files: (byCommit.get(commit) ?? []).flatMap((id) => byId[id] ?? []) }
    tracked.push(entry)
    for (const file of entry.files) file.commits.push(entry)
  }
  return { files, commits: tracked }
}

/** The commits that a file's pairs are counted in: its last 50, newest first. */
export const latestOf = ({ files }: Lineage, path: string): ReadonlyArray<TrackedCommit> =>
  files.get(path)?.commits.slice(-COMMITS_PER_FILE).reverse() ?? []

export const changesFile = ({ files }: TrackedCommit, path: string): boolean => files.some((file) => file.path === path)

/**
 * A file's latest commits, and the partners that joined enough of them to make a pair. `isKeptAnyway` picks partners
 * that need only one commit. Undefined for a file with no partner.
 */
export const historyOf = (
  lineage: Lineage,
  path: string,
  isKeptAnyway: (partner: string) => boolean = () => false,
): FileHistory | undefined => {
  const latest = latestOf(lineage, path)
  const partners = new Map<string, Array<number>>()
  for (const [age, { files }] of latest.entries())
    for (const other of files)
      if (other.path !== undefined && other.path !== path) MultiMap.add(partners, other.path, age)
  for (const [partner, ages] of partners)
    if (ages.length < LEAST_SUPPORT && !isKeptAnyway(partner)) partners.delete(partner)
  return partners.size === 0 ? undefined : { sizes: latest.map(({ files }) => files.length), partners }
}

/** The history of each file that has a partner. */
export const historiesOf = (lineage: Lineage): ReadonlyMap<string, FileHistory> => {
  const histories = new Map<string, FileHistory>()
  for (const [path, { commits }] of lineage.files) {
    const history = commits.length < LEAST_SUPPORT ? undefined : historyOf(lineage, path)
    if (history !== undefined) histories.set(path, history)
  }
  return histories
}
