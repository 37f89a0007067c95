/** Lists the checkouts that share one repository. */
import * as Effect from "effect/Effect"
import { Git } from "./Git.ts"
import type { GitError } from "./GitError.ts"

export interface Worktrees {
  /** The checkout itself, unless it is a linked worktree of another. */
  readonly main: string
  readonly linked: ReadonlyArray<string>
  /** The repository, if it has no checkout of its own. */
  readonly bare?: string | undefined
}

export const list = Effect.fn("Worktrees.list")(function* (
  checkout: string,
): Effect.fn.Return<Worktrees, GitError, Git> {
  const git = yield* Git
  const listing = yield* git.run(checkout, ["worktree", "list", "--porcelain"])
  const [first, ...others] = listing
    .trim()
    .split("\n\n")
    .map((block) => ({ path: /^worktree (.*)/.exec(block)?.[1] ?? "", isUsable: !/^(bare|prunable)/m.test(block) }))
  const linked = others.filter(({ isUsable }) => isUsable).map(({ path }) => path)
  return {
    main: first?.isUsable && linked.includes(checkout) ? first.path : checkout,
    linked,
    bare: first?.isUsable ? undefined : first?.path,
  }
})
