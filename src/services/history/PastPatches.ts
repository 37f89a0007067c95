/** Reads the patches of several past commits with one run of git. */
import * as Effect from "effect/Effect"
import * as Patches from "../../domain/git/Patches.ts"
import type { Git, GitError, GitOptions } from "../git/Git.ts"

export interface Patched {
  readonly commit: string
  readonly subject: string
  /** Named from the root. */
  readonly patches: ReadonlyArray<Patches.FilePatch>
}

const LOG = ["log", "--no-walk=unsorted", "--ignore-missing", "--stdin", "--root", "--no-follow", "--no-notes"]
const FORMAT = ["--encoding=UTF-8", "--format=%x00%H %s", "--relative", ...Patches.OPTIONS]

/** With no `paths`, of every file. A commit that this clone lacks is left out. */
export const read = (
  git: Git["Service"],
  root: string,
  commits: ReadonlyArray<string>,
  paths: ReadonlyArray<string>,
  limits: Pick<GitOptions, "millis" | "bytes">,
): Effect.Effect<ReadonlyArray<Patched>, GitError> => {
  if (commits.length === 0) return Effect.succeed([])
  const args = [...LOG, ...FORMAT, "--", ...paths.map((path) => `:(literal)${path}`)]
  return Effect.map(git.run(root, args, { ...limits, input: `${commits.join("\n")}\n` }), (output) =>
    `\n${output}`
      .split("\n\0")
      .slice(1)
      .map((entry) => {
        const [, commit = "", subject = ""] = /^(\w+) ([^\n]*)/.exec(entry) ?? []
        return { commit, subject, patches: Patches.parse(entry) }
      }),
  )
}
