/** For partners that are folders or globs: finds those in which a change has changed no file. */

import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import type { RuleSet, Since } from "../../domain/verdict/Verdict.ts"
import { type Change, pathsOf, type ReadError } from "../change/Change.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"

type Patterns = ReadonlyArray<Pattern.Pattern>

/** Returns the patterns that none of these changed files matches. An edit of white space alone does not count. */
const unmetAmong = (root: string, patterns: Patterns, paths: ReadonlyArray<string>, change: Change) => {
  const keys = paths.flatMap((path) => Key.fromHost(root, path) ?? [])
  const isUnmet = Effect.fnUntraced(function* (pattern: Pattern.Pattern) {
    const matches = Pattern.matcher(pattern)
    const base = Pattern.baseOf(pattern)
    for (const key of keys) {
      // Git names a submodule and not the files in it, so one that has moved meets every pattern inside it.
      if (base.startsWith(`${key}/`)) return false
      if (matches(key) && !(yield* change.isCosmetic(Key.toHost(root, key)))) return false
    }
    return true
  })
  return Effect.filter(patterns, isUnmet)
}

const basesOf = (root: string, patterns: Patterns): ReadonlyArray<string> =>
  patterns.map((pattern) => Path.resolve(root, Pattern.baseOf(pattern)))

/**
 * Returns the uncommitted files of each submodule that a pattern lies in. The outer checkout's status lists none of
 * them.
 */
const workInSubmodules = Effect.fnUntraced(function* ({ root, checkout }: RuleSet, patterns: Patterns) {
  const rulebook = yield* Rulebook
  const repository = yield* Repository
  const places = yield* Effect.forEach(basesOf(root, patterns), rulebook.place)
  const paths: Array<string> = []
  for (const inner of new Set(places.map((place) => place.checkout))) {
    if (inner === undefined || inner === checkout) continue
    const { entries } = yield* repository.status(inner)
    for (const { name } of entries) paths.push(Key.toHost(inner, name))
  }
  return paths
})

/**
 * Returns the sample path of each pattern that git ignores. If git fails it returns none, so more partners are missing.
 */
const ignoredAmong = (
  { root, checkout }: RuleSet,
  patterns: Patterns,
): Effect.Effect<ReadonlyArray<string>, never, Repository> =>
  checkout === undefined
    ? Effect.succeed([])
    : Repository.use((repository) => repository.ignoredAmong(root, patterns.map(Pattern.sampleOf))).pipe(
        Effect.catchTag("GitError", Log.noting("which patterns git ignores", [])),
      )

/** Returns the folders and globs in which neither the change nor the work before it has changed any file. */
export const unmet = Effect.fnUntraced(function* (
  rules: RuleSet,
  patterns: Patterns,
  change: Change,
  since: Since,
): Effect.fn.Return<Patterns, ReadError, Repository | Rulebook> {
  if (patterns.length === 0) return patterns
  const { root } = rules
  const untouched = yield* unmetAmong(root, patterns, pathsOf(change), change)
  if (untouched.length === 0) return untouched
  const isOnDisk = change.source === "edit" || change.source === "turn" || change.source === "working tree"
  const { earlier, inSubmodules, ignored } = yield* Effect.all(
    {
      earlier: change.earlier(basesOf(root, untouched), since),
      inSubmodules: workInSubmodules(rules, isOnDisk ? untouched : []),
      // Git cannot show a change to an ignored file, so demanding one would be a deny with no end.
      ignored: ignoredAmong(rules, untouched),
    },
    { concurrency: "unbounded" },
  )
  const stillUnmet = yield* unmetAmong(root, untouched, [...earlier, ...inSubmodules], change)
  return stillUnmet.filter((pattern) => !ignored.some((name) => name === Pattern.sampleOf(pattern)))
})

/**
 * Takes folders in which the ranker expects a new file, and returns those in which no earlier work changed a file. The
 * change's own files are ignored: the ranker has already seen that it adds none there, and an edit is not a new file.
 */
export const lackingNewFiles = Effect.fnUntraced(function* (
  { root }: RuleSet,
  folders: Patterns,
  change: Change,
  since: Since,
): Effect.fn.Return<Patterns, ReadError> {
  if (folders.length === 0) return folders
  const own = new Set(pathsOf(change))
  const earlier = yield* change.earlier(basesOf(root, folders), since)
  return yield* unmetAmong(
    root,
    folders,
    earlier.filter((path) => !own.has(path)),
    change,
  )
})
