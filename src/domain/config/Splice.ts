/** Replacing one stretch of a text with another. */

export type Splice = readonly [start: number, end: number, text: string]

export const apply = (text: string, splices: ReadonlyArray<Splice>): string =>
  splices.reduce((sofar, [start, end, insert]) => sofar.slice(0, start) + insert + sofar.slice(end), text)

/** The shortest single splice that turns one text into the other. */
export const between = (from: string, to: string): Splice => {
  const most = Math.min(from.length, to.length)
  let head = 0
  let tail = 0
  while (head < most && from[head] === to[head]) head++
  while (head + tail < most && from.at(-1 - tail) === to.at(-1 - tail)) tail++
  return [head, from.length - tail, to.slice(head, to.length - tail)]
}

export const eolOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n"

export const startOfLine = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1
