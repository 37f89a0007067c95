/** The folders in which a change like this one adds a new file, such as a migration, where it edits no old one. */

import * as MultiMap from "../../MultiMap.ts"
import { isProse, parentOf } from "../../paths/Role.ts"
import { type FileId, Topic } from "../Corpus.ts"
import type { Precedents } from "../Fact.ts"
import type { Member, Subject } from "../Subject.ts"
import { NO_FILE, runOf } from "./Runs.ts"

const COMMITS_READ = 20
const MOST_MEMBERS = 12
const LEAST_COMMITS = 5
/** A habit holds in this share of a run, and a sure one in the second. */
const OFTEN = 0.5
const NEARLY_ALWAYS = 0.9
/** A file's own past says more than its folder's, so a sure habit of the folder takes this many commits. */
const LEAST_COMMITS_OF_FOLDER = 12

export interface Habit {
  /** With its closing slash. */
  readonly folder: string
  /** The commits that were looked at. */
  readonly among: Precedents & { readonly run: ReadonlyArray<number> }
  /** Those of them that added a file in the folder, newest first. */
  readonly joined: ReadonlyArray<number>
  readonly isSure: boolean
  /** The change adds a file there. */
  readonly isKept: boolean
}

/** The past changes most like this one: those of the file or, while it has few, those of its folder. */
const precedentsOf = (subject: Subject, member: Member): Habit["among"] => {
  const { folder, extension } = member.place
  const run = (topic: number): ReadonlyArray<number> => runOf(subject, topic, COMMITS_READ).positions
  if (member.status === "added") {
    const scope = `${folder}*${extension}`
    return { _tag: "Additions", member, weight: 1, scope, run: run(Topic.additions(folder, extension)) }
  }
  const own = run(Topic.file(member.id ?? NO_FILE))
  return own.length >= LEAST_COMMITS
    ? { _tag: "Together", member, weight: 1, scope: "", run: own }
    : { _tag: "Folder", member, weight: 1, scope: folder, run: run(Topic.folder(folder)) }
}

/** Whether a change with no new file would be a rare exception. The commit that created the file is not held against it. */
const isNearlyAlways = ({ _tag, member, run }: Habit["among"], joined: ReadonlyArray<number>): boolean => {
  // Tests and docs go along with the changes that need a new file, but are never their cause.
  if (member.place.role === "test" || isProse(member.place.role)) return false
  const isOwn = _tag === "Together"
  const beganWithout = isOwn && run.length < COMMITS_READ && joined.at(-1) !== run.at(-1)
  const occasions = run.length - (beganWithout ? 1 : 0)
  const least = isOwn ? LEAST_COMMITS : LEAST_COMMITS_OF_FOLDER
  return joined.length >= Math.max(least, NEARLY_ALWAYS * occasions) && joined[0] === run[0]
}

const habitsOf = (subject: Subject, member: Member): ReadonlyArray<Habit> => {
  const among = precedentsOf(subject, member)
  const byFolder = new Map<string, Array<number>>()
  for (const position of among.run) {
    // Some tools give each new file a folder of its own, so the folder above counts too.
    const folders = subject.corpus.foldersAddedTo(position).flatMap((folder) => [folder, parentOf(folder)])
    for (const folder of new Set(folders)) MultiMap.add(byFolder, folder, position)
  }
  const habits = [...byFolder]
    // A file that lists its own folder changes because a file was added there, and not the other way round.
    .filter(([folder]) => !member.path.startsWith(folder))
    .filter(([, { length }]) => length >= Math.max(LEAST_COMMITS, OFTEN * among.run.length))
    .map(([folder, joined]) => ({
      folder,
      among,
      joined,
      isSure: isNearlyAlways(among, joined),
      isKept: subject.members.some(({ path, status }) => status === "added" && path.startsWith(folder)),
    }))
  const isNarrowest = (habit: Habit): boolean =>
    !habits.some((other) => parentOf(other.folder) === habit.folder && (other.isSure || !habit.isSure))
  return habits.filter(isNarrowest)
}

/** The surest first, and one for each folder. */
export const gather = (subject: Subject): ReadonlyArray<Habit> => {
  const habits = subject.members
    .filter(({ status, isInert }) => status !== "deleted" && !isInert)
    .slice(0, MOST_MEMBERS)
    .flatMap((member) => habitsOf(subject, member))
    .sort((left, right) => Number(right.isSure) - Number(left.isSure) || right.joined.length - left.joined.length)
  return habits.filter((habit, at) => habits.findIndex(({ folder }) => folder === habit.folder) === at)
}

/** The file, or its folder, is named by a serial number or a date. */
const NUMBERED = /(^|\/)v?\d{3,}[-_.][^/]*(\/[^/]*)?$/i
/** It was added, and mended once at most. */
const MOST_COMMITS_OF_OLD_FILE = 2

/** Whether a file is an earlier entry of a series that grows by new files. Nobody goes back to edit those. */
export const isOldEntry = ({ corpus }: Subject, habits: ReadonlyArray<Habit>, file: FileId, path: string): boolean =>
  (NUMBERED.test(path) || habits.some(({ folder }) => path.startsWith(folder))) &&
  corpus.changesOf(Topic.file(file)).length <= MOST_COMMITS_OF_OLD_FILE
