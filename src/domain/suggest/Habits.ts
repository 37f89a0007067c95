/** Finds, from file names alone, each file, folder or glob that usually changed with another. */

import * as CountedCommits from "./CountedCommits.ts"
import type { Patterns } from "./Patterns.ts"
import { isUsual, occasionsAmong, type RuleCounts } from "./SuggestedRule.ts"

export interface Habit extends RuleCounts {
  readonly what: string
  readonly needs: string
}

export interface Habits {
  /** The habits of the commits that change `what`. */
  readonly onChange: ReadonlyArray<Habit>
  /** The habits of the commits that add a file to `what`. */
  readonly onNewFile: ReadonlyArray<Habit>
  /**
   * The share of the recent commits that change the partner without `what`. A high one would meet the rule by chance.
   */
  readonly chanceOf: (habit: Habit) => number
  /** The share of the partner's own commits that also changed `what`, since the oldest commit that was counted. */
  readonly reverseShareOf: (habit: Habit) => number
}

/** The commits are newest first. */
export const find = (
  countedCommits: ReadonlyArray<CountedCommits.CountedCommit>,
  tree: ReadonlySet<string>,
  { matching }: Patterns,
): Habits => {
  const touched = new Map(countedCommits.map((counted) => [counted, matching(counted.paths)]))
  const touchedBy = (counted: CountedCommits.CountedCommit): ReadonlySet<string> => touched.get(counted) ?? new Set()
  const pasts = CountedCommits.groupBy(countedCommits, touchedBy)
  const recent = countedCommits.filter(({ isRecent }) => isRecent)

  const habitsOf = (
    dueBySubject: ReadonlyMap<string, ReadonlyArray<CountedCommits.CountedCommit>>,
  ): ReadonlyArray<Habit> =>
    [...dueBySubject].flatMap(([what, due]) => {
      const occasions = occasionsAmong(due)
      if (!isUsual({ occasions, kept: occasions })) return []
      return [...CountedCommits.groupBy(occasions, touchedBy)]
        .map(([needs, kept]) => ({ what, needs, occasions, kept }))
        .filter((habit) => habit.needs !== what && isUsual(habit))
    })

  return {
    onChange: habitsOf(pasts),
    onNewFile: habitsOf(
      CountedCommits.groupBy(countedCommits, ({ added }) => [...matching(added)].filter((what) => !tree.has(what))),
    ),
    chanceOf: ({ what, needs }) => {
      const others = recent.filter((counted) => !touchedBy(counted).has(what))
      return others.filter((counted) => touchedBy(counted).has(needs)).length / Math.max(1, others.length)
    },
    reverseShareOf: ({ needs, kept, occasions }) => {
      const oldest = occasions.at(-1)?.age ?? 0
      return kept.length / (pasts.get(needs) ?? kept).filter(({ age }) => age <= oldest).length
    },
  }
}
