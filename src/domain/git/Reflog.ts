/** HEAD's reflog: where HEAD has been, and which commits were made in this checkout. */
import { fields } from "./Porcelain.ts"

export interface ReflogEntry {
  readonly commit: string
  readonly seconds: number
  readonly action: string
}

/** Only the newest entries are read: far more than one conversation adds. */
export const LISTING: ReadonlyArray<string> = ["log", "-g", "-500", "-z", "--date=unix", "--format=%H %gd %gs"]

/** Oldest first. */
export const parse = (output: string): ReadonlyArray<ReflogEntry> =>
  fields(output)
    .flatMap((record) => {
      const [, commit, seconds, action = ""] = /^([0-9a-f]+) \S*@\{(\d+)\} (.*)$/s.exec(record) ?? []
      return commit === undefined ? [] : [{ commit, seconds: Number(seconds), action }]
    })
    .reverse()

/** The entries up to the last one that was made by a moment. */
export const until = (entries: ReadonlyArray<ReflogEntry>, millis: number): ReadonlyArray<ReflogEntry> =>
  entries.slice(0, entries.findLastIndex(({ seconds }) => seconds * 1000 <= millis) + 1)

const MAKES_A_COMMIT =
  /^(commit|revert|cherry-pick|am)\b|^[^:]*\((pick|continue|squash|fixup|reword|edit|merge)\):|: Merge made/

/** Whether the entry's commit came from another repository: it was fetched, pulled, cloned or pushed into this one. */
export const receivedItsCommit = (entry: ReflogEntry): boolean =>
  /^(fetch|pull|clone|push|remote update)\b/.test(entry.action) &&
  !madeItsCommit(entry) &&
  !/\(finish\)/.test(entry.action)

/** Whether the entry's commit was made by this step, and not merely checked out, pulled or reset to. */
export const madeItsCommit = ({ action }: ReflogEntry): boolean =>
  MAKES_A_COMMIT.test(action) && !/: fast-forward$/i.test(action)
