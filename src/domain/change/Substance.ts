/** Finds what a diff really changes, ignoring white space and lines that only moved. */
import type { Hunk } from "./Hunk.ts"

export interface ChangedLines {
  readonly added: ReadonlyArray<string>
  readonly removed: ReadonlyArray<string>
}

/** Keeps one space between two words, since `a b` is not `ab`, and drops all other white space. */
export const withoutWhiteSpace = (text: string): string =>
  text.replace(/[ \t\r\n\f\v]+/g, " ").replace(/(?<!\w) | (?!\w)/g, "")

export const differOnlyInWhiteSpace = (one: string, other: string): boolean =>
  one === other || withoutWhiteSpace(one) === withoutWhiteSpace(other)

/** Like `differOnlyInWhiteSpace`, for two files in any encoding. Binary files must be equal byte for byte. */
export const bytesDifferOnlyInWhiteSpace = (one: Buffer, other: Buffer): boolean =>
  one.equals(other) || (!one.includes(0) && differOnlyInWhiteSpace(one.toString("latin1"), other.toString("latin1")))

/** Whether hunks change nothing but indentation, line breaks, line endings and blank lines. */
export const changeOnlyWhiteSpace = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): boolean =>
  hunks.every(({ lines }) => {
    const hasText = (mark: string): boolean =>
      lines.some((line) => line.length > 1 && line[0] === mark && line.trimEnd().length > 1)
    const addsText = hasText("+")
    const removesText = hasText("-")
    if (!addsText || !removesText) return addsText === removesText
    const textWithout = (mark: string): string =>
      lines.flatMap((line) => (line[0] === mark ? [] : line.slice(1))).join("\n")
    return differOnlyInWhiteSpace(textWithout("+"), textWithout("-"))
  })

/** Splits hunks into runs of consecutive changed lines. */
const editsIn = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): ReadonlyArray<ChangedLines> =>
  hunks.flatMap(({ lines }) => {
    const edits: Array<{ added: Array<string>; removed: Array<string> }> = []
    lines.forEach((line, index) => {
      if (line[0] === " ") return
      if ((lines[index - 1]?.[0] ?? " ") === " ") edits.push({ added: [], removed: [] })
      edits.at(-1)?.[line[0] === "+" ? "added" : "removed"].push(line.slice(1))
    })
    return edits
  })

/** Whether an edit changes only indentation or line breaks. */
const isLayout = ({ added, removed }: ChangedLines): boolean =>
  differOnlyInWhiteSpace(added.join("\n"), removed.join("\n"))

/**
 * Returns the lines that hunks add and remove, without their white space. Blank lines and edits of layout are left out.
 */
export const linesChangedBy = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): ChangedLines => {
  const edits = editsIn(hunks).filter((edit) => !isLayout(edit))
  const linesOn = (side: keyof ChangedLines): ReadonlyArray<string> =>
    edits.flatMap((edit) => edit[side].map(withoutWhiteSpace)).filter((line) => line !== "")
  return { added: linesOn("added"), removed: linesOn("removed") }
}

/**
 * Returns a filter that drops the given lines, each at most as many times as it occurs in `lines`. The filter keeps
 * count.
 */
export const cancelling = (lines: ReadonlyArray<string>): ((line: string) => boolean) => {
  const counts = new Map<string, number>()
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1)
  return (line) => {
    const count = counts.get(line) ?? 0
    if (count > 0) counts.set(line, count - 1)
    return count === 0
  }
}

/** Drops each line that is removed in one place and added in another, whether in one file or across two. */
export const withoutMoves = <File extends ChangedLines>(files: ReadonlyArray<File>): ReadonlyArray<File> => {
  const isNew = cancelling(files.flatMap(({ removed }) => removed))
  const isGone = cancelling(files.flatMap(({ added }) => added))
  return files.map((file) => ({ ...file, added: file.added.filter(isNew), removed: file.removed.filter(isGone) }))
}
