/** What the history says of each file and folder. */

import { BULK_CHANGES, COMMITS_PER_FILE } from "../artifact/MinedModel.ts"
import { type Commit, dateOf } from "../git/Log.ts"
import { anonymous } from "../mining/Fragile.ts"
import * as Lineage from "../mining/Lineage.ts"
import { isRepair, isRoutine } from "../mining/Purpose.ts"
import * as Text from "../Text.ts"
import type { Counts, Report, ReportCommit, ReportFile } from "./Report.ts"

const COMMITS_SHOWN = 3

export interface Churn {
  readonly lineage: Lineage.Lineage
  readonly ofFile: (path: string) => Counts & Pick<ReportFile, "routine">
  /** For every folder above these files: the commits that changed any of them. */
  readonly ofFolders: (paths: Iterable<string>) => Report["folders"]
  /** The newest commits that changed both files, as places in `cited`. */
  readonly cite: (path: string, partner: string) => ReadonlyArray<number>
  readonly cited: () => ReadonlyArray<ReportCommit>
  /** The name that the file which was once at this path has now. */
  readonly renamedTo: (path: string) => string | undefined
}

const countsOf = (commits: ReadonlyArray<Commit>): Counts => ({
  commits: commits.length,
  repairs: commits.filter(isRepair).length,
})

const foldersAbove = (path: string): ReadonlyArray<string> => [
  "",
  ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
]

/** Without email addresses and credited names, since the page gets shared. */
export const subjectOf = ({ subject }: Pick<Commit, "subject">): string => Text.visible(anonymous(subject))

export const of = (commits: ReadonlyArray<Commit>, tree: ReadonlySet<string>): Churn => {
  const lineage = Lineage.make(commits)
  lineage.advance(commits.length)
  lineage.keepOnly(tree)
  const visitsTo = (path: string): ReadonlyArray<Lineage.Visit> => lineage.files.get(path)?.past ?? []
  const cited = new Map<Commit, number>()
  const renames = commits.flatMap(({ changes }) => changes.filter(({ from }) => from !== undefined))

  return {
    lineage,
    ofFile: (path) => {
      const own = visitsTo(path).map(({ commit }) => commit)
      return { ...countsOf(own), routine: own.filter(isRoutine).length || undefined }
    },
    ofFolders: (paths) => {
      const touching = new Map<string, Set<Commit>>()
      for (const path of paths) {
        for (const folder of foldersAbove(path)) {
          const found = touching.get(folder) ?? new Set()
          for (const { commit } of visitsTo(path)) found.add(commit)
          touching.set(folder, found)
        }
      }
      return [...touching].map(([folder, found]) => [folder, countsOf([...found])])
    },
    cite: (path, partner) => {
      const other = lineage.files.get(partner)
      const shared = visitsTo(path).filter(({ members }) => other !== undefined && members.includes(other))
      return shared
        .slice(-COMMITS_SHOWN)
        .reverse()
        .map(({ commit }) => {
          const place = cited.get(commit) ?? cited.size
          cited.set(commit, place)
          return place
        })
    },
    cited: () =>
      [...cited.keys()].map((commit) => ({
        id: commit.id.slice(0, 7),
        date: dateOf(commit),
        subject: subjectOf(commit),
      })),
    renamedTo: (path) => {
      const last = renames.reduce((name, change) => (change.from === name ? change.path : name), path)
      return last !== path && tree.has(last) ? last : undefined
    },
  }
}

/**
 * Says what each count takes in, so that a reader who compares them with each other or with `git log` knows why they
 * differ. `mapped` is the number of commits that count for a file of today.
 */
export const explain = (
  commits: ReadonlyArray<Commit>,
  mapped: number,
  exclude: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const first = commits[0]
  const last = commits.at(-1)
  if (first === undefined || last === undefined) return ["No history was read, so every count is 0."]
  const bulk = Text.number(commits.filter(Lineage.isBulk).length)
  const routine = Text.number(commits.filter(isRoutine).length)
  const patterns =
    exclude.length === 0 ? "" : `, and whatever matches ${Text.listSome(exclude, 10, (pattern) => Text.quote(pattern))}`
  return [
    `The page is drawn from ${Text.count(commits.length, "commit")}, from ${dateOf(first)} to ${dateOf(last)}. Merges are left out, and so is anything older than the newest 10,000 commits.`,
    `A file's count leaves out bulk commits, which changed more than ${BULK_CHANGES} files (${bulk} here), and takes in commits under its earlier names.`,
    `A folder counts each commit once, if it counts for a file that is in that folder today. That makes ${Text.number(mapped)} for the whole map.`,
    `Routine commits (${routine} here) are version bumps, releases and the work of bots. They are left out when fragile files are counted and the strongest pairs are chosen, and are in every other count.`,
    `A fragile file is judged by the repository's recent commits only. A fix or revert is told by the commit's subject. A partner is counted in the file's last ${COMMITS_PER_FILE} commits at most, up to the one that was mined.`,
    `Not shown: deleted files, submodules, the artifact, the agents' own config${patterns}.`,
  ]
}
