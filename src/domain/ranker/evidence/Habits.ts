/** What usually goes with a change like this one, whichever files it has: in its folders, with new files, or lately. */
import * as MultiMap from "../../MultiMap.ts"
import { parentOf } from "../../paths/Role.ts"
import { type FileId, Topic } from "../Corpus.ts"
import { Sheet } from "../Sheet.ts"
import type { Member, Subject } from "../Subject.ts"
import { type Run, runOf, type Visit } from "./Runs.ts"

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
export type Row = ReturnType<typeof blank>

export interface Habits {
  readonly sheet: Sheet<Row>
  /** How many recent changes had exactly these roles. */
  readonly countWithRoles: (roles: number) => number
  readonly recentCount: number
}

const joinedBy = ({ ids }: Subject, visits: ReadonlyArray<Visit>): ReadonlyMap<FileId, ReadonlyArray<number>> => {
  const joined = new Map<FileId, Array<number>>()
  for (const { files, position = 0 } of visits)
    for (const file of files) if (!ids.has(file)) MultiMap.add(joined, file, position)
  return joined
}

const WORTH = { Additions: 1.15, Folder: 0.6, Busy: 0.4 }

export const gather = (subject: Subject): Habits => {
  const { corpus, members } = subject
  const sheet = new Sheet(blank)
  const survey = (
    _tag: keyof typeof WORTH,
    member: Member,
    scope: string,
    { visits, positions }: Run,
    fill: (row: Row, share: number, joined: ReadonlyArray<number>) => void,
  ): void =>
    joinedBy(subject, visits).forEach((joined, file) => {
      if (joined.length < 2) return
      const together = joined.length
      const outOf = visits.length
      fill(sheet.at(file), together / (outOf + 2), joined)
      const weight = (WORTH[_tag] * together) / (outOf + 3)
      sheet.note(file, { _tag, member, weight, scope, run: positions })
    })

  for (const [folder, [member]] of [...MultiMap.groupBy(members, ({ place }) => place.folder)].slice(0, MOST_FOLDERS)) {
    if (member === undefined) continue
    survey("Folder", member, folder, runOf(subject, Topic.folder(folder), FOLDER_CHANGES), (row, share) => {
      row.folderShare = Math.max(row.folderShare, share)
      if (member === members[0]) row.mainFolderShare = share
    })
  }

  const added = members.filter(({ status }) => status === "added")
  for (const [member] of [...MultiMap.groupBy(added, ({ place }) => place.folder + place.extension).values()].slice(
    0,
    MOST_FOLDERS,
  )) {
    if (member === undefined) continue
    const { folder, extension } = member.place
    const isKnown = corpus.changesOf(Topic.additions(folder, extension)).length > 0
    const scope = isKnown ? folder : `${parentOf(folder)}*/`
    const run = runOf(subject, Topic.additions(scope, extension), ADDITIONS)
    const newest = run.visits.slice(0, 10)
    survey("Additions", member, `${scope}*${extension}`, run, (row, share, joined) => {
      if (share > row.additionShare) {
        row.additionShare = share
        row.additionsJoined = joined.length
      }
      if (joined.length >= 0.9 * run.visits.length) row.sureAdditions = Math.max(row.sureAdditions, joined.length)
      const lately = joined.filter((position) => position >= (newest.at(-1)?.position ?? 0)).length
      row.recentAdditionShare = Math.max(row.recentAdditionShare, lately / (newest.length + 1))
    })
  }

  const recent: Array<Visit> = []
  const counts = new Map<number, number>()
  for (let position = corpus.changeCount - 1; position >= 0 && recent.length < RECENT_CHANGES; position--) {
    const { roles, files, setsVersion } = corpus.changeAt(position)
    recent.push({ roles, files, setsVersion, position })
    counts.set(roles, (counts.get(roles) ?? 0) + 1)
  }
  const [main] = members
  const latest = recent.slice(0, 100)
  if (main !== undefined)
    survey(
      "Busy",
      main,
      "",
      { visits: latest, positions: latest.map(({ position = 0 }) => position) },
      (row, share) => {
        row.recentShare = share
      },
    )
  const alike = recent.filter(({ roles }) => (roles & subject.roles) === subject.roles).slice(0, 40)
  joinedBy(subject, alike).forEach(({ length }, file) => {
    if (length >= 2) sheet.at(file).alikeShare = length / (alike.length + 2)
  })
  return { sheet, countWithRoles: (roles) => counts.get(roles) ?? 0, recentCount: recent.length }
}
