/** Runs planned searches over one tree, within the limits that keep it quick. */
import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Limits from "../../domain/Limits.ts"
import type { Search } from "../../domain/leftovers/Search.ts"
import * as Sweep from "../../domain/leftovers/Sweep.ts"
import * as Purpose from "../../domain/paths/Purpose.ts"
import * as Trees from "../git/Trees.ts"

/**
 * The search was abandoned. It reports nothing, since the part that it did not read may still have the name or the
 * file.
 */
export class SearchTooLarge extends Data.TaggedError("SearchTooLarge")<{ readonly limit: string }> {
  override get message(): string {
    return `the search would pass its limit of ${this.limit}.`
  }
}

export const isWithinFileLimit = ({ size }: Trees.SizedFile): boolean => size <= Limits.searchedFileBytes

export const requireWithin = (
  files: ReadonlyArray<Trees.SizedFile>,
  bytes: number,
  what: string,
): Effect.Effect<void, SearchTooLarge> =>
  files.reduce((sum, { size }) => sum + size, 0) > bytes
    ? Effect.fail(new SearchTooLarge({ limit: `${Limits.inMebibytes(bytes)} of ${what}` }))
    : Effect.void

export interface TreeSearchOptions {
  readonly millis?: number | undefined
  readonly onProgress?: (done: number, all: number) => void
}

/** Runs the searches, which keep their own sightings. Returns the names of the files that were too large to search. */
export const run = Effect.fnUntraced(function* (
  checkout: string,
  tree: Trees.Tree,
  searches: ReadonlyArray<Search>,
  { millis = Number.POSITIVE_INFINITY, onProgress }: TreeSearchOptions = {},
) {
  if (searches.length === 0) return []
  const deadline = (yield* Clock.currentTimeMillis) + millis
  const sweep = Sweep.make(searches)
  const isWanted = (name: string): boolean =>
    sweep.namedFiles.has(name) || (sweep.needsEveryFile && Purpose.isWrittenByHand(Purpose.fromPath(name)))
  const found = yield* tree.find(tree.names.filter(isWanted))
  const files = found.filter(isWithinFileLimit)
  yield* requireWithin(files, Limits.searchedTreeBytes, "text in the tree")
  let done = 0
  yield* Trees.readEach(checkout, files, ({ name }, bytes) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      if (now > deadline) return Effect.fail(new SearchTooLarge({ limit: `${millis / 1000} s in a hook` }))
      sweep.read(name, bytes)
      onProgress?.(++done, files.length)
      return Effect.void
    }),
  )
  return found.flatMap((file) => (isWithinFileLimit(file) ? [] : file.name))
})
