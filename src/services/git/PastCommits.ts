/** Read-only questions about the commits under HEAD. */
import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import { Git } from "./Git.ts"
import { type GitError, lacksCheckout, orNo } from "./GitError.ts"
import { pathspecs } from "./Pathspecs.ts"
import { Repository } from "./Repository.ts"

/** Whether any commit has had this file, named from `folder`. A folder with no repository or no commit has had none. */
export const hasHad = (folder: string, name: string): Effect.Effect<boolean, GitError, Repository> =>
  Repository.use((repository) =>
    orNo(repository.names(folder, ["log", "-1", "--format=%H", ...pathspecs([name])])),
  ).pipe(
    Effect.map((commits = []) => commits.length > 0),
    Effect.catchIf(lacksCheckout, () => Effect.succeed(false)),
  )

/** The id and the whole message of each commit that `head` reaches and `base` does not, newest first. */
export const messages = Effect.fnUntraced(function* (checkout: string, base: string, head: string) {
  const repository = yield* Repository
  const records = yield* repository.names(checkout, ["log", "--no-notes", "--format=%H%n%B", head, `^${base}`, "--"])
  return records.map((record) => {
    const end = record.indexOf("\n")
    return { commit: record.slice(0, end), message: record.slice(end + 1) }
  })
})

export interface MainLineCommit {
  readonly id: string
  readonly subject: string
  /** Against its first parent, so that a merged branch is one change. */
  readonly changes: ReadonlyMap<string, Porcelain.BlobChange>
}

const RAW_LOG = [
  "log",
  "--first-parent",
  "--diff-merges=first-parent",
  "--raw",
  "--no-abbrev",
  "--no-renames",
  "--no-relative",
  "--no-notes",
  "--ignore-submodules=all",
  "-z",
  "--format=%x00%x00%H %s",
]

/** The newest commits on the first-parent line that lie after `since`, newest first. It reads no file's content. */
export const firstParentLine = Effect.fnUntraced(function* (
  checkout: string,
  head: string,
  since: string | undefined,
  most: number,
): Effect.fn.Return<ReadonlyArray<MainLineCommit>, GitError, Git> {
  const git = yield* Git
  const output = yield* git.run(checkout, [
    ...RAW_LOG,
    `--max-count=${most}`,
    head,
    ...(since ? [`^${since}`] : []),
    "--",
  ])
  return output
    .split(/\0\0(?=[0-9a-f]{40,} )/)
    .slice(1)
    .map((record) => {
      const [, id = "", subject = "", raw = ""] = /^(\w+) ([^\0]*)\0?\n?(.*)$/s.exec(record) ?? []
      return { id, subject, changes: Porcelain.blobChanges(raw) }
    })
})
