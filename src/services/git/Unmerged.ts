/** Read-only questions about HEAD and the recent commits under it, which an amend or a fixup may still rewrite. */
import * as Effect from "effect/Effect"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"
import { pathspecs } from "./Pathspecs.ts"

const MOST_COMMITS = 20
const MAIN_LINES = ["HEAD", "main", "master"].map((name) => `--remotes=*/${name}`)

/** HEAD's author date, in seconds. Undefined before the first commit. */
export const headAuthoredAt = (checkout: string): Effect.Effect<number | undefined, GitError, Git> =>
  Git.use((git) => orNo(git.run(checkout, ["log", "-1", "--format=%at", "HEAD", "--"]))).pipe(
    Effect.map((output) => (output === undefined ? undefined : Number(output))),
  )

/** Finds the newest commit that changes one of these files: HEAD, or a recent one that no remote's main line has yet. */
export const newestChanging = Effect.fnUntraced(function* (
  checkout: string,
  names: ReadonlyArray<string>,
): Effect.fn.Return<{ readonly shortId: string; readonly subject: string } | undefined, GitError, Git> {
  const git = yield* Git
  const listing = ["rev-list", `--max-count=${MOST_COMMITS}`, "HEAD", "--not", ...MAIN_LINES, "--"]
  const unmerged = (yield* orNo(git.run(checkout, listing)))?.split("\n").filter(Boolean)
  if (unmerged === undefined) return undefined
  const search = ["log", "--no-walk=unsorted", "--no-merges", "--format=%h %s", "HEAD", ...unmerged]
  const [, shortId, subject = ""] = /^(\w+) (.*)/.exec(yield* git.run(checkout, [...search, ...pathspecs(names)])) ?? []
  return shortId === undefined ? undefined : { shortId, subject }
})
