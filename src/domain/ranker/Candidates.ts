/** Gathers the files that a change might lack, and describes each by the features that the trees read. */

import { bitOf, type PathInfo, pathInfoOf, ROLES } from "../paths/Role.ts"
import { countIn, pathName, Topic } from "./Corpus.ts"
import * as CoChange from "./evidence/CoChange.ts"
import * as Families from "./evidence/Families.ts"
import * as Namesakes from "./evidence/Namesakes.ts"
import * as NewFiles from "./evidence/NewFiles.ts"
import { runOf } from "./evidence/Runs.ts"
import * as SharedNames from "./evidence/SharedNames.ts"
import * as UsualPartners from "./evidence/UsualPartners.ts"
import type { Fact } from "./Fact.ts"
import type { JudgedChange } from "./JudgedChange.ts"
import * as Names from "./Names.ts"
import * as Outline from "./Outline.ts"
import * as Relation from "./Relation.ts"
import type { Features } from "./Sheet.ts"
import * as Shortlist from "./Shortlist.ts"

export interface Candidate {
  readonly path: string
  readonly pathInfo: PathInfo
  readonly facts: ReadonlyArray<Fact>
  /** Always the same columns, in the same order. */
  readonly features: ReadonlyArray<Features>
}

const byHistory = (row: CoChange.CoChangeFeatures): number =>
  row.pooled + row.confidence + row.weightedConfidence + row.lastTogether / 20
const byRemovedNames = (row: SharedNames.SharedNameFeatures): number =>
  row.goneSum +
  row.goneLines +
  row.goneVersion +
  row.gonePhrases +
  row.gonePairs +
  row.goneButCommon +
  row.redefined +
  row.moved / 2
const byDefinitions = (row: SharedNames.SharedNameFeatures): number =>
  row.definesEdited +
  row.definesArrived +
  row.definesBesideDangling +
  (row.calledInDiff + row.calledBesideNew + row.definesForTests) / 3
const byNamesakes = (row: Namesakes.NamesakeFeatures): number =>
  row.namesake + row.namesakeOfMain + row.mentionsDeleted + row.mentions / 3
const byHabits = (row: UsualPartners.HabitFeatures): number =>
  row.folderShare + 2 * row.additionShare + row.alikeShare + row.recentShare

/** Takes the best `depth` files of each shortlist, and works out their features. The features are most of the work. */
export const gather = (
  change: JudgedChange,
  newFileHabits: ReadonlyArray<NewFiles.NewFileHabit>,
  depth = Number.POSITIVE_INFINITY,
): ReadonlyArray<Candidate> => {
  const { corpus, ids, changedFiles } = change
  const names = SharedNames.gather(change)
  const families = Families.gather(change)
  const namesakes = Namesakes.gather(change)
  const coChange = CoChange.gather(change)
  const habits = UsualPartners.gather(change)
  const shortlists = Object.entries({
    history: Shortlist.best(corpus, 14, coChange.sheet, byHistory),
    names: Shortlist.best(corpus, 14, names, (row) => row.nameTotal),
    gone: Shortlist.best(corpus, 5, names, byRemovedNames),
    defines: Shortlist.best(corpus, 5, names, byDefinitions),
    family: Shortlist.best(corpus, 4, families, (row) => row.familyBest + row.familySum / 4),
    namesake: Shortlist.best(corpus, 4, namesakes, byNamesakes),
    habit: Shortlist.best(corpus, 5, habits.sheet, byHabits),
  }).map(([name, shortlist]) => ({ shortlist, lead: `${name}Lead`, part: `${name}Part` }))
  const outline = { ...Outline.describe(change), ...coChange.summary }
  const sheets = [names, families, namesakes, coChange.sheet, habits.sheet]
  const relationOf = Relation.measurer(change)
  const leaders = new Set(shortlists.flatMap(({ shortlist }) => shortlist.leaders.slice(0, depth)))

  return [...leaders]
    .filter((file) => !NewFiles.isOldEntry(change, newFileHabits, file, corpus.pathOf(file) ?? ""))
    .map((file): Candidate => {
      const path = corpus.pathOf(file) ?? ""
      const pathInfo = pathInfoOf(path)
      const roleShares = coChange.sharesWith(pathInfo.role)
      const standing: Record<string, number> = {}
      for (const { shortlist, lead, part } of shortlists) {
        standing[lead] = shortlist.lead(file)
        standing[part] = shortlist.part(file)
      }
      const { commits } = runOf(change, Topic.file(file), 30)
      const joined = commits.filter(({ files }) => files.some((other) => ids.has(other))).length
      const asIs = habits.countWithRoles(change.roles)
      const withRole = habits.countWithRoles(change.roles | bitOf(pathInfo.role))
      const own = {
        role: ROLES.indexOf(pathInfo.role),
        isRoleTouched: change.roles & bitOf(pathInfo.role) ? 1 : 0,
        roleHabit: (withRole + 1) / (asIs + withRole + 2),
        sameRolesShare: asIs / (habits.recentCount + 5),
        roleShareOfMain: roleShares[0] ?? 0,
        roleShareBest: Math.max(...roleShares),
        reverseConfidence: joined / (commits.length + 2),
        size: countIn(corpus.holders(pathName(path)), file),
        mentionedBy:
          changedFiles.filter(({ id }) => countIn(corpus.holders(Names.fromWord(pathInfo.stem)), id) > 0).length /
          changedFiles.length,
        commits: commits.length,
        idleFor: corpus.changeCount - (commits[0]?.position ?? -10_000),
        aloneShare: commits.filter(({ files }) => files.length === 1).length / (commits.length + 1),
        usualSize: commits.reduce((sum, { files }) => sum + Math.log(files.length), 1) / (commits.length + 1),
      }
      return {
        path,
        pathInfo,
        facts: sheets.flatMap(({ facts }) => facts.get(file) ?? []),
        features: [
          ...sheets.map(({ rows, blank }) => rows.get(file) ?? blank()),
          standing,
          own,
          relationOf(path, pathInfo),
          outline,
        ],
      }
    })
}

/** The features as 32-bit floats, which is how the model was trained on them. */
export const vectorOf = ({ features }: Candidate): Float32Array => {
  const rows = features.map(Object.values)
  const vector = new Float32Array(rows.reduce((length, row) => length + row.length, 0))
  let at = 0
  for (const row of rows) {
    vector.set(row, at)
    at += row.length
  }
  return vector
}

export const columnsOf = ({ features }: Candidate): ReadonlyArray<string> => features.flatMap(Object.keys)
