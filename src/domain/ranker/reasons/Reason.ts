/**
 * Finds the reason to give for a candidate: the best of its facts that is true of the files as they now are, and that
 * is more than chance. A candidate with no such fact is not mentioned at all.
 */
import * as Text from "../../Text.ts"
import type { Candidate } from "../Candidates.ts"
import type { Fact } from "../Fact.ts"
import * as Floors from "../Floors.ts"
import type { FactContext } from "./FactContext.ts"
import { family } from "./FamilyReasons.ts"
import { precedents } from "./HistoryReasons.ts"
import { fileMention, removedName, sharedName } from "./NameReasons.ts"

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

const inWords = (fact: Fact, context: FactContext): string | undefined => {
  switch (fact._tag) {
    case "Removed":
    case "Shared":
      return sharedName(fact, context)
    case "Mentions":
    case "Orphaned":
      return fileMention(fact, context)
    case "Family":
      return family(fact, context)
    case "Namesake":
      return `named like ${Text.fileName(fact.changedFile.path)}`
    default:
      return precedents(fact, context)
  }
}

/** Words a fact, if it is true. A name that turns out not to be removed is worded as one that the two files share. */
const checked = (fact: Fact, context: FactContext): Pick<Reason, "why" | "kind"> | undefined => {
  const removal = fact._tag === "Removed" ? removedName(fact, context) : undefined
  if (removal !== undefined) return { why: removal, kind: "still has" }
  const why = inWords(fact, context)
  if (why === undefined) return undefined
  return { why, kind: fact._tag === "Orphaned" ? "still has" : fact._tag === "Family" ? "lacks" : "related" }
}

/** Tries the facts behind a floor first, and then the rest, the weightiest first. */
export const find = (candidate: Candidate, context: FactContext): Reason | undefined => {
  const facts = candidate.facts.toSorted((left, right) => right.weight - left.weight)
  const reached = Floors.reachedBy(candidate)
  const floorsOf = (fact: Fact): ReadonlyArray<Floors.Floor> =>
    reached.filter((floor) => fact === facts.find(({ _tag }) => _tag === floor.fact))
  for (const fact of new Set([...facts.filter((each) => floorsOf(each).length > 0), ...facts])) {
    const statement = checked(fact, context)
    if (statement !== undefined) return { ...statement, file: fact.changedFile.path, floors: floorsOf(fact) }
  }
  return undefined
}
