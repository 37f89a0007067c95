/**
 * Tells whether a diff changes anything but comments and white space. The file's extension picks the comment syntax.
 */
import type { Hunk } from "../change/Hunk.ts"
import { isProse, type PathInfo } from "../paths/Role.ts"

interface Syntax {
  /** Matches a string, as its first group, or something that does not count: a comment or white space. */
  readonly tokens: RegExp
  /** What opens and closes a comment of several lines. */
  readonly block?: readonly [string, string]
}

const STRING = String.raw`("""[\s\S]*?(?:"""|(?![\s\S]))|"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'|\x60[^\x60\n]{0,500}\x60|\w://)`

const syntax = (comments: RegExp, block?: Syntax["block"]): Syntax => ({
  tokens: new RegExp(String.raw`${comments.source}|${STRING}|[^\S\n]+|\n`, "gm"),
  block,
})

const syntaxOf = ({ role, extension }: PathInfo): Syntax => {
  const isIn = (extensions: string): boolean => extensions.split(" ").includes(extension.slice(1).toLowerCase())
  if (isProse(role)) return { tokens: /<!--.{0,500}?-->|\s+/gs }
  if (isIn("py pyi ex exs jl")) return syntax(/^[ \t]*r?"""[\s\S]*?(?:"""|(?![\s\S]))|#.*/, ['"""', '"""'])
  if (extension === "" || isIn("rb sh bash zsh pl pm r yml yaml toml cfg ini conf tcl ps1 nix in am ac mk cmake txt"))
    return syntax(/(?<![$\w{])#.*/)
  if (isIn("sql lua hs elm")) return syntax(/--.*/)
  if (isIn("el lisp clj scm")) return syntax(/;.*/)
  if (isIn("html xml svg")) return syntax(/<!--[\s\S]*?(?:-->|(?![\s\S]))/, ["<!--", "-->"])
  return syntax(
    /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|^[ \t]*# (?! *(?:define|include|if|el|endif|undef|pragma|error)).*/,
    ["/*", "*/"],
  )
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
