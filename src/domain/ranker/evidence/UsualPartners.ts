/**
 * Which files usually change with commits like this change: those to the same folders, those that add similar files, or
 * any recent ones.
 */
import * as MultiMap from "../../MultiMap.ts"
import { parentOf } from "../../paths/Role.ts"
import { type FileId, Topic } from "../Corpus.ts"
import type { JudgedChange, JudgedFile } from "../JudgedChange.ts"
import { Sheet } from "../Sheet.ts"
import { type PastCommit, type RecentCommits, runOf } from "./Runs.ts"

const FOLDER_CHANGES = 60
const ADDITIONS = 100
const RECENT_CHANGES = 250
const MOST_FOLDERS = 6

const blank = () => ({
  folderShare: 0,
  mainFolderShare: 0,
  additionShare: 0,
  additionsJoined: 0,
  /** How many additions it joined, where that is nearly all of them. */
  sureAdditions: 0,
  recentAdditionShare: 0,
  recentShare: 0,
  alikeShare: 0,
})
export type HabitFeatures = ReturnType<typeof blank>

export interface UsualPartners {
  readonly sheet: Sheet<HabitFeatures>
  /** How many recent changes had exactly these roles. */
  readonly countWithRoles: (roles: number) => number
  readonly recentCount: number
}

/** For each file that this change leaves alone, the positions of the commits that changed it. */
const joinedBy = (
  { ids }: JudgedChange,
  commits: ReadonlyArray<PastCommit>,
): ReadonlyMap<FileId, ReadonlyArray<number>> => {
  const joined = new Map<FileId, Array<number>>()
  for (const { files, position = 0 } of commits)
    for (const file of files) if (!ids.has(file)) MultiMap.add(joined, file, position)
  return joined
}

/** How well a fact of each kind explains a suggestion. */
const WORTH = { Additions: 1.15, Folder: 0.6, Busy: 0.4 }

export const gather = (change: JudgedChange): UsualPartners => {
  const { corpus, changedFiles } = change
  const sheet = new Sheet(blank)
  /** Fills in the features of each file that joined a run at least twice, and notes that as a fact. */
  const countRun = (
    _tag: keyof typeof WORTH,
    changedFile: JudgedFile,
    scope: string,
    { commits, positions }: RecentCommits,
    fill: (row: HabitFeatures, share: number, joined: ReadonlyArray<number>) => void,
  ): void =>
    joinedBy(change, commits).forEach((joined, file) => {
      if (joined.length < 2) return
      const together = joined.length
      const outOf = commits.length
      fill(sheet.at(file), together / (outOf + 2), joined)
      const weight = (WORTH[_tag] * together) / (outOf + 3)
      sheet.note(file, { _tag, changedFile, weight, scope, run: positions })
    })

  for (const [folder, [changedFile]] of [...MultiMap.groupBy(changedFiles, ({ pathInfo }) => pathInfo.folder)].slice(
    0,
    MOST_FOLDERS,
  )) {
    if (changedFile === undefined) continue
    countRun("Folder", changedFile, folder, runOf(change, Topic.folder(folder), FOLDER_CHANGES), (row, share) => {
      row.folderShare = Math.max(row.folderShare, share)
      if (changedFile === changedFiles[0]) row.mainFolderShare = share
    })
  }

  const added = changedFiles.filter(({ status }) => status === "added")
  const addedByKind = [...MultiMap.groupBy(added, ({ pathInfo }) => pathInfo.folder + pathInfo.extension).values()]
  for (const [changedFile] of addedByKind.slice(0, MOST_FOLDERS)) {
    if (changedFile === undefined) continue
    const { folder, extension } = changedFile.pathInfo
    const isKnown = corpus.changesOf(Topic.additions(folder, extension)).length > 0
    const scope = isKnown ? folder : `${parentOf(folder)}*/`
    const run = runOf(change, Topic.additions(scope, extension), ADDITIONS)
    const newest = run.commits.slice(0, 10)
    countRun("Additions", changedFile, `${scope}*${extension}`, run, (row, share, joined) => {
      if (share > row.additionShare) {
        row.additionShare = share
        row.additionsJoined = joined.length
      }
      if (joined.length >= 0.9 * run.commits.length) row.sureAdditions = Math.max(row.sureAdditions, joined.length)
      const lately = joined.filter((position) => position >= (newest.at(-1)?.position ?? 0)).length
      row.recentAdditionShare = Math.max(row.recentAdditionShare, lately / (newest.length + 1))
    })
  }

  const recent: Array<PastCommit> = []
  const counts = new Map<number, number>()
  for (let position = corpus.changeCount - 1; position >= 0 && recent.length < RECENT_CHANGES; position--) {
    const commit = corpus.changeAt(position)
    recent.push(commit)
    counts.set(commit.roles, (counts.get(commit.roles) ?? 0) + 1)
  }
  const [main] = changedFiles
  const latest = recent.slice(0, 100)
  if (main !== undefined)
    countRun(
      "Busy",
      main,
      "",
      { commits: latest, positions: latest.map(({ position = 0 }) => position) },
      (row, share) => {
        row.recentShare = share
      },
    )
  const alike = recent.filter(({ roles }) => (roles & change.roles) === change.roles).slice(0, 40)
  joinedBy(change, alike).forEach(({ length }, file) => {
    if (length >= 2) sheet.at(file).alikeShare = length / (alike.length + 2)
  })
  return { sheet, countWithRoles: (roles) => counts.get(roles) ?? 0, recentCount: recent.length }
}
