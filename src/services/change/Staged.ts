/** The index, as a Change. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import { INDEX } from "../git/Sides.ts"
import type { Change } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"
import * as Existence from "./Existence.ts"

/** `amended` names the files of the commit that it will be folded into, which count as part of the same work. */
export const change = Effect.fn("Staged.change")(function* (
  checkout: string,
  amended: ReadonlyArray<string> = [],
): Effect.fn.Return<Change, GitError, Coverage.CoverageServices> {
  const repository = yield* Repository
  const head = yield* repository.resolve(checkout, "HEAD")
  const staged = yield* repository.between(checkout, head, INDEX)
  // During a merge, only the files that differ from both parents are this commit's own work.
  const merging = yield* repository.resolve(checkout, "MERGE_HEAD")
  const unlikeTheirs = merging === undefined ? staged : yield* repository.between(checkout, merging, INDEX)
  const own = new Map([...staged].filter(([name]) => unlikeTheirs.has(name)))
  const merged = [...staged.keys(), ...unlikeTheirs.keys()].filter((name) => !own.has(name))
  const others = new Set([...merged, ...amended])
  const changed = [...own.keys(), ...others].map((name) => Key.toHost(checkout, name))
  const committable = repository.files(checkout)
  return {
    source: "index",
    ...(yield* Comparison.between(checkout, head, INDEX, Comparison.statusesOf(own))),
    exist: yield* Existence.inListing(checkout, committable),
    covered: yield* Coverage.make(changed, (holder, names) =>
      Effect.succeed(holder === checkout ? names.filter((name) => others.has(name)) : []),
    ),
    earlier: () => Effect.succeed(changed),
  }
})
