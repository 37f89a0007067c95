/** What the history says of each file and folder. */

import { BULK_CHANGES, COMMITS_PER_FILE } from "../artifact/MinedModel.ts"
import { type Commit, dateOf, titleOf } from "../git/LogParser.ts"
import { anonymous } from "../mining/FragileFiles.ts"
import { isRepair, isRoutine } from "../mining/Intent.ts"
import * as Lineage from "../mining/Lineage.ts"
import type { CommitRun } from "../mining/Past.ts"
import { prefixesOf } from "../paths/Parts.ts"
import { WINDOW } from "../ranker/index/Timeline.ts"
import * as Text from "../Text.ts"
import type { ChurnCounts, Report, ReportCommit, ReportFile } from "./Report.ts"

const COMMITS_SHOWN = 3

export interface Churn {
  readonly ofFile: (path: string) => ChurnCounts & Pick<ReportFile, "routine">
  /** For every folder above these files: the commits that changed any of them. */
  readonly ofFolders: (paths: Iterable<string>) => Report["folders"]
  /** The newest commits that changed both files, as positions in `cited`. */
  readonly cite: (path: string, partner: string) => ReadonlyArray<number>
  readonly cited: () => ReadonlyArray<ReportCommit>
  /** The name that the file which was once at this path has now. */
  readonly renamedTo: (path: string) => string | undefined
}

const countsOf = (commits: ReadonlyArray<Commit>): ChurnCounts => ({
  commits: commits.length,
  repairs: commits.filter(isRepair).length,
})

/** Without email addresses and credited names, since the page gets shared. */
export const subjectOf = (commit: Pick<Commit, "subject" | "mergeTitle">): string =>
  Text.visible(anonymous(titleOf(commit)))

/** Counts the commits to each file and folder. The commits that a pair shares are cited from `forPairs`. `tree` holds the files that exist now. */
export const count = ({ commits, lineage }: CommitRun, forPairs: Lineage.Lineage, tree: ReadonlySet<string>): Churn => {
  const commitsTo = (path: string): ReadonlyArray<Lineage.TrackedCommit> => lineage.files.get(path)?.commits ?? []
  const cited = new Map<Commit, number>()
  const renames = commits.flatMap(({ changes }) => changes.filter(({ from }) => from !== undefined))

  return {
    ofFile: (path) => {
      const own = commitsTo(path).map(({ commit }) => commit)
      return { ...countsOf(own), routine: own.filter(isRoutine).length || undefined }
    },
    ofFolders: (paths) => {
      const touching = new Map<string, Set<Commit>>()
      for (const path of paths) {
        for (const folder of ["", ...prefixesOf(path)]) {
          const found = touching.get(folder) ?? new Set()
          for (const { commit } of commitsTo(path)) found.add(commit)
          touching.set(folder, found)
        }
      }
      return [...touching].map(([folder, found]) => [folder, countsOf([...found])])
    },
    cite: (path, partner) => {
      const shared = (forPairs.files.get(path)?.commits ?? []).filter((commit) => Lineage.changesFile(commit, partner))
      return shared
        .slice(-COMMITS_SHOWN)
        .reverse()
        .map(({ commit }) => {
          const position = cited.get(commit) ?? cited.size
          cited.set(commit, position)
          return position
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
    `The page is drawn from ${Text.count(commits.length, "commit")}, from ${dateOf(first)} to ${dateOf(last)}. Only the newest ${Text.number(WINDOW)} commits of the main line are read. A recently merged branch counts by its own commits, and an older one as one commit.`,
    `A file's count leaves out bulk commits, which changed more than ${BULK_CHANGES} files (${bulk} here), and takes in commits under its earlier names.`,
    `A folder counts each commit once, if it counts for a file that is in that folder today. That makes ${Text.number(mapped)} for the whole map.`,
    `Routine commits (${routine} here) are version bumps, releases and the work of bots. They are left out when fragile files are counted and the strongest pairs are chosen, and are in every other count.`,
    `A fragile file is judged by the repository's recent commits only. A fix or revert is told by the commit's subject. A partner is counted in the file's last ${COMMITS_PER_FILE} commits at most, and there a merged branch is one commit, unless the main line is very short.`,
    `Not shown: deleted files, submodules, the artifact, the agents' own config${patterns}.`,
  ]
}
