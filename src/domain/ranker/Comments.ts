/**
 * Tells whether a diff changes anything but comments and white space. The file's extension picks the comment syntax.
 */

import type { Hunk } from "../change/Hunk.ts"
import { once } from "../Lazy.ts"
import { isProse, type PathInfo } from "../paths/Role.ts"

interface Syntax {
  /** Matches a string, as its first group, or something that does not count: a comment or white space. */
  readonly tokens: RegExp
  /** What opens and closes a comment of several lines. */
  readonly block?: readonly [string, string]
}

const STRING = String.raw`("""[\s\S]*?(?:"""|(?![\s\S]))|"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'|\x60[^\x60\n]{0,500}\x60|\w://)`

/** Each syntax is compiled on first use, since a change seldom has more than one. */
const syntax = (comments: RegExp, block?: Syntax["block"]): (() => Syntax) =>
  once(() => ({ tokens: new RegExp(String.raw`${comments.source}|${STRING}|[^\S\n]+|\n`, "gm"), block }))

/** Each pattern matches extensions, with their dot. */
const SYNTAXES: ReadonlyArray<readonly [extensions: RegExp, syntax: () => Syntax]> = [
  [/^\.(py|pyi|ex|exs|jl)$/i, syntax(/^[ \t]*r?"""[\s\S]*?(?:"""|(?![\s\S]))|#.*/, ['"""', '"""'])],
  [
    /^$|^\.(rb|sh|bash|zsh|pl|pm|r|yml|yaml|toml|cfg|ini|conf|tcl|ps1|nix|in|am|ac|mk|cmake|txt)$/i,
    syntax(/(?<![$\w{])#.*/),
  ],
  [/^\.(sql|lua|hs|elm)$/i, syntax(/--.*/)],
  [/^\.(el|lisp|clj|scm)$/i, syntax(/;.*/)],
  [/^\.(html|xml|svg)$/i, syntax(/<!--[\s\S]*?(?:-->|(?![\s\S]))/, ["<!--", "-->"])],
]

const LIKE_C = syntax(
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|^[ \t]*# (?! *(?:define|include|if|el|endif|undef|pragma|error)).*/,
  ["/*", "*/"],
)

const PROSE: Syntax = { tokens: /<!--.{0,500}?-->|\s+/gs }

const syntaxOf = ({ role, extension }: PathInfo): Syntax => {
  if (isProse(role)) return PROSE
  const compiled = SYNTAXES.find(([extensions]) => extensions.test(extension))?.[1] ?? LIKE_C
  return compiled()
}

/** For each line of a text, the earlier line that opened the comment or string of several lines in which it starts. */
const openersIn = (text: string, [open, close]: readonly [string, string]): ReadonlyArray<string | undefined> => {
  const openerAfter = (line: string, opener: string | undefined): string | undefined => {
    if (open === close) return line.split(open).length % 2 === 1 ? opener : opener === undefined ? line : undefined
    if (line.lastIndexOf(open) > line.lastIndexOf(close)) return line
    return line.includes(close) ? undefined : opener
  }
  const openers: Array<string | undefined> = [undefined]
  for (const line of text.split("\n")) openers.push(openerAfter(line, openers.at(-1)))
  return openers
}

/** `after` is the whole new text. Without it, a hunk is taken to start outside any comment. */
export const areAllThatChanges = (pathInfo: PathInfo, hunks: ReadonlyArray<Hunk>, after = ""): boolean => {
  const { tokens, block } = syntaxOf(pathInfo)
  const openers = block ? openersIn(after, block) : []
  return hunks.every(({ afterStart, lines }) => {
    const opener = openers[afterStart - 1] ?? ""
    const codeWithout = (mark: string): string =>
      [opener, ...lines.filter((line) => line[0] !== mark).map((line) => line.slice(1))]
        .join("\n")
        .replace(tokens, (_, string: unknown) => (typeof string === "string" ? string : ""))
    return codeWithout("+") === codeWithout("-")
  })
}
