/** The one pass over a tree that all searches share. */
import * as Limits from "../Limits.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import { wroteItself } from "./Edits.ts"
import { deadPaths } from "./kinds/DeadPaths.ts"
import { lastUses } from "./kinds/LastUses.ts"
import { oldValues } from "./kinds/OldValues.ts"
import { removedNames } from "./kinds/RemovedNames.ts"
import { sameEdit } from "./kinds/SameEdit.ts"
import { staleLockfiles } from "./kinds/StaleLockfiles.ts"
import { twins } from "./kinds/Twins.ts"
import type { Edits, Kind, Search, Sighting } from "./Search.ts"
import * as TextFile from "./text/TextFile.ts"
import * as WordFinder from "./text/WordFinder.ts"

/** A new kind of leftover is a file in kinds/, listed here. A line that two kinds find is reported by the earlier one. */
const KINDS: ReadonlyArray<Kind> = [deadPaths, removedNames, oldValues, staleLockfiles, twins, lastUses]

export interface Plan {
  readonly searches: ReadonlyArray<Search>
  /** What the change left behind, once the searches have been run. */
  readonly sightings: () => ReadonlyArray<Sighting>
}

/** This is a function of its own so that a plan does not keep the change's files in memory: an audit holds hundreds. */
const planOf = (searches: ReadonlyArray<Search>, isOwn: (sighting: Sighting) => boolean): Plan => ({
  searches,
  sightings: () => searches.flatMap((search) => search.sightings()).filter((each) => !isOwn(each)),
})

export const plan = (edits: Edits, { findsLeads } = { findsLeads: true }): Plan => {
  const searches = [...KINDS, ...(findsLeads ? [sameEdit] : [])].flatMap((kind) => kind(edits))
  return planOf(searches, wroteItself(edits))
}

/** Keeps the first sighting of old text on each line. A file may lack several things at one line. */
export const eachLineOnce = <A extends Sighting>(sightings: ReadonlyArray<A>): ReadonlyArray<A> =>
  Array.from(
    MultiMap.groupBy(
      sightings,
      ({ name, line, stale, lacking, why }) => `${name}\0${lacking ?? (stale === undefined ? why : line)}`,
    ).values(),
  ).flatMap((same) => same.slice(0, 1))

export const skippedFiles = (names: ReadonlyArray<string>): string =>
  `Not searched for leftovers, since they are larger than ${Limits.inMebibytes(Limits.searchedFileBytes)}: ${Text.listSome(names, 3, Text.fileName)}.`

export interface Sweep {
  /** False if the files that searches ask for by name are all that must be read. */
  readonly needsEveryFile: boolean
  readonly namedFiles: ReadonlySet<string>
  /** Shows one file to the searches that it concerns. The caller may then reuse `bytes`. */
  readonly read: (name: string, bytes: Buffer) => void
}

export const make = (searches: ReadonlyArray<Search>): Sweep => {
  const byWord = new Map<string, Array<Search>>()
  const byFile = new Map<string, Array<Search>>()
  for (const search of searches) {
    for (const word of new Set(search.words)) MultiMap.add(byWord, word, search)
    for (const name of search.files ?? []) MultiMap.add(byFile, name, search)
  }
  const find = WordFinder.make(byWord.keys())
  return {
    needsEveryFile: byWord.size > 0,
    namedFiles: new Set(byFile.keys()),
    read: (name, bytes) => {
      if (!TextFile.isText(bytes)) return
      const hits = new Map<Search, Array<number>>(byFile.get(name)?.map((search) => [search, []]))
      find(bytes, (word, index) => {
        for (const search of byWord.get(word) ?? [])
          if (hits.get(search)?.at(-1) !== index && !search.isSettled?.()) MultiMap.add(hits, search, index)
      })
      if (hits.size === 0) return
      const file = TextFile.make(name, Buffer.from(bytes))
      for (const [search, indexes] of hits) search.see(file, indexes)
    },
  }
}
