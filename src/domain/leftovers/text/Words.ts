/**
 * Finds many words in a text in one pass, at a cost that does not grow with their number. A word is a run of ASCII
 * letters, digits and underscores, or a dotted number such as 1.20.3, which may stand inside a longer run.
 */

const WORD = /\d+(?:\.\d+)+|\w+/g
const DOTTED_NUMBER = /\d+(?:\.\d+)+/g

/** The longest word of a phrase, by which to find the lines that may hold the whole phrase. */
export const anchorOf = (phrase: string): string =>
  [...(phrase.match(WORD) ?? []), ...(phrase.match(DOTTED_NUMBER) ?? [])].reduce(
    (longest, word) => (word.length > longest.length ? word : longest),
    "",
  )

/** The parts of a name in lower case, whether it is written in camel case or with separators. */
export const partsOf = (name: string): ReadonlyArray<string> =>
  (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((part) => part.toLowerCase())

export const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&")

const CONTINUES_A_NAME = /^-?\w/
/** The letter of an escape such as \n is no part of the name after it. */
const LEADS_INTO_A_NAME = /(?<!\\)\w$|\w-$/

const lineAround = (text: string, at: number): string => {
  const end = text.indexOf("\n", at)
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? text.length : end)
}

/**
 * Whether a text has this exact spelling: not as a part of a longer name, or of one that is joined with dashes. With
 * `counts`, only on a line that passes it.
 */
export const hasWhole = (text: string, spelling: string, counts?: (line: string) => boolean): boolean => {
  for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
    const end = at + spelling.length
    if (
      !LEADS_INTO_A_NAME.test(text.slice(Math.max(0, at - 2), at)) &&
      !CONTINUES_A_NAME.test(text.slice(end, end + 2)) &&
      (counts?.(lineAround(text, at)) ?? true)
    )
      return true
  }
  return false
}

/** Whether most of the first line's words are in the second too. */
export const isMostlyIn = (line: string, other: string): boolean => {
  const words = line.match(/\w+/g) ?? []
  const others = new Set(other.match(/\w+/g))
  return 2 * words.filter((word) => others.has(word)).length > words.length
}

const LINE_FEED = 10
const BACKSLASH = 92
const DOT = 46
const ZERO = 48
const FILTER_SIZE = 1 << 20

const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))))
const isDigit = (byte = 0): boolean => byte >= ZERO && byte <= ZERO + 9
const mix = (hash: number, byte: number): number => (Math.imul(hash, 31) + byte) | 0
const slotOf = (hash: number): number => (hash ^ (hash >>> 15)) & (FILTER_SIZE - 1)

/** Calls `visit` with each wanted word of a file, and its line's index from 0. */
export type Finder = (bytes: Buffer, visit: (word: string, lineIndex: number) => void) => void

/** Words are hashed as the bytes go by, so a string is made only for one whose hash is wanted. */
export const finder = (wanted: Iterable<string>): Finder => {
  const words = new Set(wanted)
  const filter = new Uint8Array(FILTER_SIZE)
  for (const word of words) filter[slotOf(Buffer.from(word).reduce(mix, 0))] = 1

  return (bytes, visit) => {
    let lineIndex = 0
    let numberEnd = 0
    const offer = (start: number, end: number): void => {
      const word = bytes.toString("latin1", start, end)
      if (words.has(word)) visit(word, lineIndex)
    }
    const offerNumberAround = (dot: number): void => {
      let start = dot
      while (isDigit(bytes[start - 1])) start--
      numberEnd = dot
      while (isDigit(bytes[numberEnd]) || (bytes[numberEnd] === DOT && isDigit(bytes[numberEnd + 1]))) numberEnd++
      offer(start, numberEnd)
    }
    for (let at = 0; at < bytes.length; at++) {
      let byte = bytes[at] ?? 0
      if (WORD_BYTES[byte] === 1) {
        const start = at
        let hash = 0
        while (WORD_BYTES[byte] === 1) {
          hash = mix(hash, byte)
          at++
          byte = at < bytes.length ? (bytes[at] ?? 0) : 0
        }
        if (filter[slotOf(hash)] === 1) offer(start, at)
        if (bytes[start - 1] === BACKSLASH) offer(start + 1, at)
        if (byte === DOT && at > numberEnd && isDigit(bytes[at - 1]) && isDigit(bytes[at + 1])) offerNumberAround(at)
      }
      if (byte === LINE_FEED) lineIndex++
    }
  }
}
