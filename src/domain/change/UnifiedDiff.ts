/**
 * The files that a unified diff changes. Hunks are skipped by their line counts, so content never reads as a header.
 */
import { unquote } from "../git/Quoting.ts"

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/
const MOVED = /^(?:rename from|rename to|copy to) (.+)$/s

const nameIn = (header: string): string => unquote(header.slice(4).split("\t")[0] ?? "")

const namesIn = (oldHeader: string, newHeader: string): ReadonlyArray<string> => {
  const before = nameIn(oldHeader)
  const after = nameIn(newHeader)
  const isPrefixed = /^(a\/|\/dev\/null$)/.test(before) && /^(b\/|\/dev\/null$)/.test(after)
  return [before, after].filter((name) => name !== "/dev/null").map((name) => (isPrefixed ? name.slice(2) : name))
}

export const changedPaths = (text: string): ReadonlyArray<string> => {
  const paths = new Set<string>()
  // How many lines of the current hunk are still to come, on each side.
  let oldLeft = 0
  let newLeft = 0
  let previous = ""
  for (const line of text.split(/\r?\n/)) {
    if ((oldLeft > 0 || newLeft > 0) && /^([ +\\-]|$)/.test(line)) {
      if (!/^[+\\]/.test(line)) oldLeft--
      if (!/^[-\\]/.test(line)) newLeft--
      continue
    }
    const hunk = HUNK.exec(line)
    oldLeft = hunk === null ? 0 : Number(hunk[1] ?? 1)
    newLeft = hunk === null ? 0 : Number(hunk[2] ?? 1)
    const moved = MOVED.exec(line)?.[1]
    if (moved !== undefined) paths.add(unquote(moved))
    if (line.startsWith("+++ ") && previous.startsWith("--- "))
      for (const name of namesIn(previous, line)) paths.add(name)
    previous = line
  }
  return [...paths]
}
