/**
 * Decides whether the difference in one file is the agent's. Git moves edits around in many ways (stash, squash, rebase,
 * cherry-pick, merge), but each keeps the lines that an edit adds and removes. So a difference is the agent's exactly
 * when it adds or removes a line that no edit of anyone else's did. Where that cannot be told, it is not the agent's.
 */

import type { Hunk } from "../change/Hunk.ts"
import { withoutWhiteSpace } from "../change/Substance.ts"
import * as Hash from "../Hash.ts"
import { once } from "../Lazy.ts"

/** One edit to one file. */
export interface Patch {
  /** The ids of its content before and after, where git has given them. */
  readonly before?: string | undefined
  readonly after?: string | undefined
  /** The `lineId` of each line that it adds or removes. Undefined for a binary or huge file. */
  readonly lines?: ReadonlyArray<number> | undefined
}

export interface ForeignPatch extends Patch {
  /** The turn merged or replayed its commit, so the turn may have had to resolve a conflict with it. */
  readonly wasTakenIn?: boolean
}

/** Names one added or removed line. White space is left out, so a line keeps its author when it is indented anew. */
export const lineId = (sign: "+" | "-", text: string): number => Hash.toNumber(sign + withoutWhiteSpace(text))

/** The lines that the hunks add or remove on balance, which is the same however a diff happens to align them. */
export const changedLines = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): ReadonlyArray<number> => {
  const balance = new Map<string, number>()
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    const text = withoutWhiteSpace(line.slice(1))
    if (line[0] !== " ") balance.set(text, (balance.get(text) ?? 0) + (line[0] === "+" ? 1 : -1))
  }
  return [...balance].flatMap(([text, count]) => (count === 0 ? [] : lineId(count > 0 ? "+" : "-", text)))
}

/** Both sides changed the file, and a line from the incoming side did not come through: that was a conflict. */
const resolvesConflict = (difference: Patch, foreign: ReadonlyArray<ForeignPatch>): boolean => {
  const incoming = foreign.filter(({ wasTakenIn }) => wasTakenIn)
  if (incoming.some(({ before }) => before === difference.before)) return false
  const cameThrough = new Set(difference.lines)
  return incoming.some(({ lines = [] }) => lines.some((line) => !cameThrough.has(line)))
}

/** `foreign` holds the edits to this file that the user or anyone else made, and that its base commit lacks. */
export const isAgents = (difference: Patch, foreign: ReadonlyArray<ForeignPatch>): boolean => {
  if (foreign.length === 0) return true
  const { after, lines } = difference
  if (after !== undefined && foreign.some((patch) => patch.after === after)) return false
  if (lines === undefined || foreign.some((patch) => patch.lines === undefined)) return false
  const explained = new Set(foreign.flatMap((patch) => patch.lines ?? []))
  return lines.some((line) => !explained.has(line)) && !resolvesConflict(difference, foreign)
}

/** Tells, by its id, whether a changed line of one file was made before this turn or by someone else. */
export type EarlierLines = (id: number) => boolean

/** The same hunks as if the earlier lines had been committed. Line numbers after the change stay as they are. */
export const withoutEarlierLines = (hunks: ReadonlyArray<Hunk>, isEarlier: EarlierLines): ReadonlyArray<Hunk> =>
  hunks.flatMap((hunk) => {
    const lines = hunk.lines.flatMap((line) => {
      if (line[0] === " " || !isEarlier(lineId(line[0] === "+" ? "+" : "-", line.slice(1)))) return line
      return line[0] === "+" ? ` ${line.slice(1)}` : []
    })
    return lines.some((line) => line[0] !== " ") ? { ...hunk, lines } : []
  })

/** If the lines of an earlier edit are not on record, any line may be one of them. */
export const earlierLines = (edits: ReadonlyArray<Patch>, movedHere: ReadonlySet<number>): EarlierLines => {
  if (edits.some(({ lines }) => lines === undefined)) return () => true
  const ids = once(() => new Set(edits.flatMap(({ lines = [] }) => lines)))
  return (id) => ids().has(id) || movedHere.has(id)
}
