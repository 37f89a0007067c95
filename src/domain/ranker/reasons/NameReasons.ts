/** States that a partner has a name from the diff, once the diff and both files' texts bear it out. */
import * as Hunk from "../../change/Hunk.ts"
import { isProse, pathInfoOf, roleOf } from "../../paths/Role.ts"
import * as Text from "../../Text.ts"
import type { Use } from "../Digest.ts"
import type { FileMention, SharedName } from "../Fact.ts"
import type { JudgedFile } from "../JudgedChange.ts"
import * as Names from "../Names.ts"
import { type FactContext, here, spell } from "./FactContext.ts"
import * as TextSearch from "./TextSearch.ts"

const NOT_ONE_WORD = Names.LINE | Names.PHRASE | Names.PAIR | Names.VERSION
/** A name that is in more other files than this, and that the change only edits around, points at none of them. */
const MOST_HOLDERS = 6

const linesOf = ({ hunks = [] }: JudgedFile, side: (hunk: Hunk.Hunk) => ReadonlyArray<string>): string =>
  hunks.flatMap(side).join("\n")

/** Whether the touched file has lost every mention of it, and the change has not put it anywhere else. */
const isRemoved = (changedFile: JudgedFile, { change }: FactContext, word: string, pattern: RegExp): boolean => {
  const after = changedFile.status === "deleted" ? "" : changedFile.after
  return (
    after !== undefined &&
    TextSearch.has(linesOf(changedFile, Hunk.removed), TextSearch.exactly(word)) &&
    [after, ...change.changedFiles.map((other) => linesOf(other, Hunk.added))].every(
      (text) => !TextSearch.has(text, pattern) && !TextSearch.has(text, TextSearch.exactly(word)),
    )
  )
}

/**
 * Two files share these by chance: an ordinary word, a few words of a sentence, and a compound such as "well-known".
 */
const isCommonplace = ({ text, flags }: Use, { pathInfo }: JudgedFile, { line }: TextSearch.Occurrence): boolean => {
  if (flags & (Names.PLAIN | Names.PHRASE)) return true
  const isInSentence = isProse(pathInfo.role) || (flags & Names.IN_CODE) === 0
  return (
    isInSentence && /^[A-Za-z]+(-[a-z]+)+$/.test(text) && !line.includes(`\`${text}`) && !line.includes(`--${text}`)
  )
}

const at = ({ partner }: FactContext, { lineNumber }: TextSearch.Occurrence): string =>
  `${Text.fileName(partner)}:${lineNumber}`

const declaration = ({ name, changedFile }: SharedName, context: FactContext): string | undefined => {
  const { partner, text = "" } = context
  const use = changedFile.uses.get(name)
  if (use === undefined) return undefined
  if (use.added + use.removed === 0 || use.flags & Names.PLAIN || isProse(roleOf(partner))) return undefined
  const found = TextSearch.first(text, TextSearch.exactly(use.text), TextSearch.declares)
  return (
    found &&
    `${at(context, found)} declares ${spell(use.text)}, which is on a line changed ${here(changedFile, context)}`
  )
}

interface NameInPartner {
  readonly use: Use
  /** As the diff spells it. */
  readonly word: string
  /** Matches it in any spelling that counts as the same. */
  readonly pattern: RegExp
  readonly found: TextSearch.Occurrence
  readonly isSpeltAlike: boolean
}

/** Finds the name in the partner. Undefined if it is not there, or if two files could share it by chance. */
const findInPartner = ({ name, changedFile }: SharedName, { text = "" }: FactContext): NameInPartner | undefined => {
  const use = changedFile.uses.get(name)
  if (use === undefined) return undefined
  const word = use.text.trim()
  const pattern = use.flags & NOT_ONE_WORD ? TextSearch.exactly(word) : TextSearch.inAnyStyle(word)
  const found = TextSearch.first(text, TextSearch.exactly(word)) ?? TextSearch.first(text, pattern)
  if (found === undefined || isCommonplace(use, changedFile, found)) return undefined
  return { use, word, pattern, found, isSpeltAlike: TextSearch.has(found.spelling, TextSearch.exactly(word)) }
}

export const removedName = (fact: SharedName, context: FactContext): string | undefined => {
  const inPartner = findInPartner(fact, context)
  if (inPartner === undefined) return undefined
  const { word, pattern, found, isSpeltAlike } = inPartner
  if (!isRemoved(fact.changedFile, context, word, pattern)) return undefined
  const from = context.isFileKnown ? "" : ` from ${Text.fileName(fact.changedFile.path)}`
  return isSpeltAlike
    ? `${at(context, found)} still says ${spell(word)}, which this change removed${from}`
    : `${at(context, found)} says ${spell(found.spelling)}, and this change removed ${spell(word)}${from}`
}

export const sharedName = (fact: SharedName, context: FactContext): string | undefined => {
  const { relation, changedFile, holders } = fact
  if (relation === "defines") return declaration(fact, context)
  const inPartner = findInPartner(fact, context)
  if (inPartner === undefined) return undefined
  const { use, word, found, isSpeltAlike } = inPartner
  const location = at(context, found)
  const has = isSpeltAlike
    ? `${location} also has ${spell(word)}`
    : `${location} has ${spell(found.spelling)}, a spelling of ${spell(word)}`
  const where = here(changedFile, context)
  const isRedeclared =
    relation === "redefined" &&
    !isProse(changedFile.pathInfo.role) &&
    TextSearch.first(linesOf(changedFile, Hunk.removed), TextSearch.exactly(word), TextSearch.declares) !== undefined
  if (isRedeclared) return `${has}, whose declaration changed ${where}`
  if (holders > MOST_HOLDERS) return undefined
  if (relation !== "nearby") return `${has}, which is on a line changed ${where}`
  // A name that merely stands near the edit says little, but a whole line shows a copy of the edited code.
  return use.flags & Names.LINE && use.isInContext ? `${has}, which is next to the edit ${where}` : undefined
}

/** A title that is one ordinary word may be there by chance, so it counts only as part of a path. */
export const fileMention = ({ _tag, changedFile }: FileMention, context: FactContext): string | undefined => {
  const { text = "" } = context
  const path = _tag === "Orphaned" ? (changedFile.from ?? changedFile.path) : changedFile.path
  const { title, folder } = pathInfoOf(path)
  const isInPath = (line: string, word: string): boolean =>
    !TextSearch.isOrdinaryWord(word) || line.includes(`/${word}`)
  const found =
    TextSearch.first(text, TextSearch.exactly(path.slice(folder.length))) ??
    TextSearch.first(text, TextSearch.exactly(title), isInPath)
  if (found === undefined) return undefined
  const location = at(context, found)
  if (_tag === "Mentions") return `${location} mentions ${spell(found.spelling)}, the name of ${Text.fileName(path)}`
  const fate = changedFile.from === undefined ? "removed" : "moved"
  return `${location} still says ${spell(found.spelling)}, and this change ${fate} ${Text.fileName(path)}`
}
