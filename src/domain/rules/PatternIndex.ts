/** Finds which of many patterns match a path, by trying only those that are based in one of its folders. */
import * as MultiMap from "../MultiMap.ts"
import * as Pattern from "./Pattern.ts"

interface Indexed {
  readonly pattern: string
  readonly position: number
  hint?: string
  matches?: (key: string) => boolean
}

/**
 * Indexes a list of `length` entries, where `patternsAt` gives the patterns of each. Returns a function from a key to
 * the positions of the entries that match it, in order and each once.
 */
export const make = (
  length: number,
  patternsAt: (position: number) => ReadonlyArray<string>,
): ((key: string) => ReadonlyArray<number>) => {
  const byBase = new Map<string, Array<Indexed>>()
  for (let position = 0; position < length; position++)
    for (const pattern of patternsAt(position)) MultiMap.add(byBase, Pattern.baseOf(pattern), { pattern, position })

  return (key) => {
    const found = new Set<number>()
    const tryBase = (base: string): void =>
      byBase.get(base)?.forEach((indexed) => {
        indexed.hint ??= Pattern.hintOf(indexed.pattern)
        if (!key.includes(indexed.hint)) return
        indexed.matches ??= Pattern.matcher(indexed.pattern)
        if (indexed.matches(key)) found.add(indexed.position)
      })
    tryBase("")
    for (let slash = key.indexOf("/"); slash >= 0; slash = key.indexOf("/", slash + 1)) tryBase(key.slice(0, slash + 1))
    tryBase(key)
    return [...found].sort((left, right) => left - right)
  }
}

/**
 * Returns a function that lists the patterns which match none of the given keys. It keeps compiled globs between calls.
 */
export const unmatched = (
  patterns: ReadonlyArray<string>,
): ((keys: ReadonlyArray<string>) => ReadonlyArray<string>) => {
  const matching = make(patterns.length, (position) => patterns.slice(position, position + 1))
  return (keys) => {
    const matched = new Set(keys.flatMap(matching))
    return patterns.filter((_, position) => !matched.has(position))
  }
}
