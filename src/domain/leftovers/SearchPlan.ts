/** Asks every kind of leftover what to search for after one change, and collects what those searches find. */
import * as MultiMap from "../MultiMap.ts"
import { wroteItself } from "./Edits.ts"
import { brokenPaths } from "./kinds/BrokenPaths.ts"
import { lastUses } from "./kinds/LastUses.ts"
import { oldValues } from "./kinds/OldValues.ts"
import { removedNames } from "./kinds/RemovedNames.ts"
import { sameEdit } from "./kinds/SameEdit.ts"
import { staleLockfiles } from "./kinds/StaleLockfiles.ts"
import { twins } from "./kinds/Twins.ts"
import type { Edits, LeftoverKind, Search, Sighting } from "./Search.ts"

/**
 * A new kind of leftover is a file in kinds/, listed here. A line that two kinds find is reported by the earlier one.
 */
const KINDS: ReadonlyArray<LeftoverKind> = [brokenPaths, removedNames, oldValues, staleLockfiles, twins, lastUses]

export interface SearchPlan {
  readonly searches: ReadonlyArray<Search>
  /** Returns what the change left behind. Call it after a Sweep has run the searches. */
  readonly sightings: () => ReadonlyArray<Sighting>
}

/**
 * Kept apart from `make`, so that the plan's closure does not hold the change's files in memory. An audit keeps
 * hundreds of plans.
 */
const planOf = (
  searches: ReadonlyArray<Search>,
  wasWrittenByTheChange: (sighting: Sighting) => boolean,
): SearchPlan => ({
  searches,
  sightings: () => searches.flatMap((search) => search.sightings()).filter((each) => !wasWrittenByTheChange(each)),
})

export const make = (edits: Edits, { findsLeads } = { findsLeads: true }): SearchPlan => {
  const searches = [...KINDS, ...(findsLeads ? [sameEdit] : [])].flatMap((kind) => kind(edits))
  return planOf(searches, wroteItself(edits))
}

/** Drops repeats: old text is reported once for each line, and something that a file lacks once for each file. */
export const eachLineOnce = <A extends Sighting>(sightings: ReadonlyArray<A>): ReadonlyArray<A> =>
  Array.from(
    MultiMap.groupBy(
      sightings,
      ({ name, line, stale, lacking, why }) => `${name}\0${lacking ?? (stale === undefined ? why : line)}`,
    ).values(),
  ).flatMap((same) => same.slice(0, 1))
