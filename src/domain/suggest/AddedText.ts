/** Rules for a file that needs its partner only when it gains a name of some family, such as a new error code. */
import * as Hunk from "../change/Hunk.ts"
import * as MultiMap from "../MultiMap.ts"
import { isAnyOf, isSource } from "../paths/Standing.ts"
import * as CountedCommits from "./CountedCommits.ts"
import * as NameFamilies from "./NameFamilies.ts"
import * as Overlap from "./Overlap.ts"
import { isNearCertain, isUsual, type OneWay, occasionsAmong } from "./SuggestedRule.ts"

/** A source file, its commits, and the files that joined several of them and might list its names. */
export interface SourceFile {
  readonly path: string
  readonly countedCommits: ReadonlyArray<CountedCommits.CountedCommit>
  readonly partners: ReadonlyArray<string>
}

/** A text that marks the lines of a family, and a partner that may need each new member. */
export interface Guess {
  readonly text: string
  readonly needs: string
  readonly overlap: Overlap.Overlap | undefined
}

const MOST_CANDIDATES = 400
const LEAST_TOGETHER = 3
/** The text must mark a list that grows. Where its lines are often just rewritten, the rule would fire for nothing. */
const LEAST_GROWING_SHARE = 0.7
/** With counts as the only evidence, the partner must be rare in the file's other commits. */
const MOST_OTHER_SHARE = 0.3

const mayListNames = isAnyOf("doc", "types", "schema", "translation")

/** The source files that often changed with a file that could list their names. The commits are newest first. */
export const candidates = (
  countedCommits: ReadonlyArray<CountedCommits.CountedCommit>,
  tree: ReadonlySet<string>,
): ReadonlyArray<SourceFile> => {
  const lists = new Set([...tree].filter(mayListNames))
  return [...CountedCommits.byFile(countedCommits, tree)]
    .filter(([path, own]) => own.some(({ isRecent }) => isRecent) && isSource(path))
    .map(([path, own]) => {
      const often = [...CountedCommits.byFile(own, lists)].filter(([, { length }]) => length >= LEAST_TOGETHER)
      const support = Math.max(0, ...often.map(([, { length }]) => length))
      return { path, countedCommits: own, partners: often.map(([partner]) => partner), support }
    })
    .filter(({ support }) => support > 0)
    .sort((left, right) => right.support - left.support)
    .slice(0, MOST_CANDIDATES)
}

/**
 * Guesses rules from today's files alone. Patches are slow to read, so they are read only for a file that has a guess.
 */
export const guesses = (
  { path, countedCommits, partners }: SourceFile,
  texts: Overlap.Texts,
  wordsIn: (path: string) => ReadonlySet<string>,
): ReadonlyArray<Guess> => {
  const together = CountedCommits.byFile(countedCommits, new Set(partners))
  const families = NameFamilies.distinctiveIn(texts.get(path)?.split("\n") ?? [])
  return families.flatMap(({ text, names }) =>
    partners.flatMap((needs) => {
      const overlap = Overlap.measure("name", [...names.keys()], wordsIn(needs))
      const kept = together.get(needs) ?? []
      const countsMaySuffice = text.endsWith("_") && isNearCertain({ kept, occasions: kept })
      return overlap !== undefined || countsMaySuffice ? [{ text, needs, overlap }] : []
    }),
  )
}

/** The guesses that the file's commits bear out. `hunksOf` gives a commit's hunks in the file, if they are known. */
export const find = (
  { path, countedCommits }: SourceFile,
  guessed: ReadonlyArray<Guess>,
  hunksOf: (counted: CountedCommits.CountedCommit) => ReadonlyArray<Hunk.Hunk> | undefined,
): ReadonlyArray<OneWay> => {
  const linesOf = (
    counted: CountedCommits.CountedCommit,
    side: (hunk: Hunk.Hunk) => ReadonlyArray<string>,
    text: string,
  ) =>
    (counted.added.includes(path) ? [] : (hunksOf(counted) ?? [])).flatMap(side).filter((line) => line.includes(text))

  const addsName = (counted: CountedCommits.CountedCommit, text: string): boolean => {
    const before = NameFamilies.namesIn(linesOf(counted, Hunk.removed, text), text)
    const after = NameFamilies.namesIn(linesOf(counted, Hunk.added, text), text)
    return [...after].some((name) => !before.has(name))
  }

  return [...MultiMap.groupBy(guessed, ({ text }) => text)].flatMap(([text, own]) => {
    const due = new Set(countedCommits.filter((counted) => linesOf(counted, Hunk.added, text).length > 0))
    const occasions = occasionsAmong([...due])
    if (occasions.filter((counted) => addsName(counted, text)).length < LEAST_GROWING_SHARE * occasions.length)
      return []
    const others = countedCommits.filter((counted) => !due.has(counted))
    return own.flatMap(({ needs, overlap }) => {
      const isKept = ({ paths }: CountedCommits.CountedCommit): boolean => paths.includes(needs)
      const counts = { occasions, kept: occasions.filter(isKept) }
      const standsOut = isNearCertain(counts) && others.filter(isKept).length < MOST_OTHER_SHARE * others.length
      const holds = overlap === undefined ? standsOut : isUsual(counts)
      return holds ? [{ kind: "if-added", what: path, needs, text, overlap, ...counts } satisfies OneWay] : []
    })
  })
}
