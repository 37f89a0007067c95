/** One version of one file, with the views of it that searches need. Each view is made on first use. */

import { isText } from "../../git/Binary.ts"
import { once } from "../../Lazy.ts"
import * as MultiMap from "../../MultiMap.ts"
import * as Purpose from "../../paths/Purpose.ts"
import * as PastRecords from "./PastRecords.ts"
import * as Syntax from "./Syntax.ts"

/** Each entry of a list, with the index of the first line that has it. */
export type EntryLines = ReadonlyMap<string, number>

export interface TextFile {
  /** From the top of the checkout. */
  readonly name: string
  readonly purpose: Purpose.Purpose
  readonly text: () => string
  readonly lines: () => ReadonlyArray<string>
  /** The same lines with their comments removed. For prose, they are unchanged. */
  readonly code: () => ReadonlyArray<string>
  /** Those lines as one text, which is far quicker to search. */
  readonly codeText: () => string
  /** Whether the whole file is data or a record of the past. */
  readonly isNeverUpdated: () => boolean
  /** Reads the file as a list of entries. Each reader runs once, however many searches ask. */
  readonly view: (make: (file: TextFile) => EntryLines) => EntryLines
  /** Whether the line at this index is one that people keep up to date: it is neither data nor a record of the past. */
  readonly isKeptCurrent: (index: number) => boolean
}

/** A longer line is minified or is data. */
const LONGEST_LINE = 1_000

const LINES_LOOKED_AHEAD = 8

const decoder = new TextDecoder()

/** Decodes leniently: bytes that are not UTF-8 spoil only their own characters. */
export const make = (name: string, bytes: Uint8Array): TextFile => {
  const purpose = Purpose.fromPath(name)
  const isProse = purpose === "doc"
  const text = once(() => decoder.decode(bytes).replaceAll("\r\n", "\n"))
  const lines = once(() => text().split("\n"))
  const isNeverUpdated = once(
    () => !Purpose.isWrittenByHand(purpose) || PastRecords.isPastRecord(name, isProse, text()),
  )
  const linesAboutThePast = once(() => (isProse ? PastRecords.linesAboutThePast(lines()) : []))
  const codeText = once(() => (isProse ? text() : Syntax.withoutComments(name, text())))
  const code = once(() => (isProse ? lines() : codeText().split("\n")))
  const views = new Map<unknown, EntryLines>()

  /** A sentence in a comment may wrap, so the comment's lines on each side count too. */
  const wordsAround = (index: number): string => {
    const isComment = (at: number): boolean => !isProse && code()[at]?.trim() === ""
    const around = isComment(index) ? [index - 1, index, index + 1].filter(isComment) : [index]
    return around.map((at) => lines()[at]).join(" ")
  }
  const file: TextFile = {
    name,
    purpose,
    text,
    lines,
    code,
    codeText,
    isNeverUpdated,
    view: (makeView) => {
      const view = views.get(makeView) ?? makeView(file)
      views.set(makeView, view)
      return view
    },
    isKeptCurrent: (index) =>
      (lines()[index] ?? "").length <= LONGEST_LINE &&
      !isNeverUpdated() &&
      !linesAboutThePast()[index] &&
      !PastRecords.speaksOfThePast(wordsAround(index)),
  }
  return file
}

/** Like `make`, but returns undefined for a file that is absent or binary. */
export const ifText = (name: string, bytes: Uint8Array | undefined): TextFile | undefined =>
  bytes !== undefined && isText(bytes) ? make(name, bytes) : undefined

/**
 * Returns the indexes of the lines that `others` has nowhere, ignoring indentation. Blank and overlong lines are
 * skipped.
 */
export const linesOnlyIn = (lines: ReadonlyArray<string>, others: ReadonlyArray<string>): ReadonlyArray<number> => {
  // Most lines of two versions come in the same order. Walking both at once leaves few that need a look-up.
  const unmatched = new Map<string, Array<number>>()
  let next = 0
  for (const [index, line] of lines.entries()) {
    const ahead = line === others[next] ? 0 : others.slice(next, next + LINES_LOOKED_AHEAD).indexOf(line)
    if (ahead >= 0) next += ahead + 1
    else if (line.length <= LONGEST_LINE && line.trim() !== "") MultiMap.add(unmatched, line.trim(), index)
  }
  const lengths = new Set(Array.from(unmatched.keys(), ({ length }) => length))
  for (const other of unmatched.size === 0 ? [] : others) {
    const trimmed = other.trim()
    if (lengths.has(trimmed.length)) unmatched.delete(trimmed)
  }
  return [...unmatched.values()].flat().sort((left, right) => left - right)
}
