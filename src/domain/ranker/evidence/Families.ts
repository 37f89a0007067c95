/** Which other files list the relatives of a new name or a new file, and lack the newcomer. */
import { countOf, type FileId, fileOf, flagsOf } from "../Corpus.ts"
import { isDangling, isNew, type JudgedChange } from "../JudgedChange.ts"
import * as Names from "../Names.ts"
import { Sheet } from "../Sheet.ts"
import { familiesIn, type GrownFamily } from "./Relatives.ts"

const LEAST_RELATIVES = 3
const MOST_HOLDERS = 200
const NEARLY_ALL = 0.9

const blank = () => ({
  prefixShare: 0,
  prefixHeld: 0,
  lineShare: 0,
  lineHeld: 0,
  ownerShare: 0,
  ownerHeld: 0,
  siblingShare: 0,
  siblingHeld: 0,
  familyBest: 0,
  familySum: 0,
  familyAlone: 0,
  familyOfNew: 0,
  familyOfDangling: 0,
  familyDefined: 0,
  /** How many relatives of a new name the file lists, where that is nearly all of them. */
  prefixListed: 0,
  lineListed: 0,
  ownerListed: 0,
  siblingListed: 0,
})
export type FamilyFeatures = ReturnType<typeof blank>

/** Scores each file that has several of a family's older members, and lacks the new one. */
const tally = (sheet: Sheet<FamilyFeatures>, { corpus, ids }: JudgedChange, family: GrownFamily): void => {
  const { kind, label, changedFile, mention, fresh, words, relatives } = family
  const found = new Map<FileId, { held: number; defined: number; weight: number }>()
  let size = 0
  for (const name of relatives) {
    const holders = corpus.holders(name)
    if (holders.length > MOST_HOLDERS && kind !== "prefix") continue
    size++
    for (const held of holders) {
      if (countOf(held) === 0) continue
      const entry = found.get(fileOf(held)) ?? { held: 0, defined: 0, weight: 0 }
      found.set(fileOf(held), entry)
      entry.held++
      entry.weight += Math.min(1, 2 / Math.sqrt(holders.length))
      if (flagsOf(held) & Names.DEFINED) entry.defined++
    }
  }
  if (size < LEAST_RELATIVES) return
  for (const held of corpus.holders(Names.fromWord(fresh))) if (countOf(held) > 0) found.delete(fileOf(held))
  const listers = [...found].filter(([file, { held }]) => held >= 2 && held >= 0.15 * size && !ids.has(file))
  for (const [file, { held, defined, weight }] of listers) {
    const row = sheet.at(file)
    const share = held / (size + 1)
    const score = weight / (size + 2)
    const equals = listers.filter(([, other]) => other.held >= 0.8 * held).length
    if (share > row[`${kind}Share`]) {
      row[`${kind}Share`] = share
      row[`${kind}Held`] = held
    }
    row.familyBest = Math.max(row.familyBest, score)
    row.familySum += score
    row.familyAlone = Math.max(row.familyAlone, share / equals)
    if (mention === undefined || isNew(mention)) {
      row.familyOfNew = Math.max(row.familyOfNew, score)
      if (held >= NEARLY_ALL * size) row[`${kind}Listed`] = Math.max(row[`${kind}Listed`], held)
    }
    if (mention !== undefined && isDangling(mention)) row.familyOfDangling = Math.max(row.familyOfDangling, score)
    row.familyDefined = Math.max(row.familyDefined, defined / (size + 1))
    sheet.note(file, {
      _tag: "Family",
      changedFile,
      weight: (kind === "prefix" || kind === "sibling" ? 1.1 : 0.8) * (held / (size + 2)),
      label,
      held,
      words,
      fresh,
      lineNumber: mention?.use.site?.lineNumber,
    })
  }
}

export const gather = (change: JudgedChange): Sheet<FamilyFeatures> => {
  const sheet = new Sheet(blank)
  for (const family of familiesIn(change)) tally(sheet, change, family)
  return sheet
}
