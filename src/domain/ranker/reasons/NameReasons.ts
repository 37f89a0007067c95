/** States that a partner has a name from the diff, once the diff and both files' texts bear it out. */
import * as Hunk from "../../change/Hunk.ts"
import { isProse, placeOf } from "../../paths/Role.ts"
import * as Text from "../../Text.ts"
import type { Use } from "../Digest.ts"
import type { FileMention, SharedName } from "../Fact.ts"
import * as Names from "../Names.ts"
import type { Member } from "../Subject.ts"
import * as Search from "./Search.ts"
import { here, type Setting, spell } from "./Setting.ts"

const NOT_ONE_WORD = Names.LINE | Names.PHRASE | Names.PAIR | Names.VERSION
/** A name that is in more other files than this, and that the change only edits around, points at none of them. */
const MOST_HOLDERS = 6

const linesOf = ({ hunks = [] }: Member, side: (hunk: Hunk.Hunk) => ReadonlyArray<string>): string =>
  hunks.flatMap(side).join("\n")

/** Whether the touched file has lost every mention of it, and the change has not put it anywhere else. */
const isRemoved = (member: Member, { subject }: Setting, word: string, pattern: RegExp): boolean => {
  const after = member.status === "deleted" ? "" : member.after
  return (
    after !== undefined &&
    Search.has(linesOf(member, Hunk.removed), Search.exactly(word)) &&
    [after, ...subject.members.map((other) => linesOf(other, Hunk.added))].every(
      (text) => !Search.has(text, pattern) && !Search.has(text, Search.exactly(word)),
    )
  )
}

/** Two files share these by chance: an ordinary word, a few words of a sentence, and a compound such as "well-known". */
const isCommonplace = ({ text, flags }: Use, { place }: Member, { line }: Search.Occurrence): boolean => {
  if (flags & (Names.PLAIN | Names.PHRASE)) return true
  const isInSentence = isProse(place.role) || (flags & Names.IN_CODE) === 0
  return (
    isInSentence && /^[A-Za-z]+(-[a-z]+)+$/.test(text) && !line.includes(`\`${text}`) && !line.includes(`--${text}`)
  )
}

const at = ({ partner }: Setting, { lineNumber }: Search.Occurrence): string =>
  `${Text.fileName(partner)}:${lineNumber}`

const declaration = ({ name, member }: SharedName, setting: Setting): string | undefined => {
  const { partner, text = "" } = setting
  const use = member.uses.get(name)
  if (use === undefined) return undefined
  if (use.added + use.removed === 0 || use.flags & Names.PLAIN || isProse(placeOf(partner).role)) return undefined
  const found = Search.first(text, Search.exactly(use.text), Search.declares)
  return (
    found && `${at(setting, found)} declares ${spell(use.text)}, which is on a line changed ${here(member, setting)}`
  )
}

interface Sighting {
  readonly use: Use
  /** As the diff spells it. */
  readonly word: string
  /** Matches it in any spelling that counts as the same. */
  readonly pattern: RegExp
  readonly found: Search.Occurrence
  readonly isSpeltAlike: boolean
}

/** Where the partner has the name, unless that is chance. */
const sightingOf = ({ name, member }: SharedName, { text = "" }: Setting): Sighting | undefined => {
  const use = member.uses.get(name)
  if (use === undefined) return undefined
  const word = use.text.trim()
  const pattern = use.flags & NOT_ONE_WORD ? Search.exactly(word) : Search.inAnyStyle(word)
  const found = Search.first(text, Search.exactly(word)) ?? Search.first(text, pattern)
  if (found === undefined || isCommonplace(use, member, found)) return undefined
  return { use, word, pattern, found, isSpeltAlike: Search.has(found.spelling, Search.exactly(word)) }
}

export const removedName = (fact: SharedName, setting: Setting): string | undefined => {
  const sighting = sightingOf(fact, setting)
  if (sighting === undefined) return undefined
  const { word, pattern, found, isSpeltAlike } = sighting
  if (!isRemoved(fact.member, setting, word, pattern)) return undefined
  const from = setting.isFileKnown ? "" : ` from ${Text.fileName(fact.member.path)}`
  return isSpeltAlike
    ? `${at(setting, found)} still says ${spell(word)}, which this change removed${from}`
    : `${at(setting, found)} says ${spell(found.spelling)}, and this change removed ${spell(word)}${from}`
}

export const sharedName = (fact: SharedName, setting: Setting): string | undefined => {
  const { relation, member, holders } = fact
  if (relation === "defines") return declaration(fact, setting)
  const sighting = sightingOf(fact, setting)
  if (sighting === undefined) return undefined
  const { use, word, found, isSpeltAlike } = sighting
  const place = at(setting, found)
  const has = isSpeltAlike
    ? `${place} also has ${spell(word)}`
    : `${place} has ${spell(found.spelling)}, a spelling of ${spell(word)}`
  const where = here(member, setting)
  const isRedeclared =
    relation === "redefined" &&
    !isProse(member.place.role) &&
    Search.first(linesOf(member, Hunk.removed), Search.exactly(word), Search.declares) !== undefined
  if (isRedeclared) return `${has}, whose declaration changed ${where}`
  if (holders > MOST_HOLDERS) return undefined
  if (relation !== "nearby") return `${has}, which is on a line changed ${where}`
  // A name that merely stands near the edit says little, but a whole line shows a copy of the edited code.
  return use.flags & Names.LINE && use.isInContext ? `${has}, which is next to the edit ${where}` : undefined
}

/** A title that is one ordinary word may be there by chance, so it counts only as part of a path. */
export const fileMention = ({ _tag, member }: FileMention, setting: Setting): string | undefined => {
  const { text = "" } = setting
  const path = _tag === "Orphaned" ? (member.from ?? member.path) : member.path
  const { title, folder } = placeOf(path)
  const isInPath = (line: string, word: string): boolean => !Search.isOrdinaryWord(word) || line.includes(`/${word}`)
  const found =
    Search.first(text, Search.exactly(path.slice(folder.length))) ?? Search.first(text, Search.exactly(title), isInPath)
  if (found === undefined) return undefined
  const place = at(setting, found)
  if (_tag === "Mentions") return `${place} mentions ${spell(found.spelling)}, the name of ${Text.fileName(path)}`
  const fate = member.from === undefined ? "removed" : "moved"
  return `${place} still says ${spell(found.spelling)}, and this change ${fate} ${Text.fileName(path)}`
}
