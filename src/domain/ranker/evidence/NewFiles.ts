/** Finds the folders in which a change like this one usually adds a new file, such as a migration. */

import * as MultiMap from "../../MultiMap.ts"
import { isProse, parentOf } from "../../paths/Role.ts"
import { type FileId, Topic } from "../Corpus.ts"
import type { Precedents } from "../Fact.ts"
import type { JudgedChange, JudgedFile } from "../JudgedChange.ts"
import { NO_FILE, runOf } from "./Runs.ts"

const COMMITS_READ = 20
const MOST_MEMBERS = 12
const LEAST_COMMITS = 5
/** The share of the commits that must have added a file there, for a habit and for a sure one. */
const OFTEN = 0.5
const NEARLY_ALWAYS = 0.9
/** A file's own past says more than its folder's, so a sure habit of the folder takes this many commits. */
const LEAST_COMMITS_OF_FOLDER = 12

export interface NewFileHabit {
  /** With its closing slash. */
  readonly folder: string
  /** The commits that were looked at. */
  readonly among: Precedents & { readonly run: ReadonlyArray<number> }
  /** Those of them that added a file in the folder, newest first. */
  readonly joined: ReadonlyArray<number>
  /** The habit was kept so regularly that the new file may be called missing. */
  readonly isSure: boolean
  /** The change adds a file there. */
  readonly isKept: boolean
}

/** The past changes most like this one: those of the file or, while it has few, those of its folder. */
const precedentsOf = (change: JudgedChange, changedFile: JudgedFile): NewFileHabit["among"] => {
  const { folder, extension } = changedFile.pathInfo
  const run = (topic: number): ReadonlyArray<number> => runOf(change, topic, COMMITS_READ).positions
  if (changedFile.status === "added") {
    const scope = `${folder}*${extension}`
    return { _tag: "Additions", changedFile, weight: 1, scope, run: run(Topic.additions(folder, extension)) }
  }
  const own = run(Topic.file(changedFile.id ?? NO_FILE))
  return own.length >= LEAST_COMMITS
    ? { _tag: "Together", changedFile, weight: 1, scope: "", run: own }
    : { _tag: "Folder", changedFile, weight: 1, scope: folder, run: run(Topic.folder(folder)) }
}

/**
 * Whether a change with no new file would be a rare exception. The commit that created the file is not held against it.
 */
const isNearlyAlways = ({ _tag, changedFile, run }: NewFileHabit["among"], joined: ReadonlyArray<number>): boolean => {
  // Tests and docs go along with the changes that need a new file, but are never their cause.
  if (changedFile.pathInfo.role === "test" || isProse(changedFile.pathInfo.role)) return false
  const isOwn = _tag === "Together"
  const beganWithout = isOwn && run.length < COMMITS_READ && joined.at(-1) !== run.at(-1)
  const occasions = run.length - (beganWithout ? 1 : 0)
  const least = isOwn ? LEAST_COMMITS : LEAST_COMMITS_OF_FOLDER
  return joined.length >= Math.max(least, NEARLY_ALWAYS * occasions) && joined[0] === run[0]
}

const habitsOf = (change: JudgedChange, changedFile: JudgedFile): ReadonlyArray<NewFileHabit> => {
  const among = precedentsOf(change, changedFile)
  const byFolder = new Map<string, Array<number>>()
  for (const position of among.run) {
    // Some tools give each new file a folder of its own, so the folder above counts too.
    const folders = change.corpus.foldersAddedTo(position).flatMap((folder) => [folder, parentOf(folder)])
    for (const folder of new Set(folders)) MultiMap.add(byFolder, folder, position)
  }
  const habits = [...byFolder]
    // A file that lists its own folder changes because a file was added there, and not the other way round.
    .filter(([folder]) => !changedFile.path.startsWith(folder))
    .filter(([, { length }]) => length >= Math.max(LEAST_COMMITS, OFTEN * among.run.length))
    .map(([folder, joined]) => ({
      folder,
      among,
      joined,
      isSure: isNearlyAlways(among, joined),
      isKept: change.changedFiles.some(({ path, status }) => status === "added" && path.startsWith(folder)),
    }))
  const isNarrowest = (habit: NewFileHabit): boolean =>
    !habits.some((other) => parentOf(other.folder) === habit.folder && (other.isSure || !habit.isSure))
  return habits.filter(isNarrowest)
}

/** The surest first, and one for each folder. */
export const gather = (change: JudgedChange): ReadonlyArray<NewFileHabit> => {
  const habits = change.changedFiles
    .filter(({ status, changesNoCode }) => status !== "deleted" && !changesNoCode)
    .slice(0, MOST_MEMBERS)
    .flatMap((changedFile) => habitsOf(change, changedFile))
    .sort((left, right) => Number(right.isSure) - Number(left.isSure) || right.joined.length - left.joined.length)
  return habits.filter((habit, at) => habits.findIndex(({ folder }) => folder === habit.folder) === at)
}

/** The file, or its folder, is named by a serial number or a date. */
const NUMBERED = /(^|\/)v?\d{3,}[-_.][^/]*(\/[^/]*)?$/i
/** A file with no more commits than this was added, and corrected once at most. */
const MOST_COMMITS_OF_OLD_FILE = 2

/** Whether a file is an earlier entry of a series that grows by new files. Nobody goes back to edit those. */
export const isOldEntry = (
  { corpus }: JudgedChange,
  habits: ReadonlyArray<NewFileHabit>,
  file: FileId,
  path: string,
): boolean =>
  (NUMBERED.test(path) || habits.some(({ folder }) => path.startsWith(folder))) &&
  corpus.changesOf(Topic.file(file)).length <= MOST_COMMITS_OF_OLD_FILE
