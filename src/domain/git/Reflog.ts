/** HEAD's reflog tells commits made here from commits that arrived by checkout, pull, merge or rebase. */
import { fields } from "./Porcelain.ts"

export interface Entry {
  readonly commit: string
  readonly seconds: number
  readonly action: string
}

/** A stretch of work on one branch. Undefined stands for "before the first commit". */
export interface Stretch {
  readonly commits: ReadonlyArray<{ readonly from: string | undefined; readonly to: string }>
  /** Where HEAD was when it left for another branch, if it did. */
  readonly leftAt: string | undefined
}

export const ARGUMENTS: ReadonlyArray<string> = ["log", "-g", "-z", "--date=unix", "--format=%H %gd %gs", "HEAD", "--"]

/** Oldest first. */
export const parse = (output: string): ReadonlyArray<Entry> =>
  fields(output)
    .flatMap((record) => {
      const [, commit, seconds, action = ""] = /^([0-9a-f]+) \S*@\{(\d+)\} (.*)$/s.exec(record) ?? []
      return commit === undefined ? [] : [{ commit, seconds: Number(seconds), action }]
    })
    .reverse()

export const headAt = (entries: ReadonlyArray<Entry>, millis: number): string | undefined =>
  entries.findLast(({ seconds }) => seconds * 1000 <= millis)?.commit

/** The commits made since HEAD was at `start`, split wherever HEAD switched away from them. */
export const ownWork = (start: string | undefined, entries: ReadonlyArray<Entry>): ReadonlyArray<Stretch> => {
  const stretches: Array<Stretch> = []
  let commits: Array<Stretch["commits"][number]> = []
  let head = start
  for (const { commit, action } of entries) {
    if (/^(commit( \((amend|initial)\))?|revert):/.test(action)) commits.push({ from: head, to: commit })
    else if (action.startsWith("checkout:") && commit !== head && commits.length > 0) {
      stretches.push({ commits, leftAt: head })
      commits = []
    }
    head = commit
  }
  return commits.length > 0 ? [...stretches, { commits, leftAt: undefined }] : stretches
}
