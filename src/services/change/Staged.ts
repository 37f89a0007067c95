/** The index, as a Change. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { GitError } from "../git/Git.ts"
import { INDEX, Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import type { Change } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"

/** `amended` names the files of the commit that it will be folded into, which count as part of the same work. */
export const change = Effect.fn("Staged.change")(function* (
  checkout: string,
  amended: ReadonlyArray<string> = [],
): Effect.fn.Return<Change, GitError, Coverage.Services> {
  const disk = yield* Disk
  const repository = yield* Repository
  const head = yield* repository.resolve(checkout, "HEAD")
  const staged = yield* repository.between(checkout, head, INDEX)
  // Of a merge, only what differs from both sides is this commit's own.
  const merging = yield* repository.resolve(checkout, "MERGE_HEAD")
  const unlikeTheirs = merging === undefined ? staged : yield* repository.between(checkout, merging, INDEX)
  const own = new Map([...staged].filter(([name]) => unlikeTheirs.has(name)))
  const changed = [...new Set([...staged.keys(), ...unlikeTheirs.keys(), ...amended])].map((name) =>
    Key.toHost(checkout, name),
  )
  const committable = repository.files(checkout)
  return {
    source: "index",
    ...(yield* Comparison.of(checkout, head, INDEX, Comparison.statusesOf(own))),
    exist: yield* Comparison.existIn(disk, checkout, committable),
    covered: yield* Coverage.from(changed, () => Effect.succeed([])),
    earlier: () => Effect.succeed(changed),
  }
})
