/**
 * Tells a file's comments and strings from the rest of its code, in any language. Its extension picks the syntax. Where
 * it errs, it takes a comment for code, since a name in code counts as still in use and is not reported.
 */
import { basename } from "../../paths/Parts.ts"

const STRING = String.raw`"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'|\x60[^\x60\n]{0,500}\x60`
const LONG_STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`

/** The first group is a comment. Strings and addresses are matched too, so that no comment is seen inside them. */
const commentsLike = (comment: RegExp): RegExp =>
  new RegExp(String.raw`(${comment.source})|${LONG_STRING}|${STRING}|\w://`, "gm")

const SYNTAXES: ReadonlyArray<readonly [names: RegExp, comments: RegExp]> = [
  // A long string that stands alone is documentation.
  [/\.(py|pyi|jl)$/i, commentsLike(/^[ \t]*(?=r?""")(?<![(,=[]\s{0,200})r?"""[\s\S]*?"""|#.*/)],
  [
    /\.(rb|rake|exs?|sh|bash|zsh|fish|p[lm]|r|ya?ml|toml|cfg|ini|conf|tcl|ps1|nix|in|a[mc]|mk|cmake|tf|properties)$|^(\.[^.]*$|\.env|[^.]*$|Dockerfile)/i,
    commentsLike(/(?<![^\s;])#(?![{[]).*/),
  ],
  [/\.(sql|lua|hs|elm)$/i, commentsLike(/--.*/)],
  [/\.(el|lisp|clj|scm)$/i, commentsLike(/;.*/)],
  [/\.(html|xml|erb)$/i, commentsLike(/<!--[\s\S]*?-->/)],
]
/**
 * A block comment of several lines must open its line. Elsewhere those two characters are more often part of a glob.
 */
const LIKE_C = commentsLike(/(?<!\\)\/\/.*|^[ \t{]*\/\*[\s\S]*?\*\/|\/\*\s.*?\*\//)

/** Removes the comments from a text, and keeps every line at its index. */
export const withoutComments = (name: string, text: string): string => {
  const base = basename(name)
  const comments = SYNTAXES.find(([names]) => names.test(base))?.[1] ?? LIKE_C
  return text.replace(comments, (match, comment: unknown) =>
    typeof comment === "string" ? comment.replace(/[^\n]+/g, "") : match,
  )
}

const STRINGS = new RegExp(STRING, "g")

/** Returns each string in a line of code, without its quotes. */
export const stringsIn = (line: string): ReadonlyArray<string> =>
  (line.match(STRINGS) ?? []).map((quoted) => quoted.slice(1, -1))

export const withoutStrings = (line: string): string => line.replace(STRINGS, '""')

const PLACEHOLDER = /[$#]?\{[^}]*\}|%[\d.+#-]*[a-z]|\\[nt]/

/** The stretches of a string that lie between its placeholders. */
export const fixedPartsOf = (string: string): ReadonlyArray<string> => string.split(PLACEHOLDER)

const ASSERTS = /\b(expect|assert\w*|should|require\.\w+|raises|Contains|HasPrefix|want\w*)\b|\.to[A-Z]\w+\(/
const LINES_OF_AN_ASSERTION = 2

/** Whether a line of a test says what must come out, rather than what goes in. */
export const isAssertion = (lines: ReadonlyArray<string>, index: number): boolean =>
  ASSERTS.test(lines[index] ?? "") ||
  lines
    .slice(Math.max(0, index - LINES_OF_AN_ASSERTION), index)
    .some((above) => ASSERTS.test(above) && /[({[,]\s*$/.test(above))
