/** Read-only questions about a checkout's refs and the commits that they reach. */

import * as Effect from "effect/Effect"
import * as Patches from "../../domain/git/Patches.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"
import { asLines } from "./Objects.ts"
import { pathspecs } from "./Pathspecs.ts"

export interface Ref {
  readonly name: string
  readonly id: string
  /** The checkout that has this branch checked out, if any has. */
  readonly worktree: string
}

export interface GraphCommit {
  readonly id: string
  readonly parents: ReadonlyArray<string>
  /** Author, time and subject, which a rebase or a cherry-pick keeps. */
  readonly origin: string
  /** When it was committed, in seconds. */
  readonly committed: number
}

/** The commits that `from` reaches and `notFrom` does not. Ids that name nothing are skipped. */
export interface Range {
  readonly from: ReadonlyArray<string>
  readonly notFrom: ReadonlyArray<string>
}

type Answer<A> = Effect.Effect<ReadonlyArray<A>, GitError, Git>

const LOG = ["log", "--ignore-missing", "--stdin", "--no-notes", "--format=%x00%H%x09%P%x09%ct%x09%at %ae %s"]
const MOST_COMMITS_WITH_PATCHES = 300

const asInput = ({ from, notFrom }: Range): string => [...from, ...notFrom.map((id) => `^${id}`), ""].join("\n")

const commitIn = (record: string): GraphCommit => {
  const [id = "", parents = "", seconds, origin = ""] = (record.split("\n", 1)[0] ?? "").split("\t")
  return { id, parents: parents.split(" ").filter(Boolean), origin, committed: Number(seconds) }
}

export const refs = (checkout: string): Answer<Ref> =>
  Git.use((git) => git.run(checkout, ["for-each-ref", "--format=%(objectname) %(refname) %(worktreepath)"])).pipe(
    Effect.map((output) =>
      Array.from(output.matchAll(/^(\w+) (\S+) (.*)$/gm), ([, id = "", name = "", worktree = ""]) => ({
        id,
        name,
        worktree,
      })),
    ),
  )

/** Newest first. */
export const stashes = (checkout: string): Answer<string> =>
  Git.use((git) => orNo(git.run(checkout, ["log", "-g", "-z", "-100", "--format=%H", "refs/stash", "--"]))).pipe(
    Effect.map((output) => Porcelain.fields(output ?? "")),
  )

/** The newest entries in the reflogs of these refs. A ref that keeps no reflog has none. */
export const reflogsOf = (checkout: string, names: ReadonlyArray<string>): Answer<Reflog.ReflogEntry> =>
  names.length === 0
    ? Effect.succeed([])
    : Git.use((git) =>
        git.run(checkout, [...Reflog.LISTING, "--ignore-missing", "--stdin", "--"], { input: asLines(names) }),
      ).pipe(Effect.map(Reflog.parse))

/** The commits that a merge, rebase or cherry-pick is applying. Git is asked, since with reftable they are in no file. */
export const beingApplied = (checkout: string): Answer<string> =>
  Git.use((git) =>
    git.run(checkout, ["cat-file", "--batch-check=%(objectname)"], {
      input: "MERGE_HEAD\nREBASE_HEAD\nCHERRY_PICK_HEAD\n",
    }),
  ).pipe(Effect.map((output) => output.match(/^[0-9a-f]+$/gm) ?? []))

export const commits = (checkout: string, range: Range): Answer<GraphCommit> =>
  range.from.length === 0
    ? Effect.succeed([])
    : Git.use((git) => git.run(checkout, [...LOG, "--"], { input: asInput(range) })).pipe(
        Effect.map((output) => Porcelain.fields(output).map(commitIn)),
      )

/** The newest commits of a range that touch these files, each with its patches against its first parent. */
export const patches = (
  checkout: string,
  range: Range,
  names: ReadonlyArray<string>,
  millis?: number,
): Answer<GraphCommit & { readonly patches: ReadonlyArray<Patches.FilePatch> }> => {
  if (range.from.every((id) => range.notFrom.includes(id))) return Effect.succeed([])
  const options = [`-${MOST_COMMITS_WITH_PATCHES}`, "--full-history", "--diff-merges=first-parent", ...Patches.OPTIONS]
  return Git.use((git) =>
    git.run(checkout, [...LOG, ...options, ...pathspecs(names)], {
      input: asInput(range),
      millis,
    }),
  ).pipe(
    Effect.map((output) =>
      output
        .split(/(?:^|\n)\0/)
        .filter(Boolean)
        .map((record) => ({ ...commitIn(record), patches: Patches.parse(record) })),
    ),
  )
}

/** Undefined if the two commits share no history. */
export const mergeBase = (
  checkout: string,
  one: string,
  other: string,
): Effect.Effect<string | undefined, GitError, Git> =>
  Git.use((git) => orNo(git.run(checkout, ["merge-base", one, other]))).pipe(Effect.map((output) => output?.trim()))
