/** Shows each file of a tree to the searches that it concerns, so that all searches share one pass over the tree. */

import { isText } from "../git/Binary.ts"
import * as Limits from "../Limits.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import type { Search } from "./Search.ts"
import * as TextFile from "./text/TextFile.ts"
import * as WordFinder from "./text/WordFinder.ts"
import * as Words from "./text/Words.ts"

/** Words the note on files that were too large to search. */
export const skippedFiles = (names: ReadonlyArray<string>): string =>
  `Not searched for leftovers, since they are larger than ${Limits.inMebibytes(Limits.searchedFileBytes)}: ${Text.listSome(names, 3, Text.fileName)}.`

export interface Sweep {
  /** Whether some search looks for phrases, which any file may have. If not, only `namedFiles` need be read. */
  readonly needsEveryFile: boolean
  readonly namedFiles: ReadonlySet<string>
  /** Shows one file to the searches that it concerns. The caller may then reuse `bytes`. */
  readonly read: (name: string, bytes: Buffer) => void
}

interface WantedPhrase {
  readonly search: Search
  readonly phrase: string
}

/** A phrase has U+FFFD where its file had bytes that are not UTF-8, so only the parts between those can be compared. */
const hasPhrase = (bytes: Buffer, phrase: string): boolean =>
  phrase.split("\ufffd").every((part) => bytes.includes(part))

const LINE_FEED = 10

/** Returns a function that gives the index of the line at an offset. It must be asked in rising order. */
const lineCounter = (bytes: Buffer): ((offset: number) => number) => {
  let lineIndex = 0
  let countedTo = 0
  return (offset) => {
    for (; countedTo < offset; countedTo++) if (bytes[countedTo] === LINE_FEED) lineIndex++
    return lineIndex
  }
}

export const make = (searches: ReadonlyArray<Search>): Sweep => {
  const byAnchor = new Map<string, Array<WantedPhrase>>()
  const byFile = new Map<string, Array<Search>>()
  for (const search of searches) {
    for (const phrase of new Set(search.phrases)) MultiMap.add(byAnchor, Words.anchorOf(phrase), { search, phrase })
    for (const name of search.files ?? []) MultiMap.add(byFile, name, search)
  }
  const find = WordFinder.make(byAnchor.keys())

  /** The searches that want this word in this file. Most files with a common word lack the rest of its phrase. */
  const searchesFor = (word: string, bytes: Buffer): ReadonlyArray<Search> =>
    (byAnchor.get(word) ?? [])
      .filter(({ search, phrase }) => !search.isSettled?.() && (phrase === word || hasPhrase(bytes, phrase)))
      .map(({ search }) => search)

  return {
    needsEveryFile: byAnchor.size > 0,
    namedFiles: new Set(byFile.keys()),
    read: (name, bytes) => {
      if (!isText(bytes)) return
      const found = find(bytes)
      if (found.length === 0 && !byFile.has(name)) return

      const hits = new Map<Search, Array<number>>(byFile.get(name)?.map((search) => [search, []]))
      const searchesByWord = new Map<string, ReadonlyArray<Search>>()
      const lineIndexAt = lineCounter(bytes)
      for (const { word, offset } of found) {
        const concerned = searchesByWord.get(word) ?? searchesFor(word, bytes)
        searchesByWord.set(word, concerned)
        for (const search of concerned) {
          const index = lineIndexAt(offset)
          if (hits.get(search)?.at(-1) !== index) MultiMap.add(hits, search, index)
        }
      }
      if (hits.size === 0) return
      const file = TextFile.make(name, Buffer.from(bytes))
      for (const [search, indexes] of hits) search.see(file, indexes)
    },
  }
}
