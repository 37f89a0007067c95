/** Which other files are called like a touched file, or mention its name. */

import { placeOf } from "../../paths/Role.ts"
import { CALLED, countOf, fileOf, flagsOf } from "../Corpus.ts"
import * as Names from "../Names.ts"
import { Sheet } from "../Sheet.ts"
import type { Subject } from "../Subject.ts"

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
export type Row = ReturnType<typeof blank>

export const gather = ({ corpus, members, ids }: Subject): Sheet<Row> => {
  const sheet = new Sheet(blank)
  for (const member of members) {
    const { path, from, place, status, isInert, added, removed } = member
    const name = Names.of(place.stem)
    const others = Array.from(corpus.holders(name)).filter((held) => !ids.has(fileOf(held)))
    const namesakes = others.filter((held) => flagsOf(held) & CALLED).map(fileOf)
    for (const file of namesakes.length > MOST_NAMESAKES ? [] : namesakes) {
      const row = sheet.at(file)
      const weight = 1 / namesakes.length
      row.namesake = Math.max(row.namesake, weight)
      if (member === members[0]) row.namesakeOfMain = weight
      if (place.role === "test") row.namesakeOfTest = Math.max(row.namesakeOfTest, weight)
      if (!isInert) row.namesakeLines += added + removed
      row.namesakeBranches += member.branches
      if (members.some((other) => other !== member && other.place.stem === place.stem)) row.namesakeIsPaired = 1
      if (namesakes.length <= MOST_TELLING_NAMESAKES)
        sheet.note(file, { _tag: "Namesake", member, weight: 0.15 * Math.sqrt(weight) })
    }
    const { title, stem } = placeOf(from ?? path)
    const isAway = status === "deleted" || from !== undefined
    const isGone = isAway && !members.some((other) => other.status !== "deleted" && other.place.title === title)
    const mentioners = Array.from(corpus.holders(Names.of(isGone ? title : stem))).filter(
      (held) => countOf(held) > 0 && !ids.has(fileOf(held)),
    )
    for (const file of mentioners.length > MOST_MENTIONS ? [] : mentioners.map(fileOf)) {
      sheet.at(file)[isAway ? "mentionsDeleted" : "mentions"] += 1 / mentioners.length
      const weight = 0.9 / mentioners.length ** 0.3
      sheet.note(file, isAway ? { _tag: "Orphaned", member, weight } : { _tag: "Mentions", member, weight: weight / 6 })
    }
  }
  return sheet
}
