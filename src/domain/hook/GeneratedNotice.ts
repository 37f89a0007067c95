/** Reads the "generated, do not edit" notice in a file's header, and words the advice that quotes it. */
import * as Key from "../Key.ts"
import * as Generated from "../paths/GeneratedMarks.ts"
import * as Text from "../Text.ts"

export interface GeneratedNotice {
  readonly path: string
  /** Counted from 1. */
  readonly line: number
  /** The notice, and then the nearby lines that name the source or the command. */
  readonly quotes: ReadonlyArray<string>
}

/** How many lines after the notice are searched for the file's source. */
const LINES_AROUND = 5
const NAMES_THE_SOURCE =
  /^\s*(?:[/#*;<!-]+\s*)(?=.*(?:\bsources?\W*:|\b(?:re-?generate|run|edit|template|from)\b.*[./`]\w))/i

export const read = (path: string, text: string): GeneratedNotice | undefined => {
  const notice = Generated.noticeIn(text)
  if (notice === undefined) return undefined
  const sources = text
    .split(/\r?\n/, notice.line + LINES_AROUND)
    .filter((line, index) => index + 1 !== notice.line && NAMES_THE_SOURCE.test(line))
  return { path, line: notice.line, quotes: [notice.text, ...sources.slice(0, 2).map((line) => line.trim())] }
}

export const advice = ({ path, line, quotes }: GeneratedNotice, base: string): string => {
  const name = Text.fileName(Key.relativeTo(base, path))
  const said = quotes.map((quote) => Text.quote(quote, 160)).join(" and ")
  return `NOTE: the header of ${name} (line ${line}) says ${said}. An edit by hand is lost when it is next generated: change its source, and generate it again.`
}
