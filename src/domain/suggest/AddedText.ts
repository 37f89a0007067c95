/** Rules for a file that needs its partner only when it gains a name of some family, such as a new error code. */
import * as Hunk from "../change/Hunk.ts"
import * as MultiMap from "../MultiMap.ts"
import { isAnyOf, isSource } from "../paths/Standing.ts"
import * as Coverage from "./Coverage.ts"
import * as Families from "./Families.ts"
import { isNearCertain, isUsual, type OneWay, occasionsAmong } from "./Suggestion.ts"
import * as Works from "./Works.ts"

/** A source file, its commits, and the files that joined several of them and might list its names. */
export interface Candidate {
  readonly path: string
  readonly works: ReadonlyArray<Works.Work>
  readonly partners: ReadonlyArray<string>
}

/** A text that marks the lines of a family, and a partner that may need each new member. */
export interface Guess {
  readonly text: string
  readonly needs: string
  readonly coverage: Coverage.Coverage | undefined
}

const MOST_CANDIDATES = 400
const LEAST_TOGETHER = 3
/** The text must mark a list that grows. Where its lines are often just rewritten, the rule would fire for nothing. */
const LEAST_GROWING_SHARE = 0.7
/** With counts as the only evidence, the partner must be rare in the file's other commits. */
const MOST_OTHER_SHARE = 0.3

const mayListNames = isAnyOf("doc", "types", "schema", "translation")

/** `works` are newest first. */
export const candidates = (works: ReadonlyArray<Works.Work>, tree: ReadonlySet<string>): ReadonlyArray<Candidate> => {
  const lists = new Set([...tree].filter(mayListNames))
  return [...Works.byFile(works, tree)]
    .filter(([path, own]) => own.some(({ isRecent }) => isRecent) && isSource(path))
    .map(([path, own]) => {
      const often = [...Works.byFile(own, lists)].filter(([, { length }]) => length >= LEAST_TOGETHER)
      const support = Math.max(0, ...often.map(([, { length }]) => length))
      return { path, works: own, partners: often.map(([partner]) => partner), support }
    })
    .filter(({ support }) => support > 0)
    .sort((left, right) => right.support - left.support)
    .slice(0, MOST_CANDIDATES)
}

/** From today's files alone, so that the history is read only for the files that have a guess. */
export const guesses = (
  { path, works, partners }: Candidate,
  texts: Coverage.Texts,
  wordsIn: (path: string) => ReadonlySet<string>,
): ReadonlyArray<Guess> => {
  const together = Works.byFile(works, new Set(partners))
  const families = Families.distinctiveIn(texts.get(path)?.split("\n") ?? [])
  return families.flatMap(({ text, names }) =>
    partners.flatMap((needs) => {
      const coverage = Coverage.of("name", [...names.keys()], wordsIn(needs))
      const kept = together.get(needs) ?? []
      const countsMaySuffice = text.endsWith("_") && isNearCertain({ kept, occasions: kept })
      return coverage !== undefined || countsMaySuffice ? [{ text, needs, coverage }] : []
    }),
  )
}

/** The guesses that the file's commits bear out. `hunksOf` gives a commit's hunks in the file, if they are known. */
export const find = (
  { path, works }: Candidate,
  guessed: ReadonlyArray<Guess>,
  hunksOf: (work: Works.Work) => ReadonlyArray<Hunk.Hunk> | undefined,
): ReadonlyArray<OneWay> => {
  const linesOf = (work: Works.Work, side: (hunk: Hunk.Hunk) => ReadonlyArray<string>, text: string) =>
    (work.added.includes(path) ? [] : (hunksOf(work) ?? [])).flatMap(side).filter((line) => line.includes(text))

  const addsName = (work: Works.Work, text: string): boolean => {
    const before = Families.namesIn(linesOf(work, Hunk.removed, text), text)
    const after = Families.namesIn(linesOf(work, Hunk.added, text), text)
    return [...after].some((name) => !before.has(name))
  }

  return [...MultiMap.groupBy(guessed, ({ text }) => text)].flatMap(([text, own]) => {
    const due = new Set(works.filter((work) => linesOf(work, Hunk.added, text).length > 0))
    const occasions = occasionsAmong([...due])
    if (occasions.filter((work) => addsName(work, text)).length < LEAST_GROWING_SHARE * occasions.length) return []
    const others = works.filter((work) => !due.has(work))
    return own.flatMap(({ needs, coverage }) => {
      const isKept = ({ paths }: Works.Work): boolean => paths.includes(needs)
      const counts = { occasions, kept: occasions.filter(isKept) }
      const standsOut = isNearCertain(counts) && others.filter(isKept).length < MOST_OTHER_SHARE * others.length
      const holds = coverage === undefined ? standsOut : isUsual(counts)
      return holds ? [{ kind: "if-added", what: path, needs, text, coverage, ...counts } satisfies OneWay] : []
    })
  })
}
