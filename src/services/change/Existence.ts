/** Makes the `exist` function of a Change. A partner that does not exist is never asked for. */

import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { GitError } from "../git/GitError.ts"
import * as Pathspecs from "../git/Pathspecs.ts"
import type { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import { Disk } from "../system/Disk.ts"
import { placesOf, type Rulebook } from "../workspace/Rulebook.ts"
import type { Change } from "./Change.ts"

/** A file exists if it is on the disk, or if only a sparse checkout keeps it off. Git is asked about the absent ones alone. */
export const inWorkingTree: Effect.Effect<Change["exist"], never, Disk | Repository | Rulebook> = Effect.map(
  Effect.context<Disk | Repository | Rulebook>(),
  (services) =>
    Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
      const disk = yield* Disk
      const onDisk = yield* disk.areFiles(paths)
      const absent = paths.filter((_, index) => !onDisk[index])
      const places = yield* placesOf(absent)
      const leftOut = new Set<string>()
      for (const [checkout, own] of MultiMap.groupBy(absent, (path) => places.get(Key.folderOf(path))?.checkout)) {
        if (checkout === undefined) continue
        const only = Pathspecs.atLeast(own.map((path) => Key.relativeTo(checkout, path)))
        for (const name of yield* Sparse.leftOut(checkout, ...only)) leftOut.add(Key.toHost(checkout, name))
      }
      return paths.map((path, index) => onDisk[index] === true || leftOut.has(path))
    }, Effect.provideContext(services)),
)

/** A file exists if a listing of the checkout has it. One inside a listed submodule exists if it is on the disk. */
export const inListing = Effect.fnUntraced(function* (
  checkout: string,
  listing: Effect.Effect<ReadonlyArray<string>, GitError>,
): Effect.fn.Return<Change["exist"], never, Disk> {
  const disk = yield* Disk
  const names = yield* Effect.cached(Effect.map(listing, (all) => new Set(all)))
  return Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
    if (paths.length === 0) return []
    const listed = yield* names
    const onDisk = yield* disk.areFiles(paths)
    return paths
      .map((path) => Key.relativeTo(checkout, path))
      .map((name, index) => listed.has(name) || (onDisk[index] === true && Porcelain.covers(listed, name)))
  })
})
