/** Rules for a file that needs its partner only when a certain text is added to it, such as a new error code. */
import * as Hunk from "../change/Hunk.ts"
import * as MultiMap from "../MultiMap.ts"
import {
  byFile,
  isNearCertain,
  isRecent,
  isTestFile,
  MOST_OCCASIONS,
  type Suggestion,
  type Work,
} from "./Suggestion.ts"

/** A file whose added lines are worth reading, with its newest commits and the files that often joined them. */
export interface Candidate {
  readonly path: string
  readonly works: ReadonlyArray<Work>
  readonly partners: ReadonlyArray<string>
}

const MOST_CANDIDATES = 40
const LEAST_TOGETHER = 8
/** A partner that joins more of a file's commits than this needs no condition. */
const MOST_SHARE = 0.8
/** Many texts are tried, so one must be far too good to be luck. */
const MOST_CHANCE = 1e-3
const LEAST_GROWING_SHARE = 0.7

/** `works` are newest first. */
export const candidates = (works: ReadonlyArray<Work>, tree: ReadonlySet<string>): ReadonlyArray<Candidate> => {
  return [...byFile(works, tree)]
    .map(([path, past]) => {
      const own = past.filter(({ added }) => !added.includes(path)).slice(0, 2 * MOST_OCCASIONS)
      const often = [...byFile(own, tree)].filter(
        ([, { length }]) => length >= LEAST_TOGETHER && length <= MOST_SHARE * own.length,
      )
      const support = Math.max(0, ...often.map(([, { length }]) => length))
      return { path, works: own, partners: often.map(([partner]) => partner), support }
    })
    .filter(({ support, works }) => support > 0 && works.some(isRecent))
    .sort((left, right) => right.support - left.support)
    .slice(0, MOST_CANDIDATES)
}

/** The texts that could mark a kind of line: how it opens, and how each of its names begins. */
const textsIn = (line: string): ReadonlyArray<string> => [
  ...(/^\s*([^\s*][^*(=:"'`]{2,30}[(=:])/.exec(line)?.slice(1) ?? []),
  ...(line.match(/\b[A-Z][A-Z\d]+_(?=\w)|\b[a-z]{3,}_(?=\w)/g) ?? []),
  ...(line.match(/\b[A-Z][A-Z\d]+_[A-Z\d]+(_|\b)/g) ?? []),
]

const holding = (lines: ReadonlyArray<string>, text: string): number =>
  lines.filter((line) => line.includes(text)).length

/** The best text for each partner. `hunksOf` gives a commit's hunks in the file, if they are known. */
export const find = (
  { path, works, partners }: Candidate,
  hunksOf: (work: Work) => ReadonlyArray<Hunk.Hunk> | undefined,
): ReadonlyArray<Suggestion> => {
  const edits = works.flatMap((work) => {
    const hunks = hunksOf(work)
    return hunks ? [{ work, added: hunks.flatMap(Hunk.added), removed: hunks.flatMap(Hunk.removed) }] : []
  })
  const mentions = edits.flatMap(({ added }) => [...new Set(added.flatMap(textsIn))])
  const texts = [...MultiMap.groupBy(mentions, (text) => text)].flatMap(([text, { length }]) => {
    if (length < LEAST_TOGETHER || !/[a-z]{2}/i.test(text)) return []
    const due = edits.filter(({ added }) => holding(added, text) > 0)
    // The text must mark a list that grows, and not one line that is rewritten again and again.
    const grown = due.filter(({ added, removed }) => holding(added, text) > holding(removed, text))
    return grown.length < LEAST_GROWING_SHARE * due.length ? [] : [{ text, occasions: due.map(({ work }) => work) }]
  })
  return partners.flatMap((needs) => {
    // A test follows the code that it tests, unless the partner is a list of tests.
    if (isTestFile(path) && !isTestFile(needs)) return []
    const usual = edits.filter(({ work }) => work.paths.includes(needs)).length / edits.length
    return texts
      .flatMap(({ text, occasions }) => {
        const kept = occasions.filter(({ paths }) => paths.includes(needs))
        const chance = usual ** kept.length * occasions.length ** (occasions.length - kept.length)
        const isTelling = isNearCertain(kept, occasions) && chance < MOST_CHANCE
        return isTelling ? [{ kind: "if-added", what: path, needs, text, kept, outOf: occasions.length } as const] : []
      })
      .sort(
        (left, right) =>
          right.kept.length - left.kept.length || left.outOf - right.outOf || left.text.length - right.text.length,
      )
      .slice(0, 1)
  })
}
