/** Repository text is data: these functions keep it from reading as our own words or driving a terminal. */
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
 * One line, with every character that could hide or reorder text written as an escape. Unicode property classes are
 * slow to compile, so plain ASCII skips them.
 */
export const visible = (text: string): string =>
  /^[ -~]*$/.test(text)
    ? text
    : text.replace(
        invisible(),
        (found, at: number) => SHORT_ESCAPES[found] ?? (isSpelling(text, at) ? found : unicodeEscape(found)),
      )

/** Like `visible`, but it keeps line breaks and tabs. Only for a page, where the text has a box of its own. */
export const visibleLines = (text: string): string =>
  text.replace(/\r\n?/g, "\n").replace(/[^\n\t]+/g, (run) => visible(run))

export const squeeze = (text: string): string => text.trim().replace(/\s+/g, " ")

export const cap = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`

export const excerpt = (text: string, limit = 240): string => cap(visible(text.slice(0, limit + 1)), limit)

export const quote = (text: string, limit = 240): string =>
  `"${excerpt(text.slice(0, limit + 1).replace(/["\\]/g, "\\$&"), limit)}"`

/** A path, bare when it cannot be mistaken for anything else. */
export const fileName = (path: string): string =>
  path.length <= 300 && /^[\w@+=./[\]()$\u00c0-\u024f-]+$/.test(path) ? path : quote(path, 300)

/** One word of a POSIX shell command, as evidence stores it. A command that is shown to a reader uses `Shell.word`. */
export const shellWord = (word: string): string => {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  if (visible(word) === word) return `'${word.replaceAll("'", "'\\''")}'`
  const bytes = [...new TextEncoder().encode(word)]
  return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`
}

/** JSON that is lossless and still harmless to print. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(invisible(), (found) => (found === "\n" ? found : unicodeEscape(found)))

/** A whole number, with its thousands set apart. */
export const number = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",")

export const count = (amount: number, noun: string): string => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`

/** To the minute, and the same in every time zone. */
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

export const listSome = <A>(items: ReadonlyArray<A>, limit: number, show: (item: A) => string, glue = ", "): string =>
  items.slice(0, limit).map(show).join(glue) + (items.length > limit ? ` and ${items.length - limit} more` : "")

/** By UTF-16 code unit, so that the order is the same in every locale. */
export const byCodeUnit = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0)
