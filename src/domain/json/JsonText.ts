/** Artifact text to a value, allowing what people leave in JSON: a BOM, comments and trailing commas. */
import * as Result from "effect/Result"
import { parse, visit } from "jsonc-parser"
import * as Limits from "../Limits.ts"
import * as Text from "../Text.ts"
import * as JsonScan from "./JsonScan.ts"

export interface Position {
  readonly line: number
  readonly column: number
}

const LINE_FEED = 10
const RETURN = 13

const TOO_DEEP = `it nests deeper than the limit of ${Limits.artifactDepth} levels`

const HINTS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^(<{7}|={7}|>{7})/, "an unresolved merge conflict"],
  [/^[“”‘’']/, "a quote mark that is not a straight double quote"],
  [/^\u00a0/, "a no-break space"],
  [/^"[^"\n]*\\[^"\\/bfnrtu]/, "a lone backslash in a string (write paths with /)"],
  [/^$/, "the end of the file, too early"],
]

/**
 * Gives a function from an offset to its line and column. The offsets must come in rising order: it reads on from the
 * last one, since a table of lines could be as large as the file.
 */
export const positionsIn = (text: string): ((offset: number) => Position) => {
  let at = 0
  let line = 1
  let lineStart = 0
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
    // The scan throws when its pattern for a string runs out of stack.
    Result.try({ try: () => JsonScan.isTooDeep(text), catch: () => "one of its strings has millions of backslashes" }),
    (tooDeep) => (tooDeep ? Result.fail(TOO_DEEP) : Result.succeed(text)),
  )

const LENIENT = { allowTrailingComma: true }

/** Stops at the first error. Left to itself, the parser would collect every error of a file that is not JSON at all. */
const firstErrorIn = (text: string): number | undefined => {
  let first: number | undefined
  const onError = (_code: unknown, offset: number): never => {
    first = offset
    throw new SyntaxError()
  }
  Result.try(() => visit(text, { onError }, LENIENT))
  return first
}

const leniently = (text: string): Result.Result<unknown, string> => {
  if (Text.isBlank(text)) return Result.fail("line 1: the file is empty")
  return Result.try({ try: () => JsonScan.forParser(text), catch: () => explain(text, 0) }).pipe(
    Result.flatMap((prepared) => {
      const offset = firstErrorIn(prepared)
      return offset === undefined ? Result.succeed(parse(prepared, [], LENIENT)) : Result.fail(explain(text, offset))
    }),
  )
}

export const toStrictValue = (text: string): Result.Result<unknown, unknown> =>
  Result.try((): unknown => JSON.parse(JsonScan.withBomAsSpace(text)))

export const toValue = (text: string): Result.Result<unknown, string> =>
  Result.flatMap(withinLimits(text), () => Result.orElse(toStrictValue(text), () => leniently(text)))
