/**
 * Formats text and numbers for messages. Text from a repository is escaped or quoted here, so that it can neither pass
 * for our own words nor control a terminal.
 */
import { once } from "./Lazy.ts"

/** Built on first use, since its Unicode classes would slow every start of the hook. */
const invisible = once(() => /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu)
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" }

/** Scripts whose spelling needs U+200C or U+200D. In any other, a joiner only makes two equal-looking names differ. */
const JOINING_SCRIPTS = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr"

/** Matches, at `lastIndex`, an invisible character that is part of a word or an emoji. */
const spellingPattern = once(() => {
  const letter = `[${JOINING_SCRIPTS.replace(/(\w+) ?/g, "\\p{Script=$1}")}]`
  const joiner = "[\\u200c\\u200d]"
  const picture = "\\p{Extended_Pictographic}"
  const tag = "[\\u{e0061}-\\u{e007f}]"
  const alternatives = [
    `(?<=${letter}\\p{M}{0,3})${joiner}(?=${letter})`,
    `(?<=${letter}\\p{M})${joiner}(?!${joiner})`,
    `(?<=${picture}[\\ufe0f\\p{Emoji_Modifier}]?)\\u200d(?=${picture})`,
    `(?<=(?=\\p{RGI_Emoji_Tag_Sequence})\\u{1f3f4}${tag}{0,5})${tag}`,
  ]
  return new RegExp(alternatives.join("|"), "vy")
})

const isSpelling = (text: string, at: number): boolean => {
  const pattern = spellingPattern()
  pattern.lastIndex = at
  return pattern.test(text)
}

const unicodeEscape = (character: string): string =>
  character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")

export const isBlank = (text: string): boolean => text.trim() === ""

/**
 * Returns the text on one line, with an escape for each character that could hide or reorder text. Plain ASCII is
 * returned at once, since Unicode property classes are slow to compile.
 */
export const visible = (text: string): string =>
  /^[ -~]*$/.test(text)
    ? text
    : text.replace(
        invisible(),
        (found, at: number) => SHORT_ESCAPES[found] ?? (isSpelling(text, at) ? found : unicodeEscape(found)),
      )

/**
 * Like `visible`, but keeps line breaks and tabs. Use it only on a web page, where the text has an element of its own.
 */
export const visibleLines = (text: string): string =>
  text.replace(/\r\n?/g, "\n").replace(/[^\n\t]+/g, (run) => visible(run))

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "")

/** Escapes the text, so that a regular expression matches it as it is. */
export const forRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")

/** Trims the text, and reduces each run of white space to one space. */
export const squeeze = (text: string): string => text.trim().replace(/\s+/g, " ")

/** Cuts the text to `limit` characters with an ellipsis, never in the middle of a surrogate pair. */
export const cap = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`

/** Makes repository text printable, and cuts it to `limit` characters. */
export const excerpt = (text: string, limit = 240): string => cap(visible(text.slice(0, limit + 1)), limit)

/** Like `excerpt`, in double quotes. */
export const quote = (text: string, limit = 240): string =>
  `"${excerpt(text.slice(0, limit + 1).replace(/["\\]/g, "\\$&"), limit)}"`

/** Makes a path printable. It is quoted if it is very long, or has a space or another unusual character. */
export const fileName = (path: string): string =>
  path.length <= 300 && /^[\w@+=./[\]()$\u00c0-\u024f-]+$/.test(path) ? path : quote(path, 300)

/** Quotes one word for a POSIX shell, as stored evidence needs. For a command shown to a reader, use `Shell.word`. */
export const shellWord = (word: string): string => {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  if (visible(word) === word) return `'${word.replaceAll("'", "'\\''")}'`
  const bytes = [...new TextEncoder().encode(word)]
  return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`
}

/**
 * Returns indented JSON with invisible characters escaped, so that it parses to the same value and is harmless to
 * print.
 */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(invisible(), (found) => (found === "\n" ? found : unicodeEscape(found)))

/** Formats a whole number with thousands separators. */
export const number = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",")

export const count = (amount: number, noun: string): string => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`

/** Formats a time to the minute, in UTC. */
export const moment = (millis: number): string => `${new Date(millis).toISOString().slice(0, 16).replace("T", " ")} UTC`

export const ago = (millis: number, now: number): string => {
  const minutes = Math.floor((now - millis) / 60_000)
  if (minutes < 1) return "just now"
  if (minutes < 60) return `${count(minutes, "minute")} ago`
  const hours = Math.floor(minutes / 60)
  return `${hours < 48 ? count(hours, "hour") : count(Math.floor(hours / 24), "day")} ago`
}

export const percent = (part: number, whole: number): string =>
  whole === 0 ? "n/a" : `${((100 * part) / whole).toFixed(1)}%`

/** Joins the first `limit` items, and ends with "and 3 more" if there are others. */
export const listSome = <A>(items: ReadonlyArray<A>, limit: number, show: (item: A) => string, glue = ", "): string =>
  items.slice(0, limit).map(show).join(glue) + (items.length > limit ? ` and ${items.length - limit} more` : "")

/** Compares by UTF-16 code unit, so that the order is the same in every locale. */
export const byCodeUnit = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0)
