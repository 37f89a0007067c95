/** Repository text is data: these functions keep it from reading as our own words or driving a terminal. */

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" }

const unicodeEscape = (character: string): string =>
  character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")

export const isBlank = (text: string): boolean => text.trim() === ""

// Unicode property classes are slow to compile, and most text never needs them.
export const visible = (text: string): string =>
  /^[ -~]*$/.test(text) ? text : text.replace(INVISIBLE, (found) => SHORT_ESCAPES[found] ?? unicodeEscape(found))

export const squeeze = (text: string): string => text.trim().replace(/\s+/g, " ")

export const cap = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`

export const excerpt = (text: string, limit = 240): string => cap(visible(text.slice(0, limit + 1)), limit)

export const quote = (text: string, limit = 240): string =>
  `"${excerpt(text.slice(0, limit + 1).replace(/["\\]/g, "\\$&"), limit)}"`

/** A path, bare when it cannot be mistaken for anything else. */
export const fileName = (path: string): string =>
  path.length <= 300 && /^[\w@+=./[\]()$\u00c0-\u024f-]+$/.test(path) ? path : quote(path, 300)

/** One word of a POSIX shell command. */
export const shellWord = (word: string): string => {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  if (visible(word) === word) return `'${word.replaceAll("'", "'\\''")}'`
  const bytes = [...new TextEncoder().encode(word)]
  return `$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`
}

/** JSON that is lossless and still harmless to print. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(INVISIBLE, (found) => (found === "\n" ? found : unicodeEscape(found)))

export const count = (amount: number, noun: string): string =>
  `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`

export const percent = (part: number, whole: number): string =>
  whole === 0 ? "n/a" : `${((100 * part) / whole).toFixed(1)}%`

export const listSome = <A>(items: ReadonlyArray<A>, limit: number, show: (item: A) => string, glue = ", "): string =>
  items.slice(0, limit).map(show).join(glue) + (items.length > limit ? ` and ${items.length - limit} more` : "")

/** By UTF-16 code unit, so that the order is the same in every locale. */
export const byCodeUnit = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0)
