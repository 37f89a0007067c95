/** Which other files hold the names that a change removes, alters or stands beside. A rarer name says more. */

import { isProse, roleOf } from "../../paths/Role.ts"
import { CALLED, countOf, fileOf, flagsOf } from "../Corpus.ts"
import type { SharedName } from "../Fact.ts"
import { type DiffMention, isDangling, isIdentifier, isNew, type JudgedChange } from "../JudgedChange.ts"
import * as Names from "../Names.ts"
import { Sheet } from "../Sheet.ts"

/** A name in more files than this points at none of them, unless one defines it or is named after it. */
const MOST_HOLDERS = 30
/** The same limit for a name that the change removes altogether. */
const MOST_HOLDERS_OF_DROPPED = 100
const MOST_SEARCHED = 300
const PLAIN_WEIGHT = 0.35

const blank = () => ({
  goneSum: 0,
  goneBest: 0,
  goneInCode: 0,
  goneDefinition: 0,
  goneVersion: 0,
  goneFromCode: 0,
  goneButCommon: 0,
  gonePairs: 0,
  editedPairs: 0,
  nearbyPairs: 0,
  goneLines: 0,
  goneLineBest: 0,
  gonePhrases: 0,
  orphanedDefinition: 0,
  moved: 0,
  fewer: 0,
  edited: 0,
  redefined: 0,
  definesEdited: 0,
  more: 0,
  arrived: 0,
  definesArrived: 0,
  addedLines: 0,
  nearby: 0,
  nearbyLines: 0,
  heading: 0,
  definesNearby: 0,
  besideNew: 0,
  besideDangling: 0,
  definesBesideDangling: 0,
  calledInDiff: 0,
  calledBesideNew: 0,
  definesForTests: 0,
  namesOfTests: 0,
  namesOfMain: 0,
  nameTotal: 0,
  nameBest: 0,
  nameCount: 0,
  nameDensity: 0,
  nameFiles: 0,
})
export type SharedNameFeatures = ReturnType<typeof blank>

/** The feature that a name adds to for any file that has it, and the one that it adds to for a file that defines it. */
const columnsOf = (mention: DiffMention): readonly [keyof SharedNameFeatures, (keyof SharedNameFeatures)?] => {
  const { fate, use, total } = mention
  const isText = (use.flags & (Names.LINE | Names.PHRASE)) !== 0
  if (use.flags & Names.PAIR)
    return [fate === "nearby" ? "nearbyPairs" : fate === "gone" && total.added === 0 ? "gonePairs" : "editedPairs"]
  if (fate === "nearby") return isText ? ["nearbyLines"] : [use.isInHeading ? "heading" : "nearby", "definesNearby"]
  if (fate === "gone" && total.added > 0) return ["moved"]
  if (isText) return [use.added > 0 ? "addedLines" : use.flags & Names.LINE ? "goneLines" : "gonePhrases"]
  if (use.flags & Names.VERSION && use.added === 0) return ["goneVersion"]
  if (fate === "gone") return ["goneSum", "orphanedDefinition"]
  if (fate === "edited") return [use.removedFlags & Names.DEFINED ? "redefined" : "edited", "definesEdited"]
  return [fate, fate === "fewer" ? "definesEdited" : "definesArrived"]
}

/** The names on the line of each new name and on the two lines around it. */
const neighboursOf = (mentions: ReadonlyArray<DiffMention>): ReadonlySet<Names.Name> => {
  const names = new Set<Names.Name>()
  for (const { use } of mentions) {
    const { hunk, indexInHunk = 0 } = use.site ?? {}
    for (const line of hunk?.lines.slice(Math.max(0, indexInHunk - 1), indexInHunk + 2) ?? [])
      Names.scan(line.slice(1), (name) => names.add(name))
  }
  return names
}

const relationOf = (column: keyof SharedNameFeatures, { fate }: DiffMention): keyof typeof WORTH => {
  if (column.startsWith("gone") && fate === "gone") return "removed"
  if (column === "redefined") return "redefined"
  return fate === "nearby" ? "nearby" : "changed"
}

/** How well a shared name explains a suggestion, by what the change did with it. */
const WORTH = { removed: 1, redefined: 0.7, changed: 0.4, nearby: 0.2 }

/** An identifier that the change takes out of code, and that only prose still holds. */
const isLeftInProse = ({ corpus, ids }: JudgedChange, { use, changedFile, holders }: DiffMention): boolean =>
  (use.flags & Names.PLAIN) === 0 &&
  (use.removedFlags & Names.IN_CODE) !== 0 &&
  changedFile.pathInfo.role === "code" &&
  holders.length <= 8 &&
  Array.from(holders, fileOf).every((file) => ids.has(file) || isProse(roleOf(corpus.pathOf(file) ?? "")))

