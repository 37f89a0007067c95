/** Splits a stream into lines, holding no more than a limit of any one of them. */

/** How much is kept of each end of a line that is too long. */
const END_BYTES = 1_024
const NEWLINE = 10

export type InputLine =
  | { readonly _tag: "Whole"; readonly text: string }
  | { readonly _tag: "TooLong"; readonly head: string; readonly tail: string }

export interface Splitter {
  readonly push: (chunk: Buffer) => void
  /** Ends the line that is under way, as the end of the stream does. */
  readonly endLine: () => void
}

export const splitter = (mostBytes: number, onLine: (line: InputLine) => void): Splitter => {
  let parts: Array<Buffer> = []
  let size = 0

  const add = (part: Buffer): void => {
    parts.push(part)
    size += part.length
    if (size <= mostBytes) return
    const held = Buffer.concat(parts)
    parts = [held.subarray(0, END_BYTES), held.subarray(-END_BYTES)]
  }

  const endLine = (): void => {
    const [head = "", tail = ""] = size > mostBytes ? parts.map(String) : []
    const line: InputLine =
      size > mostBytes ? { _tag: "TooLong", head, tail } : { _tag: "Whole", text: Buffer.concat(parts).toString() }
    parts = []
    size = 0
    onLine(line)
  }

  const push = (chunk: Buffer): void => {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end))
      endLine()
      start = end + 1
    }
    add(chunk.subarray(start))
  }

  return { push, endLine }
}
