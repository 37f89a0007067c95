/** Artifact text to a value, allowing what people leave in JSON: a BOM, comments and trailing commas. */
import * as Result from "effect/Result"
import { type ParseError, parse } from "jsonc-parser"
import * as Limits from "../Limits.ts"
import * as Text from "../Text.ts"
import * as JsonScan from "./JsonScan.ts"

export interface Position {
  readonly line: number
  readonly column: number
}

const [LINE_FEED, RETURN] = [10, 13]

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

/** Gives the position of each offset, which must come in rising order. It keeps no table, since a file may be all line ends. */
export const positionsIn = (text: string): ((offset: number) => Position) => {
  let [at, line, lineStart] = [0, 1, 0]
  return (offset) => {
    for (; at < offset; at++) {
      const code = text.charCodeAt(at)
      if (code !== LINE_FEED && (code !== RETURN || text.charCodeAt(at + 1) === LINE_FEED)) continue
      line++
      lineStart = at + 1
    }
    return { line, column: offset - lineStart + 1 }
  }
}

const explain = (text: string, offset: number): string => {
  const { line, column } = positionsIn(text)(offset)
  const rest = text.slice(offset, offset + 200)
  const found = HINTS.find(([pattern]) => pattern.test(rest))?.[1]
  return `line ${line}, column ${column}: found ${found ?? `unexpected ${Text.quote(rest.split(/[\r\n]/)[0] ?? "", 24)}`}`
}

const withinLimits = (text: string): Result.Result<string, string> =>
  Result.flatMap(
    // The pattern for a string runs out of stack on these.
    Result.try({ try: () => JsonScan.isTooDeep(text), catch: () => "one of its strings has millions of backslashes" }),
    (tooDeep) => (tooDeep ? Result.fail(TOO_DEEP) : Result.succeed(text)),
  )

const SPACE = "[ \\t\\r\\n]"
const LONG_SPACE = 64

/** A stretch with no long run of white space outside its strings and comments, and then any such run. */
const STRETCH = new RegExp(
  String.raw`((?:${JsonScan.STRING}?|${JsonScan.COMMENT}|[^"/ \t\r\n]+|${SPACE}{1,${LONG_SPACE}}(?!${SPACE})){0,999})(${SPACE}*)`,
  "g",
)

/** The parser is very slow over white space and quick over a comment, so each long run becomes a comment of its length. */
const withQuickSpace = (text: string): string =>
  text.replace(STRETCH, (found, rest: string, space: string) =>
    space.length > LONG_SPACE ? `${rest}\n/*${space.slice("\n/**/".length)}*/` : found,
  )

const leniently = (text: string): Result.Result<unknown, string> => {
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
    Result.try((): unknown => parse(withQuickSpace(unmarked(text)), stopAtFirst, { allowTrailingComma: true })),
  )
  return parsed === undefined ? Result.fail(explain(text, offset)) : Result.succeed(parsed)
}

export const toStrictValue = (text: string): Result.Result<unknown, unknown> =>
  Result.try((): unknown => JSON.parse(unmarked(text)))

export const toValue = (text: string): Result.Result<unknown, string> =>
  Result.flatMap(withinLimits(text), () => Result.orElse(toStrictValue(text), () => leniently(text)))
