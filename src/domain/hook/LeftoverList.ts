/** Lists a turn's leftovers for the model: each file once, with its lines quoted. */
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import { inOneFile } from "../verdict/Leftover.ts"
import type { Leftover } from "../verdict/Verdict.ts"
import * as Wording from "../verdict/Wording.ts"

const MOST_CHARACTERS_FOR_A_FILE = 900

/** Identifies a leftover. The line number is left out, since any edit above the line would change it. */
export const idOf = ({ path, text, why }: Leftover): string => ["left over", path, text, why].join("\0")

export interface LeftoverList {
  readonly lines: ReadonlyArray<string>
  /** The leftovers of the files that fit. */
  readonly shown: ReadonlySet<Leftover>
}

/** Lists as many files as fit in `room` bytes, and at least one. */
export const fit = (leftovers: ReadonlyArray<Leftover>, room: number, view: Wording.Viewpoint): LeftoverList => {
  const files = [...MultiMap.groupBy(leftovers, ({ path }) => path).values()]
  const lines: Array<string> = []
  let bytes = 0
  for (const own of files) {
    const line = `- ${Text.cap(inOneFile(own, view.base), MOST_CHARACTERS_FOR_A_FILE)}`
    bytes += Buffer.byteLength(line)
    if (bytes > room && lines.length > 0) break
    lines.push(line)
  }
  const others = files.length - lines.length
  const rest = `- Lines in ${Text.count(others, "more file")}; ${Wording.command(view, "check")} lists those of uncommitted work.`
  return { lines: others > 0 ? [...lines, rest] : lines, shown: new Set(files.slice(0, lines.length).flat()) }
}
