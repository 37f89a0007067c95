/** Artifact text to a value, allowing what people leave in JSON: a BOM, comments and trailing commas. */
import * as Result from "effect/Result"
import { type Node, type ParseError, type ParseOptions, parse, parseTree } from "jsonc-parser"
import * as Limits from "../Limits.ts"
import * as Text from "../Text.ts"

export interface Position {
  readonly line: number
  readonly column: number
}

const TOO_DEEP = `it nests deeper than the limit of ${Limits.artifactDepth} levels`

const HINTS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^(<{7}|={7}|>{7})/, "an unresolved merge conflict"],
  [/^[“”‘’']/, "a quote mark that is not a straight double quote"],
  [/^\u00a0/, "a no-break space"],
  [/^"[^"\n]*\\[^"\\/bfnrtu]/, "a lone backslash in a string (write paths with /)"],
  [/^$/, "the end of the file, too early"],
]

/** A space in place of the BOM keeps every offset true. */
const unmarked = (text: string): string => text.replace(/^\uFEFF/, " ")

export const positionsIn = (text: string): ((offset: number) => Position) => {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length)]
  return (offset) => {
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 }
  }
}

const explain = (text: string, offset: number): string => {
  const { line, column } = positionsIn(text.slice(0, offset))(offset)
  const rest = text.slice(offset, offset + 200)
  const found = HINTS.find(([pattern]) => pattern.test(rest))?.[1]
  return `line ${line}, column ${column}: found ${found ?? `unexpected ${Text.quote(rest.split(/[\r\n]/)[0] ?? "", 24)}`}`
}

const PLAIN = String.raw`[^[\]{}"/]*`
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`
const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\/`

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

/** Where a sticky pattern's match from `at` ends; `at` if there is none. */
export const endOf = (pattern: RegExp, text: string, at: number): number => {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : at
}

/** Measured on the text, since parsing a very deep one can exhaust the memory. */
const isTooDeep = (text: string): boolean => {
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

export const withinLimits = (text: string): Result.Result<string, string> =>
  Result.flatMap(
    // The pattern for a string runs out of stack on these.
    Result.try({ try: () => isTooDeep(text), catch: () => "one of its strings has millions of backslashes" }),
    (tooDeep) => (tooDeep ? Result.fail(TOO_DEEP) : Result.succeed(text)),
  )

type Parser<A> = (text: string, errors: Array<ParseError>, options: ParseOptions) => A | undefined

const leniently = <A>(text: string, parser: Parser<A>): Result.Result<A, string> => {
  if (Text.isBlank(text)) return Result.fail("line 1: the file is empty")
  let offset = 0
  // Left to itself, the parser would go on to collect every error of a file that is not JSON at all.
  const stopAtFirst = Object.assign([], {
    push: (error: ParseError): never => {
      offset = error.offset
      throw error
    },
  })
  const parsed = Result.getOrUndefined(
    Result.try(() => parser(unmarked(text), stopAtFirst, { allowTrailingComma: true })),
  )
  return parsed === undefined ? Result.fail(explain(text, offset)) : Result.succeed(parsed)
}

/** For text that `toValue` accepts. */
export const toTree = (text: string): Result.Result<Node, string> => leniently(text, parseTree)

export const toStrictValue = (text: string): Result.Result<unknown, unknown> =>
  Result.try((): unknown => JSON.parse(unmarked(text)))

export const toValue = (text: string): Result.Result<unknown, string> =>
  Result.flatMap(withinLimits(text), () => Result.orElse(toStrictValue(text), () => leniently<unknown>(text, parse)))
