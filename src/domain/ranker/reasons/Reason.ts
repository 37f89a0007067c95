/**
 * Finds the reason to give for a candidate: the best of its facts that is true of the files as they now are, and that
 * is more than chance. A candidate with no such fact is not mentioned at all.
 */
import * as Text from "../../Text.ts"
import type { Candidate } from "../Candidates.ts"
import type { Fact } from "../Fact.ts"
import * as Floors from "../Floors.ts"
import { family } from "./FamilyReasons.ts"
import { precedents } from "./HistoryReasons.ts"
import { fileMention, sharedName } from "./NameReasons.ts"
import type { Setting } from "./Setting.ts"

export interface Reason {
  /** The touched file that it follows from. */
  readonly file: string
  /** Printable. */
  readonly why: string
  /** It is about a name that the partner lacks or still has at this moment, and not about a habit. */
  readonly isAboutText: boolean
  /** The floors that the candidate reaches by this evidence. */
  readonly floors: ReadonlyArray<Floors.Floor>
}

const ABOUT_TEXT: ReadonlySet<Fact["_tag"]> = new Set(["Family", "Removed", "Orphaned"])

const inWords = (fact: Fact, setting: Setting): string | undefined => {
  switch (fact._tag) {
    case "Removed":
    case "Shared":
      return sharedName(fact, setting)
    case "Mentions":
    case "Orphaned":
      return fileMention(fact, setting)
    case "Family":
      return family(fact, setting)
    case "Namesake":
      return `named like ${Text.fileName(fact.member.path)}`
    default:
      return precedents(fact, setting)
  }
}

/** The evidence of a floor is tried first, and then the rest, each by weight. */
export const of = (candidate: Candidate, setting: Setting): Reason | undefined => {
  const facts = candidate.facts.toSorted((left, right) => right.weight - left.weight)
  const reached = Floors.reachedBy(candidate)
  const floorsOf = (fact: Fact): ReadonlyArray<Floors.Floor> =>
    reached.filter((floor) => fact === facts.find(({ _tag }) => _tag === floor.fact))
  for (const fact of new Set([...facts.filter((each) => floorsOf(each).length > 0), ...facts])) {
    const why = inWords(fact, setting)
    if (why !== undefined)
      return { file: fact.member.path, why, isAboutText: ABOUT_TEXT.has(fact._tag), floors: floorsOf(fact) }
  }
  return undefined
}
