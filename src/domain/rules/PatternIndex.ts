/** Finds which of many patterns match a path, by trying only those that are based in one of its folders. */
import * as MultiMap from "../MultiMap.ts"
import * as Pattern from "./Pattern.ts"

interface Filed {
  readonly pattern: string
  readonly position: number
  hint?: string
  matches?: (key: string) => boolean
}

/** `patternsAt` gives the patterns of the entry at each position. The answer lists positions, in order, each once. */
export const make = (
  length: number,
  patternsAt: (position: number) => ReadonlyArray<string>,
): ((key: string) => ReadonlyArray<number>) => {
  const byBase = new Map<string, Array<Filed>>()
  for (let position = 0; position < length; position++)
    for (const pattern of patternsAt(position)) MultiMap.add(byBase, Pattern.baseOf(pattern), { pattern, position })

  return (key) => {
    const found = new Set<number>()
    const tryBase = (base: string): void =>
      byBase.get(base)?.forEach((filed) => {
        filed.hint ??= Pattern.hintOf(filed.pattern)
        if (!key.includes(filed.hint)) return
        filed.matches ??= Pattern.matcher(filed.pattern)
        if (filed.matches(key)) found.add(filed.position)
      })
    tryBase("")
    for (let slash = key.indexOf("/"); slash >= 0; slash = key.indexOf("/", slash + 1)) tryBase(key.slice(0, slash + 1))
    tryBase(key)
    return [...found].sort((left, right) => left - right)
  }
}

/** Gives those of the patterns that none of some files matches. It keeps what it has compiled from one call to the next. */
export const unmatched = (
  patterns: ReadonlyArray<string>,
): ((keys: ReadonlyArray<string>) => ReadonlyArray<string>) => {
  const matching = make(patterns.length, (position) => patterns.slice(position, position + 1))
  return (keys) => {
    const matched = new Set(keys.flatMap(matching))
    return patterns.filter((_, position) => !matched.has(position))
  }
}
