/** Gathers the files that a change might lack, and describes each by the figures that the trees read. */
import { countIn, type FileId, pathName, Topic } from "./Corpus.ts"
import * as CoChange from "./evidence/CoChange.ts"
import * as Families from "./evidence/Families.ts"
import * as Habits from "./evidence/Habits.ts"
import * as Namesakes from "./evidence/Namesakes.ts"
import * as SharedNames from "./evidence/SharedNames.ts"
import type { Fact } from "./Fact.ts"
import * as Names from "./Names.ts"
import * as Outline from "./Outline.ts"
import * as Relation from "./Relation.ts"
import { bitOf, type Place, placeOf, ROLES } from "./Role.ts"
import type { Row, Sheet } from "./Sheet.ts"
import type { Subject } from "./Subject.ts"

export interface Candidate {
  readonly path: string
  readonly place: Place
  readonly facts: ReadonlyArray<Fact>
  /** Always the same columns, in the same order. */
  readonly figures: ReadonlyArray<Row>
}

interface Signal {
  readonly name: string
  readonly scores: ReadonlyMap<FileId, number>
  /** The best files by it, best first. */
  readonly leaders: ReadonlyArray<FileId>
  readonly sum: number
}

/** One way to order files. Ties go by path, so that the result does not depend on how the index numbers them. */
const signal = <R extends Row>(
  { corpus }: Subject,
  name: string,
  most: number,
  { rows }: Sheet<R>,
  score: (row: R) => number,
): Signal => {
  const scores = new Map<FileId, number>()
  rows.forEach((row, file) => {
    if (score(row) > 0) scores.set(file, score(row))
  })
  const descending = Float64Array.from(scores.values()).sort().reverse()
  const least = descending[3 * most] ?? 0
  const best = [...scores]
    .flatMap(([file, value]) => {
      const path = value < least ? undefined : corpus.pathOf(file)
      return path === undefined ? [] : [{ file, value, path }]
    })
    .sort((left, right) => right.value - left.value || (left.path < right.path ? -1 : 1))
    .slice(0, most)
  return { name, scores, leaders: best.map(({ file }) => file), sum: best.reduce((sum, { value }) => sum + value, 0) }
}

export const of = (subject: Subject): ReadonlyArray<Candidate> => {
  const { corpus, ids, members } = subject
  const [names, families, namesakes] = [
    SharedNames.gather(subject),
    Families.gather(subject),
    Namesakes.gather(subject),
  ]
  const [coChange, habits] = [CoChange.gather(subject), Habits.gather(subject)]
  const signals = [
    signal(
      subject,
      "history",
      14,
      coChange.sheet,
      (row) => row.pooled + row.confidence + row.weightedConfidence + row.lastTogether / 20,
    ),
    signal(subject, "names", 14, names, (row) => row.nameTotal),
    signal(
      subject,
      "gone",
      5,
      names,
      (row) =>
        row.goneSum +
        row.goneLines +
        row.goneVersion +
        row.gonePhrases +
        row.gonePairs +
        row.goneButCommon +
        row.redefined +
        row.moved / 2,
    ),
    signal(
      subject,
      "defines",
      5,
      names,
      (row) =>
        row.definesEdited +
        row.definesArrived +
        row.definesBesideDangling +
        (row.calledInDiff + row.calledBesideNew + row.definesForTests) / 3,
    ),
    signal(subject, "family", 4, families, (row) => row.familyBest + row.familySum / 4),
    signal(
      subject,
      "namesake",
      4,
      namesakes,
      (row) => row.namesake + row.namesakeOfMain + row.mentionsDeleted + row.mentions / 3,
    ),
    signal(
      subject,
      "habit",
      5,
      habits.sheet,
      (row) => row.folderShare + 2 * row.additionShare + row.alikeShare + row.recentShare,
    ),
  ]
  const outline = { ...Outline.of(subject), ...coChange.summary }
  const sheets = [names, families, namesakes, coChange.sheet, habits.sheet]
  const relationOf = Relation.to(subject)

  return [...new Set(signals.flatMap(({ leaders }) => leaders))].map((file): Candidate => {
    const path = corpus.pathOf(file) ?? ""
    const place = placeOf(path)
    const role = ROLES.indexOf(place.role)
    const standing: Record<string, number> = {}
    for (const { name, scores, leaders, sum } of signals) {
      const [own, rival] = [scores.get(file) ?? 0, scores.get(leaders[leaders[0] === file ? 1 : 0] ?? -1) ?? 0]
      standing[`${name}Lead`] = own === 0 ? 0 : own / (own + rival)
      standing[`${name}Part`] = own === 0 ? 0 : own / sum
    }
    const { visits } = CoChange.runOf(subject, Topic.file(file), 30)
    const joined = visits.filter(({ files }) => files.some((other) => ids.has(other))).length
    const [asIs, withRole] = [
      habits.countWithRoles(subject.roles),
      habits.countWithRoles(subject.roles | bitOf(place.role)),
    ]
    const own = {
      role,
      isRoleTouched: subject.roles & bitOf(place.role) ? 1 : 0,
      roleHabit: (withRole + 1) / (asIs + withRole + 2),
      sameRolesShare: asIs / (habits.recentCount + 5),
      roleShareOfMain: coChange.roleShares[role]?.main ?? 0,
      roleShareBest: coChange.roleShares[role]?.best ?? 0,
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

export const vectorOf = ({ figures }: Candidate): ReadonlyArray<number> => figures.flatMap(Object.values)
export const columnsOf = ({ figures }: Candidate): ReadonlyArray<string> => figures.flatMap(Object.keys)
