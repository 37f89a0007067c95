/** Describes one commit, for citing it as evidence. */
import * as Effect from "effect/Effect"
import { Git } from "./Git.ts"
import type { GitError } from "./GitError.ts"
import { Repository } from "./Repository.ts"

export interface CommitFacts {
  /** Such as "1a2b3c4 (2030-01-31): Keep totals in dollars". */
  readonly title: string
  readonly isMerge: boolean
  /** The files that differ from its first parent, relative to `folder`. */
  readonly changed: ReadonlyArray<string>
}

export const read = Effect.fn("CommitFacts.read")(function* (
  folder: string,
  commit: string,
): Effect.fn.Return<CommitFacts, GitError, Git | Repository> {
  const git = yield* Git
  const repository = yield* Repository
  const title = (yield* git.run(folder, ["log", "-1", "--abbrev=7", "--format=%h (%cs): %s", commit, "--"])).trim()
  const isMerge = (yield* repository.resolve(folder, `${commit}^2`)) !== undefined
  const sides = isMerge ? [`${commit}^`, commit] : ["--root", "--no-commit-id", commit]
  const changed = yield* repository.names(folder, ["diff-tree", "-r", "--name-only", "--relative", ...sides, "--"])
  return { title, isMerge, changed }
})
