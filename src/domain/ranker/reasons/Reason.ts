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
import { fileMention, removedName, sharedName } from "./NameReasons.ts"
import type { Setting } from "./Setting.ts"

export interface Reason {
  /** The touched file that it follows from. */
  readonly file: string
  /** Printable. */
  readonly why: string
  /** The partner still has what the change removed, or lacks what it added, or the two are only related. */
  readonly kind: "still has" | "lacks" | "related"
  /** The floors that the candidate reaches by this evidence. */
  readonly floors: ReadonlyArray<Floors.Floor>
}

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

/** A name that proves not to be removed after all is still one that the two files share. */
const checked = (fact: Fact, setting: Setting): Pick<Reason, "why" | "kind"> | undefined => {
  const removal = fact._tag === "Removed" ? removedName(fact, setting) : undefined
  if (removal !== undefined) return { why: removal, kind: "still has" }
  const why = inWords(fact, setting)
  if (why === undefined) return undefined
  return { why, kind: fact._tag === "Orphaned" ? "still has" : fact._tag === "Family" ? "lacks" : "related" }
}

/** The evidence of a floor is tried first, and then the rest, each by weight. */
export const of = (candidate: Candidate, setting: Setting): Reason | undefined => {
  const facts = candidate.facts.toSorted((left, right) => right.weight - left.weight)
  const reached = Floors.reachedBy(candidate)
  const floorsOf = (fact: Fact): ReadonlyArray<Floors.Floor> =>
    reached.filter((floor) => fact === facts.find(({ _tag }) => _tag === floor.fact))
  for (const fact of new Set([...facts.filter((each) => floorsOf(each).length > 0), ...facts])) {
    const statement = checked(fact, setting)
    if (statement !== undefined) return { ...statement, file: fact.member.path, floors: floorsOf(fact) }
  }
  return undefined
}
