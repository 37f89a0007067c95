/** Gathers the files that a change might lack, and describes each by the figures that the trees read. */

import { bitOf, type Place, placeOf, ROLES } from "../paths/Role.ts"
import { countIn, pathName, Topic } from "./Corpus.ts"
import * as CoChange from "./evidence/CoChange.ts"
import * as Families from "./evidence/Families.ts"
import * as Habits from "./evidence/Habits.ts"
import * as Namesakes from "./evidence/Namesakes.ts"
import * as NewFiles from "./evidence/NewFiles.ts"
import { runOf } from "./evidence/Runs.ts"
import * as SharedNames from "./evidence/SharedNames.ts"
import type { Fact } from "./Fact.ts"
import * as Names from "./Names.ts"
import * as Outline from "./Outline.ts"
import * as Relation from "./Relation.ts"
import type { Row } from "./Sheet.ts"
import * as Shortlist from "./Shortlist.ts"
import type { Subject } from "./Subject.ts"

export interface Candidate {
  readonly path: string
  readonly place: Place
  readonly facts: ReadonlyArray<Fact>
  /** Always the same columns, in the same order. */
  readonly figures: ReadonlyArray<Row>
}

const byHistory = (row: CoChange.Row): number =>
  row.pooled + row.confidence + row.weightedConfidence + row.lastTogether / 20
const byLeftovers = (row: SharedNames.Row): number =>
  row.goneSum +
  row.goneLines +
  row.goneVersion +
  row.gonePhrases +
  row.gonePairs +
  row.goneButCommon +
  row.redefined +
  row.moved / 2
const byDefinitions = (row: SharedNames.Row): number =>
  row.definesEdited +
  row.definesArrived +
  row.definesBesideDangling +
  (row.calledInDiff + row.calledBesideNew + row.definesForTests) / 3
const byNamesakes = (row: Namesakes.Row): number =>
  row.namesake + row.namesakeOfMain + row.mentionsDeleted + row.mentions / 3
const byHabits = (row: Habits.Row): number => row.folderShare + 2 * row.additionShare + row.alikeShare + row.recentShare

/** `depth` limits how many leaders of each shortlist are described, which is most of the work. */
export const of = (
  subject: Subject,
  newFileHabits: ReadonlyArray<NewFiles.Habit>,
  depth = Number.POSITIVE_INFINITY,
): ReadonlyArray<Candidate> => {
  const { corpus, ids, members } = subject
  const names = SharedNames.gather(subject)
  const families = Families.gather(subject)
  const namesakes = Namesakes.gather(subject)
  const coChange = CoChange.gather(subject)
  const habits = Habits.gather(subject)
  const shortlists = Object.entries({
    history: Shortlist.of(corpus, 14, coChange.sheet, byHistory),
    names: Shortlist.of(corpus, 14, names, (row) => row.nameTotal),
    gone: Shortlist.of(corpus, 5, names, byLeftovers),
    defines: Shortlist.of(corpus, 5, names, byDefinitions),
    family: Shortlist.of(corpus, 4, families, (row) => row.familyBest + row.familySum / 4),
    namesake: Shortlist.of(corpus, 4, namesakes, byNamesakes),
    habit: Shortlist.of(corpus, 5, habits.sheet, byHabits),
  }).map(([name, shortlist]) => ({ shortlist, lead: `${name}Lead`, part: `${name}Part` }))
  const outline = { ...Outline.of(subject), ...coChange.summary }
  const sheets = [names, families, namesakes, coChange.sheet, habits.sheet]
  const relationOf = Relation.to(subject)
  const leaders = new Set(shortlists.flatMap(({ shortlist }) => shortlist.leaders.slice(0, depth)))

  return [...leaders]
    .filter((file) => !NewFiles.isOldEntry(subject, newFileHabits, file, corpus.pathOf(file) ?? ""))
    .map((file): Candidate => {
      const path = corpus.pathOf(file) ?? ""
      const place = placeOf(path)
      const roleShares = coChange.sharesWith(place.role)
      const standing: Record<string, number> = {}
      for (const { shortlist, lead, part } of shortlists) {
        standing[lead] = shortlist.lead(file)
        standing[part] = shortlist.part(file)
      }
      const { visits } = runOf(subject, Topic.file(file), 30)
      const joined = visits.filter(({ files }) => files.some((other) => ids.has(other))).length
      const asIs = habits.countWithRoles(subject.roles)
      const withRole = habits.countWithRoles(subject.roles | bitOf(place.role))
      const own = {
        role: ROLES.indexOf(place.role),
        isRoleTouched: subject.roles & bitOf(place.role) ? 1 : 0,
        roleHabit: (withRole + 1) / (asIs + withRole + 2),
        sameRolesShare: asIs / (habits.recentCount + 5),
        roleShareOfMain: roleShares[0] ?? 0,
        roleShareBest: Math.max(...roleShares),
        reverseConfidence: joined / (visits.length + 2),
        size: countIn(corpus.holders(pathName(path)), file),
        mentionedBy:
          members.filter(({ id }) => countIn(corpus.holders(Names.of(place.stem)), id) > 0).length / members.length,
        commits: visits.length,
        idleFor: corpus.changeCount - (visits[0]?.position ?? -10_000),
        aloneShare: visits.filter(({ files }) => files.length === 1).length / (visits.length + 1),
        usualSize: visits.reduce((sum, { files }) => sum + Math.log(files.length), 1) / (visits.length + 1),
      }
      return {
        path,
        place,
        facts: sheets.flatMap(({ facts }) => facts.get(file) ?? []),
        figures: [
          ...sheets.map(({ rows, blank }) => rows.get(file) ?? blank()),
          standing,
          own,
          relationOf(path, place),
          outline,
        ],
      }
    })
}

/** The figures at the precision that they were trained with. */
export const vectorOf = ({ figures }: Candidate): Float32Array => {
  const rows = figures.map(Object.values)
  const vector = new Float32Array(rows.reduce((length, row) => length + row.length, 0))
  let at = 0
  for (const row of rows) {
    vector.set(row, at)
    at += row.length
  }
  return vector
}

export const columnsOf = ({ figures }: Candidate): ReadonlyArray<string> => figures.flatMap(Object.keys)
