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

export const sizeOf = (files: ReadonlyArray<Trees.SizedFile>): number => files.reduce((sum, { size }) => sum + size, 0)

/** Fails if `bytes` is past `limit`. `what` names the text that they measure. */
export const requireWithin = (bytes: number, limit: number, what: string): Effect.Effect<void, SearchTooLarge> =>
  bytes > limit ? Effect.fail(new SearchTooLarge({ limit: `${Limits.inMebibytes(limit)} of ${what}` })) : Effect.void

/** The limits are checked after this many small files. */
const FILES_BETWEEN_CHECKS = 200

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
  const wanted = tree.names.filter(isWanted)

  let filesRead = 0
  let bytesRead = 0
  const visit: Trees.FileVisitor = (name, bytes) => {
    sweep.read(name, bytes)
    bytesRead += bytes.length
    onProgress?.(++filesRead, wanted.length)
  }
  const requireRoomFor = Effect.fnUntraced(function* (moreBytes: number) {
    yield* requireWithin(bytesRead + moreBytes, Limits.searchedTreeBytes, "text in the tree")
    if ((yield* Clock.currentTimeMillis) > deadline)
      return yield* new SearchTooLarge({ limit: `${millis / 1000} s in a hook` })
  })

  const others: Array<string> = []
  for (let from = 0; from < wanted.length; from += FILES_BETWEEN_CHECKS) {
    yield* requireRoomFor(0)
    others.push(...(yield* tree.readSmall(wanted.slice(from, from + FILES_BETWEEN_CHECKS), visit)))
  }
  const found = yield* tree.find(others)
  const files = found.filter(isWithinFileLimit)
  yield* requireRoomFor(sizeOf(files))
  for (const batch of Trees.inBatches(files)) {
    yield* requireRoomFor(0)
    yield* Trees.readEach(checkout, batch, visit)
  }
  return found.flatMap((file) => (isWithinFileLimit(file) ? [] : file.name))
})