export const gather = (change: JudgedChange): Sheet<SharedNameFeatures> => {
  const { mentions, ids, changedFiles } = change
  const sheet = new Sheet(blank)
  const besideNew = neighboursOf(mentions.filter(isNew))
  const besideDangling = neighboursOf(mentions.filter(isDangling))
  const lastMember = new Map<number, unknown>()
  for (const mention of mentions) {
    const { name, changedFile, use, holders } = mention
    if (holders.length === 0 || holders.length > MOST_SEARCHED) continue
    let others = 0
    let definers = 0
    let namesakes = 0
    for (let at = 0; at < holders.length; at++) {
      const held = holders[at] ?? 0
      if (ids.has(fileOf(held))) continue
      if (countOf(held) > 0) others++
      if (flagsOf(held) & Names.DEFINED) definers++
      if (flagsOf(held) & CALLED) namesakes++
    }
    const isDropped = mention.fate === "gone" && mention.total.added === 0 && others <= MOST_HOLDERS_OF_DROPPED
    if (others > MOST_HOLDERS && definers + namesakes === 0 && !isDropped) continue
    const isPlain = (use.flags & Names.PLAIN) !== 0
    const worth = isPlain ? PLAIN_WEIGHT : use.flags & (Names.PHRASE | Names.PAIR) ? 0.5 : 1
    const [column, definerColumn] = columnsOf(mention)
    const relation = relationOf(column, mention)
    const isChanged = mention.fate !== "nearby"
    const telling =
      (WORTH[relation] * (isPlain ? 0.25 : isIdentifier(mention) ? 1 : use.flags & Names.PHRASE ? 0.5 : 0.8)) /
      Math.max(1, others) ** 0.3
    const _tag = relation === "removed" ? "Removed" : "Shared"
    const fact: SharedName = { _tag, changedFile, weight: telling, name, relation, holders: others }
    const isOnlyInProse = column === "goneSum" && isLeftInProse(change, mention)
    const isBesideNew = besideNew.has(name)
    const isBesideDangling = besideDangling.has(name)
    for (let at = 0; at < holders.length; at++) {
      const held = holders[at] ?? 0
      const file = fileOf(held)
      const flags = flagsOf(held)
      const defines = (flags & Names.DEFINED) !== 0 && definers <= 5
      const isNamedAfter = (flags & CALLED) !== 0 && namesakes <= 8
      const isRare = others <= MOST_HOLDERS && countOf(held) > 0
      if (!(defines || isNamedAfter || isRare || isDropped) || ids.has(file)) continue
      const row = sheet.at(file)
      if (isNamedAfter) row.calledInDiff += ((isChanged ? 1 : 0.3) * worth) / namesakes
      if (defines && definerColumn) row[definerColumn] += worth / definers / Math.sqrt(others)
      if (defines && isBesideDangling) row.definesBesideDangling += worth / definers
      if (isNamedAfter && isBesideNew) row.calledBesideNew += 1 / namesakes
      if (defines && isChanged && changedFile.pathInfo.role === "test") row.definesForTests += worth / definers
      if (isDropped && !isRare) row.goneButCommon += worth / others
      if (defines && relation !== "removed") sheet.note(file, { ...fact, relation: "defines", weight: 1.2 * telling })
      if (isDropped || isRare) sheet.note(file, fact)
      if (!isRare) continue
      if (isOnlyInProse) row.goneFromCode++
      const weight = worth / others
      row[column] += weight
      if (column === "goneSum") {
        row.goneBest = Math.max(row.goneBest, weight)
        if (flags & use.removedFlags & Names.IN_CODE) row.goneInCode += weight
        if (use.removedFlags & Names.DEFINED && definers === 0) row.goneDefinition += weight
      }
      if (column === "goneLines") row.goneLineBest = Math.max(row.goneLineBest, weight)
      if (isBesideNew) row.besideNew += weight
      if (isBesideDangling) row.besideDangling += weight
      if (changedFile.pathInfo.role === "test") row.namesOfTests += weight
      if (changedFile === changedFiles[0]) row.namesOfMain += weight
      if (lastMember.get(file) !== changedFile) row.nameFiles += 1 / changedFiles.length
      lastMember.set(file, changedFile)
      row.nameTotal += isChanged ? weight : weight / 2
      row.nameCount++
      row.nameDensity += weight * Math.log(countOf(held))
      if (isChanged) row.nameBest = Math.max(row.nameBest, weight)
    }
  }
  return sheet
}
