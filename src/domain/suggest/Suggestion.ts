/** A rule that the history bears out, and the counting that all kinds of them share. */
import type { Commit } from "../git/Log.ts"
import * as MultiMap from "../MultiMap.ts"
import { describe } from "../mining/FileKind.ts"
import * as Lineage from "../mining/Lineage.ts"
import { isRoutine } from "../mining/Purpose.ts"

/** A commit that people made, with its files under today's names. */
export interface Work {
  readonly commit: Commit
  /** How many came after it. */
  readonly age: number
  readonly paths: ReadonlyArray<string>
  readonly added: ReadonlyArray<string>
}

export type Claim =
  | { readonly kind: "needs" | "if-new"; readonly needs: string }
  | { readonly kind: "if-added"; readonly needs: string; readonly text: string }
  | { readonly kind: "generated-by"; readonly command: string; readonly source: string }

export interface Counts {
  /** The commits that kept the rule, newest first. */
  readonly kept: ReadonlyArray<Work>
  /** How many commits it would have applied to. */
  readonly outOf: number
}

/** `what` and `needs` are each a file, a folder with its closing slash, or a glob. */
export type Suggestion = Claim & Counts & { readonly what: string }

/** Newest first, without bulk and routine commits. A file that is gone keeps its name, which a pattern may match. */
export const worksIn = (commits: ReadonlyArray<Commit>, tree: ReadonlySet<string>): ReadonlyArray<Work> => {
  const lineage = Lineage.make(commits)
  lineage.advance(commits.length)
  lineage.keepOnly(tree)
  const today = new Map<number | undefined, string>()
  for (const [path, file] of lineage.files) {
    const visit = file.past[0]
    today.set(visit?.commit.changes[visit.members.indexOf(file)]?.file ?? -1, path)
  }
  return commits
    .filter((commit) => !Lineage.isBulk(commit) && !isRoutine(commit))
    .reverse()
    .map((commit, age) => {
      const nameOf = ({ file, path }: Commit["changes"][number]): string => today.get(file) ?? path
      const added = commit.changes.filter(({ status }) => status === "added")
      return { commit, age, paths: commit.changes.map(nameOf), added: added.map(nameOf) }
    })
}

/** The commits to each file of the tree, in the order given. */
export const byFile = (
  works: ReadonlyArray<Work>,
  tree: ReadonlySet<string>,
): ReadonlyMap<string, ReadonlyArray<Work>> => {
  const pasts = new Map<string, Array<Work>>()
  for (const work of works) for (const path of work.paths) if (tree.has(path)) MultiMap.add(pasts, path, work)
  return pasts
}

export const mostly = <A>(items: ReadonlyArray<A>, holds: (item: A) => boolean): boolean =>
  2 * items.filter(holds).length > items.length

/** A test, or the data of one. */
export const isTestFile = (path: string): boolean =>
  describe(path).isTest || /(^|\/)([a-z]*test|testing|testdata|fixtures?|_*snapshots_*)\//i.test(path)

/** Only a rule's newest occasions count, since habits change. */
export const MOST_OCCASIONS = 100

/** Counts one more failure than there was, so that nine of ten is not enough and a short run must be perfect. */
export const shareOf = ({ kept, outOf }: Counts): number => kept.length / (outOf + 1)

const LEAST_SHARE = 0.88
const NEWEST_OCCASIONS = 3

/** A rule that was last due longer ago than this may describe a habit that has ended. */
const RECENT_COMMITS = 1_000

export const isRecent = ({ age }: Work): boolean => age < RECENT_COMMITS

/** Nearly always kept, due of late, and kept on each of the last few `occasions`. */
export const isNearCertain = (kept: ReadonlyArray<Work>, occasions: ReadonlyArray<Work>): boolean =>
  shareOf({ kept, outOf: occasions.length }) >= LEAST_SHARE &&
  kept.some(isRecent) &&
  occasions.slice(0, NEWEST_OCCASIONS).every((work, index) => kept[index] === work)
