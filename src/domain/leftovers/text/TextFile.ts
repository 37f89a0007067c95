/** One version of one file, with the views of it that searches need. Each view is made on first use. */
import { once } from "../../Lazy.ts"
import * as Purpose from "./Purpose.ts"
import * as Records from "./Records.ts"
import * as Syntax from "./Syntax.ts"

/** Each entry of a list, with the index of the first line that has it. */
export type Entries = ReadonlyMap<string, number>

export interface TextFile {
  /** From the top of the checkout. */
  readonly name: string
  readonly purpose: Purpose.Purpose
  readonly text: () => string
  readonly lines: () => ReadonlyArray<string>
  /** The same lines without their comments. Prose has none. */
  readonly code: () => ReadonlyArray<string>
  /** Whether the whole file is data or a record of the past. */
  readonly isRecord: () => boolean
  /** Any other view, made once however many searches ask for it. */
  readonly view: (make: (file: TextFile) => Entries) => Entries
  /** Whether the line at this index is one that people keep up to date: it is neither data nor a record of the past. */
  readonly isKeptCurrent: (index: number) => boolean
}

/** A longer line is minified or is data. */
const LONGEST_LINE = 1_000

const decoder = new TextDecoder()

/** Bytes that are not UTF-8 spoil only their own characters. */
export const make = (name: string, bytes: Uint8Array): TextFile => {
  const purpose = Purpose.of(name)
  const isProse = purpose === "doc"
  const text = once(() => decoder.decode(bytes).replaceAll("\r\n", "\n"))
  const lines = once(() => text().split("\n"))
  const isRecord = once(() => !Purpose.isWrittenByHand(purpose) || Records.isRecord(name, isProse, text()))
  const recordedSections = once(() => (isProse ? Records.recordedSections(lines()) : []))
  const code = once(() => (isProse ? lines() : Syntax.withoutComments(name, text()).split("\n")))
  const views = new Map<unknown, Entries>()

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
    isRecord,
    view: (makeView) => {
      const view = views.get(makeView) ?? makeView(file)
      views.set(makeView, view)
      return view
    },
    isKeptCurrent: (index) =>
      (lines()[index] ?? "").length <= LONGEST_LINE &&
      !isRecord() &&
      !recordedSections()[index] &&
      !Records.speaksOfThePast(wordsAround(index)),
  }
  return file
}

/** Git's own test: text has no NUL among its first bytes. */
export const isText = (bytes: Uint8Array): boolean => !bytes.subarray(0, 8_000).includes(0)

/** The indexes of the lines of code in `file` that `other` does not have anywhere, indentation aside. */
export const linesNotIn = (file: TextFile | undefined, other: TextFile | undefined): ReadonlyArray<number> => {
  const known = new Set(other?.code().map((line) => line.trim()))
  return (file?.code() ?? []).flatMap((line, index) =>
    line.length > LONGEST_LINE || line.trim() === "" || known.has(line.trim()) ? [] : index,
  )
}
