/**
 * Words in names and lines. A word is a run of ASCII letters, digits and underscores, or a dotted number such as
 * 1.20.3, which may stand inside a longer run.
 */

const WORD = /\d+(?:\.\d+)+|\w+/g
const DOTTED_NUMBER = /\d+(?:\.\d+)+/g

/**
 * Returns the longest word of a phrase. A search looks for that word, and then checks each line for the whole phrase.
 */
export const anchorOf = (phrase: string): string =>
  [...(phrase.match(WORD) ?? []), ...(phrase.match(DOTTED_NUMBER) ?? [])].reduce(
    (longest, word) => (word.length > longest.length ? word : longest),
    "",
  )

/** Splits a name into its parts, in lower case: `maxRetries` and `MAX_RETRIES` both give `max` and `retries`. */
export const partsOf = (name: string): ReadonlyArray<string> =>
  (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((part) => part.toLowerCase())

const CONTINUES_A_NAME = /^-?\w/
/** The letter of an escape such as \n is no part of the name after it. */
const LEADS_INTO_A_NAME = /(?<!\\)\w$|\w-$/

const lineAround = (text: string, at: number): string => {
  const end = text.indexOf("\n", at)
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? text.length : end)
}

/**
 * Whether a text has this exact spelling, and not only as part of a longer name, even one joined with dashes. If
 * `counts` is given, only the lines that pass it are considered.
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
