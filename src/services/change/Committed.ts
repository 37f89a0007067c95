/** What lies between two commits, as a Change: a branch or, from its parent, one past commit. */
import * as Effect from "effect/Effect"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import type { BaseCommit } from "../git/Sides.ts"
import { type Change, pathsOf } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"
import * as Existence from "./Existence.ts"

export const change = Effect.fn("Committed.change")(function* (
  checkout: string,
  from: BaseCommit,
  to: string,
): Effect.fn.Return<Change, GitError, Coverage.CoverageServices> {
  const repository = yield* Repository
  const statuses = Comparison.statusesOf(yield* repository.between(checkout, from, to))
  const comparison = yield* Comparison.between(checkout, from, to, statuses)
  return {
    source: "branch",
    base: from,
    ...comparison,
    exist: yield* Existence.inListing(checkout, repository.tree(checkout, to)),
    covered: yield* Coverage.make(pathsOf(comparison), () => Effect.succeed([])),
    earlier: () => Effect.succeed([]),
  }
})
