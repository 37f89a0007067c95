/** States that a partner lists a family and lacks its new member, after counting the members in the partner's text. */
import * as Text from "../../Text.ts"
import type { Family } from "../Fact.ts"
import * as Search from "./Search.ts"
import { ageOf, glob, here, inBrackets, type Setting, spell } from "./Setting.ts"

/** A file that has fewer than this share of the members that the index gave it has been rewritten since. */
const LEAST_CONFIRMED = 0.9
const LEAST_HELD = 3
const LEAST_SHARE = 0.4

/** Any text has a few ordinary words of a family by chance, so those count half. */
const worthOf = (held: ReadonlyArray<string>): number =>
  held.reduce((sum, word) => sum + (Search.isOrdinaryWord(word) ? 0.5 : 1), 0)

export const family = (fact: Family, setting: Setting): string | undefined => {
  const { label, words, fresh, lineNumber, member } = fact
  const { subject, partner, text = "" } = setting
  const least = Math.max(LEAST_HELD, LEAST_SHARE * words.length)
  if (fact.held < least || Search.has(text, Search.inAnyStyle(fresh))) return undefined
  const present = Search.wordsIn(text)
  const held = words.filter((word) => present.has(Search.fold(word)))
  if (held.length < LEAST_CONFIRMED * fact.held || worthOf(held) < least) return undefined
  const neighbour = Search.first(text, Search.inAnyStyle(held[0] ?? ""))
  if (neighbour === undefined) return undefined
  const members =
    lineNumber === undefined
      ? `${glob(label)} files${inBrackets(ageOf(subject))}, but not ${Text.fileName(member.path)}`
      : `${Text.excerpt(label, 100)} ${here(member, setting)}, but not ${spell(fresh)} (line ${lineNumber})`
  const example = `see ${spell(neighbour.spelling)} on its line ${neighbour.lineNumber}`
  return `${Text.fileName(partner)} lists ${held.length} of the ${words.length} ${members}; ${example}`
}
