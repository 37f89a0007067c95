/** Reads the patches that git prints. */
import { CONTEXT_LINES, type Hunk } from "../change/Hunk.ts"
import { unquote } from "./Quoting.ts"

export interface FilePatch {
  readonly name: string
  /** The ids of its content on each side. A side on which the file is absent has an id of zeros. */
  readonly before: string
  readonly after: string
  /** Undefined for a binary file. */
  readonly hunks: ReadonlyArray<Hunk> | undefined
}

/** Spelt out, so that no git config changes the output or starts a program. */
export const OPTIONS: ReadonlyArray<string> = [
  "--patch",
  "--full-index",
  `--unified=${CONTEXT_LINES}`,
  "--inter-hunk-context=0",
  "--diff-algorithm=myers",
  "--no-prefix",
  "--no-renames",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=all",
]

const HUNK_HEADER = /^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@ ?(.*)/s

/** For a side with no lines, git gives the line before the hunk. */
const firstLine = (start: string | undefined, length: string | undefined): number =>
  Number(start) + (length === ",0" ? 1 : 0)

const hunksIn = (lines: ReadonlyArray<string>): ReadonlyArray<Hunk> => {
  const hunks: Array<Hunk & { readonly lines: Array<string> }> = []
  for (const line of lines) {
    const header = HUNK_HEADER.exec(line)
    if (header !== null) {
      const beforeStart = firstLine(header[1], header[2])
      const afterStart = firstLine(header[3], header[4])
      hunks.push({ beforeStart, afterStart, heading: header[5] ?? "", lines: [] })
    } else if (/^[ +-]/.test(line)) hunks.at(-1)?.lines.push(line.endsWith("\r") ? line.slice(0, -1) : line)
  }
  return hunks
}

/** One patch for each file whose content changes: a new mode alone gives none. */
export const parse = (output: string): ReadonlyArray<FilePatch> =>
  `\n${output}`
    .split("\ndiff --git ")
    .slice(1)
    .flatMap((patch) => {
      const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(patch) ?? []
      if (before === undefined || after === undefined) return []
      const [nameTwice = "", ...lines] = patch.split("\n")
      const isBinary = lines.some((line) => line.startsWith("Binary files "))
      const name = unquote(nameTwice.slice(0, (nameTwice.length - 1) / 2))
      return [{ name, before, after, hunks: isBinary ? undefined : hunksIn(lines) }]
    })
