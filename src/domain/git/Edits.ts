/** Recognises an edit by the lines that it adds and removes, which stay the same when git carries it to another commit. */
import * as Hash from "effect/Hash"
import { unquote } from "../patch/GitQuoting.ts"

export interface Edit {
  readonly name: string
  readonly print: number
}

export const OPTIONS: ReadonlyArray<string> = [
  "--patch",
  "--unified=0",
  "--inter-hunk-context=0",
  "--diff-algorithm=myers",
  "--no-prefix",
  "--no-renames",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=all",
]

export const parse = (patches: string): ReadonlyArray<Edit> =>
  `\n${patches}`
    .split("\ndiff --git ")
    .slice(1)
    .map((patch) => {
      const [nameTwice = "", ...lines] = patch.split("\n")
      const name = nameTwice.slice(0, (nameTwice.length - 1) / 2)
      const firstHunk = lines.findIndex((line) => line.startsWith("@@"))
      // A binary file has no hunk, but its header names the blobs.
      const changed = firstHunk < 0 ? lines : lines.slice(firstHunk).filter((line) => /^[+-]/.test(line))
      return { name: name.startsWith('"') ? unquote(name) : name, print: Hash.string(changed.sort().join("")) }
    })
