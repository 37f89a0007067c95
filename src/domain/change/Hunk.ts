/** One stretch of changed lines in a file, with the unchanged lines around it. */

export interface Hunk {
  /** Where `lines` begin in the file before and after the change, counted from 1. */
  readonly beforeStart: number
  readonly afterStart: number
  /** The nearest line above that starts with a letter, `_` or `$`, as git finds it: usually the enclosing function. */
  readonly heading: string
  /** Each starts with a space for context, `-` or `+`, and has no line ending. */
  readonly lines: ReadonlyArray<string>
}

/** The unchanged lines that a hunk keeps on each side. */
export const CONTEXT_LINES = 3

const marked =
  (mark: string) =>
  ({ lines }: Pick<Hunk, "lines">): ReadonlyArray<string> =>
    lines.flatMap((line) => (line[0] === mark ? [line.slice(1)] : []))

export const added: (hunk: Pick<Hunk, "lines">) => ReadonlyArray<string> = marked("+")
export const removed: (hunk: Pick<Hunk, "lines">) => ReadonlyArray<string> = marked("-")
