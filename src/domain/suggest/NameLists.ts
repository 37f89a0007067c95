/** Finds the files that list a file's names, such as the docs and the types of its error codes. */
import { type Corpus, type FileId, fileOf } from "../ranker/Corpus.ts"
import * as Names from "../ranker/Names.ts"
import * as Text from "../Text.ts"
import * as NameFamilies from "./NameFamilies.ts"
import * as Overlap from "./Overlap.ts"

export interface NameList {
  readonly path: string
  readonly family: NameFamilies.NameFamily
  /** The names that it does not have, as the family's own file spells them. */
  readonly lacking: ReadonlyArray<string>
}

/** The `text` of one special family, which no text marks: the functions, types and constants that a file defines. */
const DEFINITIONS = ""
/** How many files are read for each family. */
const MOST_CANDIDATES = 30
const MOST_LACKING_NAMED = 3

const definedIn = (text: string): ReadonlyArray<string> => {
  const words: Array<string> = []
  Names.scan(text, (_, flags, start, end) => {
    if (flags & Names.DEFINED) words.push(text.slice(start, end))
  })
  return words
}

export const familiesIn = (text: string): ReadonlyArray<NameFamilies.NameFamily> => [
  ...NameFamilies.distinctiveIn(text.split("\n")),
  ...NameFamilies.ifDistinctive(DEFINITIONS, definedIn(text)),
]

/** The files that have most of a family's names, by the index. It may be older than the files, so `find` reads them. */
export const candidates = (corpus: Corpus, { names }: NameFamilies.NameFamily): ReadonlyArray<string> => {
  const held = new Map<FileId, number>()
  for (const name of names.keys()) {
    for (const file of Array.from(corpus.holders(Names.fromWord(name)), fileOf))
      held.set(file, (held.get(file) ?? 0) + 1)
  }
  return [...held]
    .sort(([, left], [, right]) => right - left)
    .slice(0, MOST_CANDIDATES)
    .flatMap(([file]) => corpus.pathOf(file) ?? [])
}

const heldBy = ({ family, lacking }: NameList): number => family.names.size - lacking.length

/** The longest list comes first. Of two with the same names, the one with the longer text says more about them. */
const longestFirst = (left: NameList, right: NameList): number =>
  heldBy(right) - heldBy(left) ||
  right.family.text.length - left.family.text.length ||
  Text.byCodeUnit(left.path, right.path)

/** Each of these texts that lists a family, with the longest family that it lists. */
export const find = (
  families: ReadonlyArray<NameFamilies.NameFamily>,
  texts: Overlap.Texts,
): ReadonlyArray<NameList> => {
  const wordsIn = Overlap.wordReader(texts)
  const listsIn = (path: string): ReadonlyArray<NameList> =>
    families
      .filter(({ names }) => Overlap.measure("name", [...names.keys()], wordsIn(path)) !== undefined)
      .map((family) => {
        const lacking = [...family.names].flatMap(([name, spelling]) => (wordsIn(path).has(name) ? [] : spelling))
        return { path, family, lacking }
      })
  return [...texts.keys()].flatMap((path) => listsIn(path).toSorted(longestFirst).slice(0, 1)).sort(longestFirst)
}

export const describe = (list: NameList): string => {
  const { path, family, lacking } = list
  const which = family.text === DEFINITIONS ? "that it defines" : `on its lines with ${Text.quote(family.text)}`
  const holding = `${Text.fileName(path)} has ${Text.number(heldBy(list))} of the ${Text.count(family.names.size, "name")} ${which}`
  if (lacking.length === 0) return holding
  return `${holding}, but not ${Text.listSome(lacking, MOST_LACKING_NAMED, (name) => Text.excerpt(name, 60))}`
}
