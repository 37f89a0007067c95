/** Shows each file of a tree to the searches that it concerns, so that all searches share one pass over the tree. */
import * as Limits from "../Limits.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import type { Search } from "./Search.ts"
import * as TextFile from "./text/TextFile.ts"
import * as WordFinder from "./text/WordFinder.ts"

/** Words the note on files that were too large to search. */
export const skippedFiles = (names: ReadonlyArray<string>): string =>
  `Not searched for leftovers, since they are larger than ${Limits.inMebibytes(Limits.searchedFileBytes)}: ${Text.listSome(names, 3, Text.fileName)}.`

export interface Sweep {
  /** Whether some search looks for words, which any file may have. If not, only `namedFiles` need be read. */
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
