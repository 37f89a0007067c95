/** Which other files are called like a touched file, or mention its name. */

import { pathInfoOf } from "../../paths/Role.ts"
import { CALLED, countOf, fileOf, flagsOf } from "../Corpus.ts"
import type { JudgedChange } from "../JudgedChange.ts"
import * as Names from "../Names.ts"
import { Sheet } from "../Sheet.ts"

const MOST_NAMESAKES = 40
/** Where more files share a name, as with `utils` or `package`, the name is no reason to give. */
const MOST_TELLING_NAMESAKES = 4
const MOST_MENTIONS = 30

const blank = () => ({
  namesake: 0,
  namesakeOfMain: 0,
  namesakeOfTest: 0,
  namesakeLines: 0,
  namesakeBranches: 0,
  namesakeIsPaired: 0,
  mentions: 0,
  mentionsDeleted: 0,
})
export type NamesakeFeatures = ReturnType<typeof blank>

export const gather = ({ corpus, changedFiles, ids }: JudgedChange): Sheet<NamesakeFeatures> => {
  const sheet = new Sheet(blank)
  for (const changedFile of changedFiles) {
    const { path, from, pathInfo, status, changesNoCode, added, removed } = changedFile
    const name = Names.fromWord(pathInfo.stem)
    const others = Array.from(corpus.holders(name)).filter((held) => !ids.has(fileOf(held)))
    const namesakes = others.filter((held) => flagsOf(held) & CALLED).map(fileOf)
    for (const file of namesakes.length > MOST_NAMESAKES ? [] : namesakes) {
      const row = sheet.at(file)
      const weight = 1 / namesakes.length
      row.namesake = Math.max(row.namesake, weight)
      if (changedFile === changedFiles[0]) row.namesakeOfMain = weight
      if (pathInfo.role === "test") row.namesakeOfTest = Math.max(row.namesakeOfTest, weight)
      if (!changesNoCode) row.namesakeLines += added + removed
      row.namesakeBranches += changedFile.branches
      if (changedFiles.some((other) => other !== changedFile && other.pathInfo.stem === pathInfo.stem))
        row.namesakeIsPaired = 1
      if (namesakes.length <= MOST_TELLING_NAMESAKES)
        sheet.note(file, { _tag: "Namesake", changedFile, weight: 0.15 * Math.sqrt(weight) })
    }
    const { title, stem } = pathInfoOf(from ?? path)
    const isAway = status === "deleted" || from !== undefined
    const isGone = isAway && !changedFiles.some((other) => other.status !== "deleted" && other.pathInfo.title === title)
    const mentioners = Array.from(corpus.holders(Names.fromWord(isGone ? title : stem))).filter(
      (held) => countOf(held) > 0 && !ids.has(fileOf(held)),
    )
    for (const file of mentioners.length > MOST_MENTIONS ? [] : mentioners.map(fileOf)) {
      sheet.at(file)[isAway ? "mentionsDeleted" : "mentions"] += 1 / mentioners.length
      const weight = 0.9 / mentioners.length ** 0.3
      sheet.note(
        file,
        isAway ? { _tag: "Orphaned", changedFile, weight } : { _tag: "Mentions", changedFile, weight: weight / 6 },
      )
    }
  }
  return sheet
}
