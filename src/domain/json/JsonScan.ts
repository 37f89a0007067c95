/**
 * Regular expressions that run over JSON with comments before jsonc-parser does. They skip text many times faster than
 * it reads tokens, and so keep a very large or very deep file from exhausting time or memory.
 */
import * as Limits from "../Limits.ts"

const PLAIN = String.raw`[^[\]{}"/]*`
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`
const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\/`

/** Plain text around at most `most` of these parts. The bound keeps the pattern's own stack small. */
const runOf = (most: number, ...parts: ReadonlyArray<string>): string =>
  `${PLAIN}(?:(?:${parts.join("|")})${PLAIN}){0,${most}}`

/** Matches a small list or object that nests at most this many levels. */
const nested = (levels: number): string =>
  String.raw`[[{]${levels === 1 ? runOf(20, STRING) : runOf(9, STRING, nested(levels - 1))}[\]}]`

/** Matches everything up to the next bracket: plain text, strings and comments, even unclosed ones. */
const TO_NEXT_BRACKET = new RegExp(runOf(999, `${STRING}?`, COMMENT), "y")

const ENTRY_LEVELS = 3

/** Like TO_NEXT_BRACKET, but also passes over lists and objects as small as one entry of an artifact, as most are. */
const PAST_SMALL_ENTRIES = new RegExp(runOf(999, `${STRING}?`, COMMENT, nested(ENTRY_LEVELS)), "y")

/**
 * Calls `onBracket` with each bracket's offset and the depth inside it, and stops when that returns true. At a depth
 * for which `maySkip` is true, the brackets of small lists and objects are not reported.
 */
const someBracket = (
  text: string,
  maySkip: (depth: number) => boolean,
  onBracket: (offset: number, depth: number) => boolean,
): boolean => {
  let depth = 0
  for (let at = 0; at < text.length; ) {
    const skip = maySkip(depth) ? PAST_SMALL_ENTRIES : TO_NEXT_BRACKET
    skip.lastIndex = at
    if (skip.test(text)) at = skip.lastIndex
    const opens = text[at] === "[" || text[at] === "{"
    const closes = text[at] === "]" || text[at] === "}"
    if (!opens && !closes) continue
    if (opens) depth++
    if (onBracket(at, depth)) return true
    if (closes) depth = Math.max(0, depth - 1)
    at++
  }
  return false
}

export const isTooDeep = (text: string): boolean =>
  someBracket(
    text,
    (depth) => depth + ENTRY_LEVELS <= Limits.artifactDepth,
    (_, depth) => depth > Limits.artifactDepth,
  )

export interface TextRange {
  readonly start: number
  readonly end: number
}

/** The range between the brackets of each list or object at this depth of a valid text. The root has depth 1. */
export const contentsAt = (text: string, wanted: number): ReadonlyArray<TextRange> => {
  const ranges: Array<TextRange> = []
  let start = 0
  someBracket(
    text,
    (depth) => depth >= wanted,
    (offset, depth) => {
      if (depth !== wanted) return false
      if (text[offset] === "[" || text[offset] === "{") start = offset + 1
      else ranges.push({ start, end: offset })
      return false
    },
  )
  return ranges
}

const SPACE = "[ \\t\\r\\n]"
const LONG_SPACE = 64

/** A stretch with no long run of white space outside its strings and comments, and then any such run. */
const STRETCH = new RegExp(
  String.raw`((?:${STRING}?|${COMMENT}|[^"/ \t\r\n]+|${SPACE}{1,${LONG_SPACE}}(?!${SPACE})){0,999})(${SPACE}*)`,
  "g",
)

/** Replaces a BOM with a space, which keeps every offset true. */
export const withBomAsSpace = (text: string): string => text.replace(/^\uFEFF/, " ")

/**
 * The text as jsonc-parser should get it, with every offset kept. That parser is very slow over white space and quick
 * over a comment, so each long run of white space becomes a comment of the same length.
 */
export const forParser = (text: string): string =>
  withBomAsSpace(text).replace(STRETCH, (found, rest: string, space: string) =>
    space.length > LONG_SPACE ? `${rest}\n/*${space.slice("\n/**/".length)}*/` : found,
  )
