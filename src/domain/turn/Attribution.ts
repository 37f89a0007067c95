/**
 * Decides whether the difference in one file is the agent's. Git moves edits around in many ways (stash, squash, rebase,
 * cherry-pick, merge), but each keeps the lines that an edit adds and removes. So a difference is the agent's exactly
 * when it adds or removes a line that no edit of anyone else's did. Where that cannot be told, it is not the agent's.
 */

import type { Hunk } from "../change/Hunk.ts"
import * as Hash from "../Hash.ts"

/** One edit to one file. */
export interface Patch {
  /** The ids of its content before and after, where git has given them. */
  readonly before?: string | undefined
  readonly after?: string | undefined
  /** A hash of each line that it adds or removes, with its sign. Undefined for a binary or huge file. */
  readonly lines?: ReadonlyArray<number> | undefined
}

export interface ForeignPatch extends Patch {
  /** The turn merged or replayed its commit, so the turn may have had to resolve a conflict with it. */
  readonly wasTakenIn?: boolean
}

/** The lines that the hunks add or remove on balance, which is the same however a diff happens to align them. */
export const changedLines = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): ReadonlyArray<number> => {
  const balance = new Map<string, number>()
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    const text = line.slice(1)
    if (line[0] !== " ") balance.set(text, (balance.get(text) ?? 0) + (line[0] === "+" ? 1 : -1))
  }
  return [...balance].flatMap(([text, count]) => (count === 0 ? [] : Hash.toNumber((count > 0 ? "+" : "-") + text)))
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
