/** Skips over JSON with comments by regular expressions, which is many times faster than reading it token by token. */
import * as Limits from "../Limits.ts"

const PLAIN = String.raw`[^[\]{}"/]*`
export const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`
export const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\/`

/** Bounded, so that the pattern's own stack stays small. */
const runOf = (most: number, ...parts: ReadonlyArray<string>): string =>
  `${PLAIN}(?:(?:${parts.join("|")})${PLAIN}){0,${most}}`

const nested = (levels: number): string =>
  String.raw`[[{]${levels === 1 ? runOf(20, STRING) : runOf(9, STRING, nested(levels - 1))}[\]}]`

/** Skips the way from one bracket to the next: plain text, strings and comments, even unclosed ones. */
const NEXT_BRACKET = new RegExp(runOf(999, `${STRING}?`, COMMENT), "y")

const ENTRY_LEVELS = 3

/** The same, also skipping lists and objects as small as one entry, which is most of them. */
const NEXT_OUTER_BRACKET = new RegExp(runOf(999, `${STRING}?`, COMMENT, nested(ENTRY_LEVELS)), "y")

const GAP = new RegExp(String.raw`[\s,:]*(?:(?:${COMMENT})[\s,:]*){0,999}`, "y")
const SCALAR = new RegExp(String.raw`${STRING}|[^\s,\]}/]+`, "y")

/** Where a sticky pattern's match from `at` ends; `at` if there is none. */
const endOf = (pattern: RegExp, text: string, at: number): number => {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : at
}

/** Measured on the text, since parsing a very deep one can exhaust the memory. */
export const isTooDeep = (text: string): boolean => {
  let depth = 0
  for (let at = 0; at < text.length && depth <= Limits.artifactDepth; ) {
    const skip = depth + ENTRY_LEVELS <= Limits.artifactDepth ? NEXT_OUTER_BRACKET : NEXT_BRACKET
    at = endOf(skip, text, at)
    const found = text[at]
    if (found === "[" || found === "{") depth++
    else if (found === "]" || found === "}") depth = Math.max(0, depth - 1)
    else continue
    at++
  }
  return depth > Limits.artifactDepth
}

/** Where the next value or closing bracket starts, past any white space, commas, colons and comments. */
export const nextToken = (text: string, from: number): number => {
  let at = endOf(GAP, text, from)
  while (text[at] === "/") at = endOf(GAP, text, at)
  return at
}

export const endOfValue = (text: string, start: number): number => {
  if (text[start] !== "[" && text[start] !== "{") return Math.max(start + 1, endOf(SCALAR, text, start))
  let at = start + 1
  for (let depth = 1; depth > 0 && at < text.length; ) {
    at = endOf(NEXT_OUTER_BRACKET, text, at)
    const found = text[at]
    if (found === "[" || found === "{") depth++
    else if (found === "]" || found === "}") depth--
    else continue
    at++
  }
  return at
}
