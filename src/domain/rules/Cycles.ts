/**
 * Finds recorded rules that form a cycle, such as a needs b and b needs a. A tool that edits one file at a time would
 * be denied whichever file it began with.
 */
import { isEvidenced } from "./Evidence.ts"
import * as Pattern from "./Pattern.ts"
import type { Recorded } from "./Recorded.ts"

/** Past this many patterns the search gives up, and assumes a cycle. */
const MOST_VISITED = 500

/** Returns the partners whose absence could deny an edit to a file that matches this pattern. */
const askedFirst = (recorded: Recorded, pattern: Pattern.Pattern): ReadonlyArray<Pattern.Pattern> => {
  const isMatch = Pattern.matcher(pattern)
  const files = Pattern.isFile(pattern) ? [pattern] : [...recorded.all().fragile.keys()].filter(isMatch)
  const oneWay = Pattern.isFile(pattern)
    ? recorded.needs(pattern)
    : recorded.sections.needs.all().filter(({ path }) => Pattern.mayOverlap(path, pattern))
  return [
    ...oneWay.filter((rule) => isEvidenced(rule) && !rule.ifNew).flatMap(({ partners }) => partners),
    ...files
      .filter((file) => recorded.fragility(file)?.evidence.length)
      .flatMap((file) => recorded.groups(file).flatMap((group) => group.files.filter((other) => other !== file))),
  ]
}

/** Whether an edit to one of these partners could, through any chain of rules, be denied until `file` changes. */
export const leadBackTo = (
  recorded: Recorded,
  partners: ReadonlyArray<Pattern.Pattern>,
  file: Pattern.Pattern,
): boolean => {
  const reached = new Set(partners)
  for (const pattern of reached)
    for (const next of askedFirst(recorded, pattern)) {
      if (Pattern.mayOverlap(next, file) || reached.size > MOST_VISITED) return true
      reached.add(next)
    }
  return false
}
