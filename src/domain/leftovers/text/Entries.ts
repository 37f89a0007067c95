/** Reads a file as a list of keys, variables, sentences or rows, so that it can be compared with a possible twin. */
import type { EntryLines, TextFile } from "./TextFile.ts"

const firstLines = (lines: ReadonlyArray<string>, entriesOf: (line: string) => ReadonlyArray<string>): EntryLines => {
  const entries = new Map<string, number>()
  for (const [index, line] of lines.entries())
    for (const entry of entriesOf(line)) if (!entries.has(entry)) entries.set(entry, index)
  return entries
}

const KEY = /^(\s*)(?:<string name=|msgid |(?=\S+\s*[:=])|(?="[^"]*"\s*[:=]))(?:"([^"]+)"|'([^']+)'|([\w.-]+))/
/** Each language has plural forms of its own. */
const PLURAL_FORM = /(^|_)(zero|one|two|few|many|plural)$/
/** Starts a YAML block scalar, whose lines are not keys. */
const OPENS_A_TEXT = /:\s*[|>][-+]?\s*$/

/**
 * The keys of a catalogue in JSON, YAML, properties or code, each joined to the keys that it is indented under. The key
 * at the top is left out if it is the file's language, as in Rails.
 */
export const keys = (file: TextFile): EntryLines => {
  const above: Array<{ readonly indent: number; readonly key: string }> = []
  let textIndent = Number.POSITIVE_INFINITY
  return firstLines(file.code(), (line) => {
    const [, spaces, ...spellings] = KEY.exec(line) ?? []
    const key = spellings.find(Boolean)
    if (spaces === undefined || key === undefined || spaces.length > textIndent) return []
    textIndent = OPENS_A_TEXT.test(line) ? spaces.length : Number.POSITIVE_INFINITY
    while ((above.at(-1)?.indent ?? -1) >= spaces.length) above.pop()
    if (spaces === "" && file.name.split(/[/.]/).includes(key)) return []
    above.push({ indent: spaces.length, key })
    return PLURAL_FORM.test(key) ? [] : [above.map((each) => each.key).join(".")]
  })
}

/** The variables that a file lists, each at the start of a line, even one that is commented out. */
export const variables = (file: TextFile): EntryLines =>
  firstLines(
    file.lines(),
    (line) => /^\W*(?:export |ENV |ARG )?([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)["'`]*\s*(?:[:=|,]|$)/.exec(line)?.slice(1) ?? [],
  )

const HAS_WORDS = /\w{3}.*\w{2}/

/** The lines of prose that have words in them, and so are not rules, fences or blank. */
export const sentences = (file: TextFile): EntryLines =>
  firstLines(file.lines(), (line) => (HAS_WORDS.test(line) ? [line.trim()] : []))

const ROW = /^\s*(?:[-*|]|\d+\.) /

/** The rows of each table and each list in some prose. */
export const rowsOfLists = (file: TextFile): ReadonlyArray<ReadonlyArray<string>> =>
  file
    .text()
    .split(/\n\s*\n/)
    .map((block) => block.split("\n").flatMap((line) => (ROW.test(line) && HAS_WORDS.test(line) ? line.trim() : [])))
    .filter(({ length }) => length > 0)
