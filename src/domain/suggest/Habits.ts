/** Finds, from file names alone, each file, folder or glob that usually changed with another. */
import type { Patterns } from "./Patterns.ts"
import { type Counts, isUsual, occasionsAmong } from "./Suggestion.ts"
import * as Works from "./Works.ts"

export interface Habit extends Counts {
  readonly what: string
  readonly needs: string
}

export interface Habits {
  /** Of commits that change `what`. */
  readonly onChange: ReadonlyArray<Habit>
  /** Of commits that add a file to it. */
  readonly onNewFile: ReadonlyArray<Habit>
  /** The share of the recent commits that change the partner without `what`. A high one would meet the rule by chance. */
  readonly chanceOf: (habit: Habit) => number
  /** Of the partner's commits since the oldest occasion, the share that were made for this habit. */
  readonly devotionOf: (habit: Habit) => number
}

/** `works` are newest first. */
export const find = (works: ReadonlyArray<Works.Work>, tree: ReadonlySet<string>, { matching }: Patterns): Habits => {
  const touched = new Map(works.map((work) => [work, matching(work.paths)]))
  const touchedBy = (work: Works.Work): ReadonlySet<string> => touched.get(work) ?? new Set()
  const pasts = Works.groupBy(works, touchedBy)
  const recent = works.filter(({ isRecent }) => isRecent)

  const habitsOf = (dueBySubject: ReadonlyMap<string, ReadonlyArray<Works.Work>>): ReadonlyArray<Habit> =>
    [...dueBySubject].flatMap(([what, due]) => {
      const occasions = occasionsAmong(due)
      if (!isUsual({ occasions, kept: occasions })) return []
      return [...Works.groupBy(occasions, touchedBy)]
        .map(([needs, kept]) => ({ what, needs, occasions, kept }))
        .filter((habit) => habit.needs !== what && isUsual(habit))
    })

  return {
    onChange: habitsOf(pasts),
    onNewFile: habitsOf(Works.groupBy(works, ({ added }) => [...matching(added)].filter((what) => !tree.has(what)))),
    chanceOf: ({ what, needs }) => {
      const others = recent.filter((work) => !touchedBy(work).has(what))
      return others.filter((work) => touchedBy(work).has(needs)).length / Math.max(1, others.length)
    },
    devotionOf: ({ needs, kept, occasions }) => {
      const oldest = occasions.at(-1)?.age ?? 0
      return kept.length / (pasts.get(needs) ?? kept).filter(({ age }) => age <= oldest).length
    },
  }
}
