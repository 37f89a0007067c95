/** Finds words in a file's own text. The index may be behind, and knows names only by their hashes. */
import { forRegExp } from "../../Text.ts"

export interface Occurrence {
  /** Counted from 1. */
  readonly lineNumber: number
  readonly line: string
  readonly spelling: string
}

/** Matches no part of a longer word or version number. */
const whole = (source: string, flags: string): RegExp =>
  new RegExp(String.raw`(?<![\w\u00c0-\u1fff]|\w-|\d\.(?=\d))(?:${source})(?![\w\u00c0-\u1fff]|-\w|(?<=\d)\.\d)`, flags)

export const exactly = (text: string): RegExp => whole(`${/^\d/.test(text) ? "v?" : ""}${forRegExp(text)}`, "g")

export const isOrdinaryWord = (word: string): boolean => /^[A-Za-z][a-z]*$/.test(word)

export const fold = (word: string): string => word.replace(/[-_]/g, "").toLowerCase()

/** Matches an identifier in any naming style: `retryDelay` also as `RETRY_DELAY` and `retry-delay`. */
export const inAnyStyle = (word: string): RegExp => whole(`_*${[...fold(word)].map(forRegExp).join("[-_]*")}_*`, "gi")

export const first = (
  text: string,
  pattern: RegExp,
  isWanted: (line: string, spelling: string) => boolean = () => true,
): Occurrence | undefined => {
  for (const { 0: spelling, index } of text.matchAll(pattern)) {
    const end = text.indexOf("\n", index)
    const line = text.slice(text.lastIndexOf("\n", index) + 1, end < 0 ? undefined : end)
    if (isWanted(line, spelling)) return { lineNumber: text.slice(0, index).split("\n").length, line, spelling }
  }
  return undefined
}

export const has = (text: string, pattern: RegExp): boolean => text.search(pattern) >= 0

/** Every identifier of a text, folded. */
export const wordsIn = (text: string): ReadonlySet<string> =>
  new Set(Array.from(new Set(text.match(/[\w\u00c0-\u1fff]+(?:-\w+)*/g)), fold))

const MODIFIERS = String.raw`(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|async|abstract|final|unsafe|typedef)\s+)*`
const KEYWORD = String.raw`(?:def|function\*?|func|fn|fun|class|interface|type|trait|module|const|let|var|#\s*define)\s+(?:\([^()]*\)\s*|self\.)?`
const NOT_A_TYPE = "(?!(?:return|await|new|throw|else|yield|if|assert|raise|go|defer|echo|print)\\b)"

/**
 * Whether a line of code plainly declares this word: after a keyword, as a type with a body, or as a typed function.
 */
export const declares = (line: string, word: string): boolean => {
  const name = forRegExp(word)
  const forms = [
    String.raw`${KEYWORD}${name}(?![\w.]|\s+[*&]*\w+\s*[=;,()])`,
    String.raw`(?:struct|enum)\s+${name}\s*(?:[{<(]|$)`,
    String.raw`${NOT_A_TYPE}(?:\w[\w<>[\]]*[\s*&]+){1,5}${name}\(`,
  ]
  return new RegExp(String.raw`^\s*${MODIFIERS}(?:${forms.join("|")})`).test(line.slice(0, 300))
}
