/** Asks every kind of leftover what to search for after one change, and collects what those searches find. */
import * as MultiMap from "../MultiMap.ts"
import { wroteItself } from "./Edits.ts"
import { KINDS, LEAD_KINDS } from "./Kinds.ts"
import type { Edits, Search, Sighting } from "./Search.ts"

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
  const searches = [...KINDS, ...(findsLeads ? LEAD_KINDS : [])].flatMap((kind) => kind(edits))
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
