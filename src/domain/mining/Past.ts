/** A repository's history up to one commit, as the index holds it. */

import { pairsIn } from "../artifact/Mined.ts"
import { type FileHistory, isThin, knowsMore, LEAST_COMMITS } from "../artifact/MinedModel.ts"
import type { Workspace } from "../artifact/Workspace.ts"
import type { Commit } from "../git/LogParser.ts"
import * as Key from "../Key.ts"
import type { IndexInput } from "../ranker/index/Snapshot.ts"
import * as Text from "../Text.ts"
import * as Branches from "./Branches.ts"
import { listedIn } from "./Intent.ts"
import * as Lineage from "./Lineage.ts"

/** Commits that each changed some file that is mined, oldest first, and each file's share of them. */
export interface CommitRun {
  readonly commits: ReadonlyArray<Commit>
  readonly lineage: Lineage.Lineage
}

/** Its own commits are those in which pairs are counted, where a merged branch is one commit. */
export interface Past extends CommitRun {
  /** The commit that it ends at. */
  readonly head: string
  /** The same history with recent branches as their own commits. Fixes, reverts and totals are counted here. */
  readonly unfolded: CommitRun
  readonly tree: ReadonlySet<string>
  readonly isShallow: boolean
  /** What could not be read, in whole sentences. */
  readonly notes: ReadonlyArray<string>
}

const notesOn = ({ renames, unnameable }: IndexInput): ReadonlyArray<string> => [
  ...(renames === "exact"
    ? ["Old file contents are missing from this clone, so only renames with no edit were followed."]
    : []),
  ...(unnameable.length > 0
    ? [
        `Left out, since a key must be UTF-8 and have no backslash or line break: ${Text.listSome(unnameable, 3, Text.fileName)}.`,
      ]
    : []),
]

/** `ignoreRevs` is the text of the repository's .git-blame-ignore-revs. */
export const fromIndex = (head: string, input: IndexInput, isShallow: boolean, ignoreRevs: string): Past => {
  const isListed = listedIn(ignoreRevs)
  const tree = new Set(input.files.map(({ path }) => path))
  const marked = (commit: Commit): Commit => ({
    ...commit,
    isMechanical: commit.isMechanical || isListed(commit.id),
    branch: commit.branch?.map(marked),
  })
  const runOf = (commits: ReadonlyArray<Commit>): CommitRun => ({ commits, lineage: Lineage.follow(commits, tree) })
  const line = input.commits.filter(({ changes }) => changes.length > 0).map(marked)
  const forPairs = runOf(Branches.forPairs(line))
  const hasBranches = forPairs.commits.some(({ branch }) => branch !== undefined)
  const unfolded = hasBranches ? runOf(Branches.unfold(line)) : forPairs
  return { ...forPairs, head, unfolded, tree, isShallow, notes: notesOn(input) }
}

export const isLongEnough = ({ commits }: Lineage.Lineage): boolean => commits.length >= LEAST_COMMITS

/**
 * Returns the workspace with its committed pairs counted anew in this history. Like the ranker, it keeps the artifact's
 * counts only where the clone has little history and the artifact knows more of the file. Other pairs stay as they are.
 */
export const recountPairs = (workspace: Workspace, { lineage, isShallow }: Past): Workspace => {
  const { mined } = workspace
  if (mined.run === undefined) return workspace
  const mayUseStored = isThin(isShallow, lineage.commits.length)
  const historyOf = (path: string): FileHistory | undefined => {
    const stored = mayUseStored ? mined.storedHistory?.(path) : undefined
    if (stored !== undefined && knowsMore(stored, lineage.files.get(path)?.commits.length ?? 0)) return stored
    return stored !== undefined || isLongEnough(lineage) ? Lineage.historyOf(lineage, path) : undefined
  }
  const pairedFiles = (): ReadonlyArray<Key.Key> =>
    [...new Set([...lineage.files.keys(), ...mined.pairedFiles()])].filter(Key.isKey).filter(historyOf)
  return { ...workspace, mined: { ...mined, pairs: (key) => pairsIn(key, historyOf(key)), pairedFiles } }
}
