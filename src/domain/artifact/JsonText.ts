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

const nestsPast = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((member) => nestsPast(member, levels - 1)))

const leniently = <A>(
  text: string,
  parser: (text: string, errors: Array<ParseError>, options: ParseOptions) => A | undefined,
): Result.Result<A, string> => {
  if (Text.isBlank(text)) return Result.fail("line 1: the file is empty")
  const errors: Array<ParseError> = []
  // The parser recurses, so extreme nesting shows as a stack overflow.
  const parsed = Result.try({
    try: () => parser(unmarked(text), errors, { allowTrailingComma: true }),
    catch: () => TOO_DEEP,
  })
  return Result.flatMap(parsed, (value) =>
    errors[0] === undefined && value !== undefined
      ? Result.succeed(value)
      : Result.fail(explain(text, errors[0]?.offset ?? 0)),
  )
}

export const toTree = (text: string): Result.Result<Node, string> => leniently(text, parseTree)

export const toStrictValue = (text: string): Result.Result<unknown, unknown> =>
  Result.try((): unknown => JSON.parse(unmarked(text)))

export const toValue = (text: string): Result.Result<unknown, string> => {
  const strict = toStrictValue(text)
  const parsed: Result.Result<unknown, string> = Result.isSuccess(strict)
    ? Result.succeed(strict.success)
    : leniently<unknown>(text, parse)
  return Result.isSuccess(parsed) && nestsPast(parsed.success, Limits.artifactDepth) ? Result.fail(TOO_DEEP) : parsed
}
