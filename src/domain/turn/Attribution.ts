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
  /** The blob ids of the file before and after, if git has given them. */
  readonly before?: string | undefined
  readonly after?: string | undefined
  /** The `lineId` of each line that it adds or removes. Undefined for a binary or huge file. */
  readonly lines?: ReadonlyArray<number> | undefined
}

/** An edit that the user, or anyone else but the agent, made. */
export interface ForeignPatch extends Patch {
  /**
   * The turn merged, rebased or cherry-picked this edit's commit, and so may have had to resolve a conflict with it.
   */
  readonly wasTakenIn?: boolean
}

/** Hashes an added or removed line. White space is ignored, so that re-indenting a line does not change its author. */
export const lineId = (sign: "+" | "-", text: string): number => Hash.toNumber(sign + withoutWhiteSpace(text))

/**
 * Returns the ids of the lines that the hunks add or remove. A line that is both added and removed cancels out, so the
 * result does not depend on how the diff was aligned.
 */
export const changedLines = (hunks: ReadonlyArray<Pick<Hunk, "lines">>): ReadonlyArray<number> => {
  const balance = new Map<string, number>()
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    if (line[0] === " ") continue
    const text = withoutWhiteSpace(line.slice(1))
    balance.set(text, (balance.get(text) ?? 0) + (line[0] === "+" ? 1 : -1))
  }
  return [...balance].flatMap(([text, count]) => (count === 0 ? [] : lineId(count > 0 ? "+" : "-", text)))
}

/**
 * Whether the turn resolved a conflict here: both sides changed the file, and an incoming line is missing from the
 * result.
 */
const resolvesConflict = (difference: Patch, foreign: ReadonlyArray<ForeignPatch>): boolean => {
  const incoming = foreign.filter(({ wasTakenIn }) => wasTakenIn)
  if (incoming.some(({ before }) => before === difference.before)) return false
  const cameThrough = new Set(difference.lines)
  return incoming.some(({ lines = [] }) => lines.some((line) => !cameThrough.has(line)))
}

/**
 * Whether the agent made any of `difference`. `foreign` holds other people's edits to the file that its base commit
 * lacks.
 */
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

/**
 * Rewrites hunks as if the earlier lines had been committed: added ones become context, and removed ones disappear.
 * Line numbers in the changed file stay valid.
 */
export const withoutEarlierLines = (hunks: ReadonlyArray<Hunk>, isEarlier: EarlierLines): ReadonlyArray<Hunk> =>
  hunks.flatMap((hunk) => {
    const lines = hunk.lines.flatMap((line) => {
      if (line[0] === " " || !isEarlier(lineId(line[0] === "+" ? "+" : "-", line.slice(1)))) return line
      return line[0] === "+" ? ` ${line.slice(1)}` : []
    })
    return lines.some((line) => line[0] !== " ") ? { ...hunk, lines } : []
  })

/**
 * Builds the test from a file's earlier edits and the lines moved into it. If an edit's lines are unknown, as for a
 * huge file, every line counts as earlier.
 */
export const earlierLines = (edits: ReadonlyArray<Patch>, movedHere: ReadonlySet<number>): EarlierLines => {
  if (edits.some(({ lines }) => lines === undefined)) return () => true
  const ids = once(() => new Set(edits.flatMap(({ lines = [] }) => lines)))
  return (id) => ids().has(id) || movedHere.has(id)
}
