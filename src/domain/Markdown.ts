/** Finds the code fences of a Markdown text. What stands in one is an example, and not part of the prose. */

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+\.)\s+)?(`{3,}|~{3,})(.*)$/

export const isMarkdown = (name: string): boolean => /\.(md|mdx|mdc|markdown|[qr]md)$/i.test(name)

/** For each line, whether it is a fence or stands inside one. Only a bare fence that is as long and alike closes one. */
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
