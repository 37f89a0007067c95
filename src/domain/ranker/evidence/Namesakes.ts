/** Which other files are called like a touched file, or mention its name. */
import { CALLED, countOf, fileOf, flagsOf } from "../Corpus.ts"
import * as Names from "../Names.ts"
import { Sheet } from "../Sheet.ts"
import type { Subject } from "../Subject.ts"

const [MOST_NAMESAKES, MOST_MENTIONS] = [40, 30]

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
    const { path, place, status, isInert, added, removed } = member
    const name = Names.of(place.stem)
    const others = Array.from(corpus.holders(name)).filter((held) => !ids.has(fileOf(held)))
    const namesakes = others.filter((held) => flagsOf(held) & CALLED).map(fileOf)
    for (const file of namesakes.length > MOST_NAMESAKES ? [] : namesakes) {
      const [row, weight] = [sheet.at(file), 1 / namesakes.length]
      row.namesake = Math.max(row.namesake, weight)
      if (member === members[0]) row.namesakeOfMain = weight
      if (place.role === "test") row.namesakeOfTest = Math.max(row.namesakeOfTest, weight)
      if (!isInert) row.namesakeLines += added + removed
      row.namesakeBranches += member.branches
      if (members.some((other) => other !== member && other.place.stem === place.stem)) row.namesakeIsPaired = 1
      sheet.note(file, { _tag: "Namesake", file: path, weight: 0.15 * Math.sqrt(weight) })
    }
    const isGone =
      status === "deleted" && !members.some((other) => other.status === "added" && other.place.title === place.title)
    const title = Names.of(place.title)
    const mentioners = Array.from(corpus.holders(isGone ? title : name)).filter(
      (held) => countOf(held) > 0 && !ids.has(fileOf(held)),
    )
    for (const file of mentioners.length > MOST_MENTIONS ? [] : mentioners.map(fileOf)) {
      sheet.at(file)[status === "deleted" ? "mentionsDeleted" : "mentions"] += 1 / mentioners.length
      const weight = 0.9 / mentioners.length ** 0.3
      if (isGone) sheet.note(file, { _tag: "Removed", file: path, weight, name: title, relation: "deleted" })
      else sheet.note(file, { _tag: "Shared", file: path, weight: weight / 6, name, relation: "mentions" })
    }
  }
  return sheet
}
