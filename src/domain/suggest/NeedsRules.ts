/** Chooses the habits that a team could mean as a rule: on every change, or only when a file is new. */
import { pathInfoOf } from "../paths/Role.ts"
import { isAnyOf, isFollower, isSource, isTestFile, standingOf } from "../paths/Standing.ts"
import type { Habit, Habits } from "./Habits.ts"
import * as Overlap from "./Overlap.ts"
import type { Patterns } from "./Patterns.ts"
import { isNearCertain, mostly, type OneWay, shareOf } from "./SuggestedRule.ts"

export interface NeedsInput {
  readonly tree: ReadonlySet<string>
  readonly patterns: Patterns
  readonly habits: Habits
  readonly texts: Overlap.Texts
  readonly isGenerated: (path: string) => boolean
}

/** If a larger share of unrelated commits change the partner, it would meet the rule by chance. */
const MOST_CHANCE = 0.35
/** A list changes mainly to take in new files. A file that merely uses them changes for many other reasons. */
const LEAST_REVERSE_SHARE = 0.3
/**
 * A busier file counts as a list only after this many additions. So does any code, since it may name the files only
 * because it uses them.
 */
const LEAST_KEPT_BY_DOUBTFUL_LIST = 6
const LEAST_KEPT_BY_PAIR = 12
const LEAST_REVERSE_SHARE_OF_PAIR = 0.9
/** A new test or page is a convention, which nothing enforces, so it must have been kept well. */
const LEAST_TWINNED_SHARE = 0.75
/**
 * The share of source files that makes a folder one of sources. It is under half, since each may have its test beside
 * it.
 */
const LEAST_SOURCE_SHARE = 1 / 3
/** Lists that need no rule: a view that lacks a part shows it at once, and Rust's compiler asks for each module. */
const NEVER_FORGOTTEN = /\.([jt]sx|vue|svelte|erb|html|rs)$/
/** Shorter lines, such as a closing brace, are alike in any two files. */
const LEAST_LINE_LENGTH = 12

/** The files whose text `find` needs. */
export const filesToRead = ({ onChange, onNewFile }: Habits, tree: ReadonlySet<string>): ReadonlyArray<string> => [
  ...onNewFile.map(({ needs }) => needs).filter((needs) => tree.has(needs)),
  ...onChange.flatMap((habit) =>
    tree.has(habit.what) && tree.has(habit.needs) && isNearCertain(habit) ? [habit.what, habit.needs] : [],
  ),
]

const linesOf = (text = ""): ReadonlySet<string> =>
  new Set(
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(({ length }) => length >= LEAST_LINE_LENGTH),
  )

const mayBeCopied = isAnyOf("code", "config", "build", "doc", "types", "schema")
const mayListSources = isAnyOf("code", "config", "build", "manifest", "doc", "site", "types")
const mayListDocs = isAnyOf("config", "build", "doc", "site")
const mayListTests = isAnyOf("test", "build", "manifest")
/** Any other partner of a new file must name it, or be named after it. */
const followsNewFiles = isAnyOf("schema", "changelog")

export const find = ({ tree, patterns, habits, texts, isGenerated }: NeedsInput): ReadonlyArray<OneWay> => {
  const { matching, membersOf, isWithin } = patterns
  const wordsIn = Overlap.wordReader(texts)

  /**
   * Whether the counts alone show a rule. They do if the partner is a kind of file that follows the source, such as
   * docs.
   */
  const followsSource = (habit: Habit, follows: (path: string) => boolean): boolean =>
    isNearCertain(habit) &&
    mostly(habit.kept, ({ paths }) => matching(paths.filter(isSource)).has(habit.what)) &&
    membersOf(habit.needs).every((path) => follows(path) || isGenerated(path)) &&
    !isWithin(habit.needs, habit.what) &&
    (tree.has(habit.needs) || habits.chanceOf(habit) <= MOST_CHANCE)

  /**
   * Whether two source files hardly ever change apart. A need in one direction only is not offered, since people seldom
   * forget those.
   */
  const areInseparable = (habit: Habit): boolean =>
    isNearCertain(habit) &&
    habit.kept.length >= LEAST_KEPT_BY_PAIR &&
    [habit.what, habit.needs].every((path) => tree.has(path) && isSource(path)) &&
    habits.reverseShareOf(habit) >= LEAST_REVERSE_SHARE_OF_PAIR

  /** How many of the file's lines the partner has, if it is a copy of the file. */
  const copied = (habit: Habit): Overlap.Overlap | undefined =>
    isNearCertain(habit) && mayBeCopied(habit.what) && mayBeCopied(habit.needs)
      ? Overlap.measure("line", [...linesOf(texts.get(habit.what))], linesOf(texts.get(habit.needs)))
      : undefined

  /** The files of `what` that this partner could be a list of. */
  const listable = ({ what, needs }: Habit): ReadonlyArray<string> => {
    const members = membersOf(what).filter((path) => path !== needs)
    if (mostly(members, isAnyOf("doc"))) return mayListDocs(needs) ? members : []
    if (members.every(isAnyOf("test", "build"))) return mayListTests(needs) ? members : []
    const sources = members.filter(isSource)
    const areSources = sources.length > LEAST_SOURCE_SHARE * members.length
    return areSources && mayListSources(needs) && !NEVER_FORGOTTEN.test(needs) ? sources : []
  }

  /** How many of the files the partner names, if it is a list of them, such as an index or a makefile. */
  const listed = (habit: Habit): Overlap.Overlap | undefined => {
    const names = listable(habit).map((path) => (isTestFile(path) ? pathInfoOf(path).title : pathInfoOf(path).stem))
    const overlap = Overlap.measure("file", names.map(Overlap.folded), wordsIn(habit.needs))
    if (overlap === undefined) return undefined
    const isLongKept = habit.kept.length >= LEAST_KEPT_BY_DOUBTFUL_LIST
    if (!isLongKept && standingOf(habit.needs) === "code") return undefined
    const isProven = isLongKept && Overlap.isThorough(overlap)
    return isProven || habits.reverseShareOf(habit) >= LEAST_REVERSE_SHARE ? overlap : undefined
  }

  /** How many source files have a test or a page of the same name among the partner's files, if nearly all do. */
  const twinned = (habit: Habit): Overlap.Overlap | undefined => {
    const stemsOf = (paths: ReadonlyArray<string>) => paths.map((path) => Overlap.folded(pathInfoOf(path).stem))
    const twins = membersOf(habit.needs)
    const addsTwin = mostly(habit.kept, ({ added }) => matching(added).has(habit.needs))
    if (!addsTwin || shareOf(habit) < LEAST_TWINNED_SHARE || twins.some(isSource)) return undefined
    const overlap = Overlap.measure(
      "namesake",
      stemsOf(membersOf(habit.what).filter(isSource)),
      new Set(stemsOf(twins)),
    )
    return overlap && Overlap.isThorough(overlap) ? overlap : undefined
  }

  return [
    ...habits.onChange.flatMap((habit): ReadonlyArray<OneWay> => {
      const overlap = copied(habit)
      const holds = overlap !== undefined || followsSource(habit, isFollower) || areInseparable(habit)
      return holds ? [{ kind: "needs", ...habit, overlap }] : []
    }),
    ...habits.onNewFile.flatMap((habit): ReadonlyArray<OneWay> => {
      const overlap = tree.has(habit.needs) ? listed(habit) : twinned(habit)
      return overlap || followsSource(habit, followsNewFiles) ? [{ kind: "if-new", ...habit, overlap }] : []
    }),
  ]
}
