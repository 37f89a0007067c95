/** Families of names in a file, each marked by a text that `--if-added` could look for. */
import * as MultiMap from "../MultiMap.ts"
import { folded, WORD } from "./Overlap.ts"

export interface NameFamily {
  readonly text: string
  /** Each name, folded, with one of its spellings in the file. */
  readonly names: ReadonlyMap<string, string>
}

/** How a name begins: `ERR_` and `ERR_HTTP_` in `ERR_HTTP_TIMEOUT`. */
const PREFIXES = [/^[A-Z][A-Z\d]+_(?=\w)/, /^[A-Z][A-Z\d]+_[A-Z\d]+_(?=\w)/]

/**
 * What opens a line that declares a name: one word and a quote, as in `{ .name = "` or `case '`; a macro, as in `XX(`;
 * or a public declaration, as in `export function`. A statement such as `if err !=` declares nothing.
 */
const DECLARATION = /^[\s{[(."']*\w[\w.]*[\s"':=(]*["'`]$|^[A-Z][A-Z_]+\($|^#define$|^(export|pub)( [a-z]+){1,2}$/
const WORDS_IN_DECLARATION = 3

/** A plain word may be in any text by chance. A name made of several words is not. */
const COMPOUND = /[a-z\d][_-][a-z]|[a-z][A-Z]|[A-Z\d]_[A-Z\d]/
const LEAST_COMPOUNDS = 5

/** Each word in a line, with each text that could mark its family. */
const markedIn = (line: string): ReadonlyArray<{ readonly text: string; readonly word: string }> =>
  [...line.matchAll(WORD)].flatMap(({ 0: word, index }, position) => {
    const opening = position <= WORDS_IN_DECLARATION ? line.slice(0, index).trim() : ""
    const prefixes = PREFIXES.flatMap((prefix) => prefix.exec(word) ?? [])
    return [...prefixes, ...(DECLARATION.test(opening) ? [opening] : [])].map((text) => ({ text, word }))
  })

/** These words as a family, or nothing if another file might hold them by chance. */
export const ifDistinctive = (text: string, words: ReadonlyArray<string>): ReadonlyArray<NameFamily> => {
  const names = new Map(words.map((word) => [folded(word), word]))
  const compounds = new Set(words.filter((word) => COMPOUND.test(word)))
  return compounds.size >= LEAST_COMPOUNDS ? [{ text, names }] : []
}

/** The families whose names another file would not hold by chance. */
export const distinctiveIn = (lines: ReadonlyArray<string>): ReadonlyArray<NameFamily> =>
  [...MultiMap.groupBy(lines.flatMap(markedIn), ({ text }) => text)].flatMap(([text, marked]) =>
    ifDistinctive(
      text,
      marked.map(({ word }) => word),
    ),
  )

/** The folded names that this text marks. */
export const namesIn = (lines: ReadonlyArray<string>, text: string): ReadonlySet<string> =>
  new Set(lines.flatMap(markedIn).flatMap((marked) => (marked.text === text ? folded(marked.word) : [])))
