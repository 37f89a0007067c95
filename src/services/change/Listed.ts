/** A list of paths, as a Change. The list is taken for the whole change, and the working tree supplies any hunks. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import { type GitError, lacksCheckout } from "../git/GitError.ts"
import * as PastCommits from "../git/PastCommits.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { placesOf, realPaths } from "../workspace/Rulebook.ts"
import type { Change } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"
import * as Existence from "./Existence.ts"
import * as WorkingTree from "./WorkingTree.ts"

/** How many absent files are looked up in the history, each with a run of git. The rest are taken for new files. */
const MOST_LOOKED_UP = 20

/** Whether git has ever had a file that is now absent. If so it was deleted, and otherwise it is yet to be written. */
const wasCommitted = Effect.fnUntraced(
  function* (checkout: string | undefined, path: string) {
    const disk = yield* Disk
    if (checkout === undefined || (yield* disk.lstat(path)) !== undefined) return false
    return yield* PastCommits.hasHad(checkout, Key.relativeTo(checkout, path))
  },
  Effect.catchTag("GitError", Log.noting("whether a listed file was deleted", false)),
)

/** Most rules need only the names, so a list is judged even if git fails. `diffFailure` then says what is missing. */
export const change = Effect.fn("Listed.change")(function* (
  listed: ReadonlyArray<string>,
): Effect.fn.Return<Change, never, Coverage.CoverageServices> {
  const disk = yield* Disk
  const paths = [...new Set(listed.map(yield* realPaths(listed)))]
  const places = yield* placesOf(paths)
  const parts: Array<Comparison.CheckoutComparison> = []
  let diffFailure: GitError | undefined
  for (const [checkout, own] of MultiMap.groupBy(paths, (path) => places.get(Key.folderOf(path))?.checkout)) {
    if (checkout === undefined) continue
    const names = own.map((path) => Key.relativeTo(checkout, path))
    const part = yield* Effect.result(WorkingTree.compare(checkout, names))
    if (Result.isSuccess(part)) parts.push({ checkout, comparison: part.success })
    else if (!lacksCheckout(part.failure)) diffFailure = part.failure
  }
  const comparison = Comparison.join(parts)
  const statuses = new Map(comparison.files.map(({ path, status }) => [path, status]))
  const areThere = yield* disk.areFiles(paths)
  const absent = paths.filter((path, index) => !areThere[index] && !statuses.has(path))
  for (const path of absent.slice(0, MOST_LOOKED_UP))
    if (yield* wasCommitted(places.get(Key.folderOf(path))?.checkout, path)) statuses.set(path, "deleted")
  return {
    ...comparison,
    source: "paths",
    files: paths.map((path, index) => ({
      path,
      status: statuses.get(path) ?? (areThere[index] ? "modified" : "added"),
    })),
    diffFailure,
    exist: diffFailure ? disk.areFiles : yield* Existence.inWorkingTree,
    covered: yield* Coverage.make(paths, (checkout, names) =>
      Effect.catchTag(Coverage.ignored(checkout, names), "GitError", Log.noting("which partners git ignores", [])),
    ),
    earlier: () => Effect.succeed([]),
  }
})
