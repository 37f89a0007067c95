/** Finds the code blocks of a Markdown text, so that callers can tell examples from prose. */

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+\.)\s+)?(`{3,}|~{3,})(.*)$/

export const isMarkdown = (name: string): boolean => /\.(md|mdx|mdc|markdown|[qr]md)$/i.test(name)

/**
 * Says for each line whether it belongs to a fenced code block. A block is closed only by a fence of the same character
 * that is at least as long and has nothing after it.
 */
export const fencedLines = (lines: ReadonlyArray<string>): ReadonlyArray<boolean> => {
  let opening: string | undefined
  return lines.map((line) => {
    const [, fence, rest = ""] = FENCE.exec(line) ?? []
    if (opening === undefined) {
      opening = rest.includes("`") ? undefined : fence
      return opening !== undefined
    }
    if (fence?.startsWith(opening) && rest.trim() === "") opening = undefined
    return true
  })
}
