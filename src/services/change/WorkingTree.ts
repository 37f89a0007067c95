/** The uncommitted changes of a checkout, as a Change. */
import * as Effect from "effect/Effect"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import { WORKING_TREE } from "../git/Sides.ts"
import type { Disk } from "../system/Disk.ts"
import { type Change, pathsOf } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"
import * as Existence from "./Existence.ts"

export const compare = Effect.fnUntraced(function* (
  checkout: string,
  only?: ReadonlyArray<string>,
): Effect.fn.Return<Comparison.Comparison, GitError, Disk | Repository> {
  const repository = yield* Repository
  const status = yield* repository.status(checkout, only)
  const { files } = yield* repository.differenceFrom(checkout, status.head, status)
  return yield* Comparison.between(checkout, status.head, WORKING_TREE, files)
})

export const change = Effect.fn("WorkingTree.change")(function* (
  checkout: string,
): Effect.fn.Return<Change, GitError, Coverage.CoverageServices> {
  const comparison = yield* compare(checkout)
  return {
    source: "working tree",
    ...comparison,
    exist: yield* Existence.inWorkingTree,
    covered: yield* Coverage.make(pathsOf(comparison), (holder, names) => Coverage.changedSince(holder, "HEAD", names)),
    earlier: () => Effect.succeed([]),
  }
})
