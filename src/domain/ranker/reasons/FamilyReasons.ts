/** States that a partner lists a family and lacks its new member, after counting the members in the partner's text. */
import * as Text from "../../Text.ts"
import type { FamilyFact } from "../Fact.ts"
import { ageOf, type FactContext, glob, here, inBrackets, spell } from "./FactContext.ts"
import * as TextSearch from "./TextSearch.ts"

/** A file that has fewer than this share of the members that the index gave it has been rewritten since. */
const LEAST_CONFIRMED = 0.9
const LEAST_HELD = 3
const LEAST_SHARE = 0.4

/** Any text has a few ordinary words of a family by chance, so those count half. */
const worthOf = (held: ReadonlyArray<string>): number =>
  held.reduce((sum, word) => sum + (TextSearch.isOrdinaryWord(word) ? 0.5 : 1), 0)

export const family = (fact: FamilyFact, context: FactContext): string | undefined => {
  const { label, words, fresh, lineNumber, changedFile } = fact
  const { change, partner, text = "" } = context
  const least = Math.max(LEAST_HELD, LEAST_SHARE * words.length)
  if (fact.held < least || TextSearch.has(text, TextSearch.inAnyStyle(fresh))) return undefined
  const present = TextSearch.wordsIn(text)
  const held = words.filter((word) => present.has(TextSearch.fold(word)))
  if (held.length < LEAST_CONFIRMED * fact.held || worthOf(held) < least) return undefined
  const neighbour = TextSearch.first(text, TextSearch.inAnyStyle(held[0] ?? ""))
  if (neighbour === undefined) return undefined
  const listed =
    lineNumber === undefined
      ? `${glob(label)} files${inBrackets(ageOf(change))}, but not ${Text.fileName(changedFile.path)}`
      : `${Text.excerpt(label, 100)} ${here(changedFile, context)}, but not ${spell(fresh)} (line ${lineNumber})`
  const example = `see ${spell(neighbour.spelling)} on its line ${neighbour.lineNumber}`
  return `${Text.fileName(partner)} lists ${held.length} of the ${words.length} ${listed}; ${example}`
}
