/** Which of the expected partners a change still lacks. */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { isInForce } from "../../domain/rules/kinds/Waiver.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import {
  type Finding,
  type Gap,
  type Lead,
  missingPartners,
  type Rules,
  type Suggestion,
} from "../../domain/verdict/Verdict.ts"
import { type Change, pathsOf } from "../change/Change.ts"
import type { GitError } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "./Rulebook.ts"

const unmetAmong = (root: string, patterns: ReadonlyArray<Pattern.Pattern>, paths: ReadonlyArray<string>) => {
  const keys = paths.flatMap((path) => Key.fromHost(root, path) ?? [])
  // Git names a submodule and not the files in it, so one that has moved meets every pattern inside it.
  return patterns.filter((pattern) => {
    const matches = Pattern.matcher(pattern)
    const base = Pattern.baseOf(pattern)
    return !keys.some((key) => matches(key) || base.startsWith(`${key}/`))
  })
}

/** The uncommitted files of the submodules that some patterns lie in. The checkout around a submodule shows none of them. */
const workInSubmodules = Effect.fnUntraced(function* (
  { root, checkout }: Rules,
  patterns: ReadonlyArray<Pattern.Pattern>,
) {
  const rulebook = yield* Rulebook
  const repository = yield* Repository
  const places = yield* Effect.forEach(patterns, (pattern) =>
    rulebook.place(Path.resolve(root, Pattern.baseOf(pattern))),
  )
  const paths: Array<string> = []
  for (const inner of new Set(places.map((place) => place.checkout))) {
    if (inner === undefined || inner === checkout) continue
    const { entries } = yield* repository.status(inner)
    for (const { name } of entries) paths.push(Key.toHost(inner, name))
  }
  return paths
})

/** The folders and globs in which neither the change nor the work before it has changed any file. */
const unmetPatterns = Effect.fnUntraced(function* (
  rules: Rules,
  patterns: ReadonlyArray<Pattern.Pattern>,
  change: Change,
): Effect.fn.Return<ReadonlyArray<Pattern.Pattern>, GitError, Repository | Rulebook> {
  if (patterns.length === 0) return patterns
  const { root, checkout } = rules
  const untouched = unmetAmong(root, patterns, pathsOf(change))
  if (untouched.length === 0) return untouched
  // Git cannot show a change to an ignored file, so demanding one would be a deny with no end.
  const repository = yield* Repository
  const askIgnored: Effect.Effect<ReadonlyArray<string>, GitError> = checkout === undefined
    ? Effect.succeed([])
    : repository.ignoredAmong(root, untouched.map(Pattern.sampleOf))
  const isOnDisk = change.source === "edit" || change.source === "turn" || change.source === "working tree"
  const [earlier, inSubmodules, ignored] = yield* Effect.all(
    [
      change.earlier(untouched.map((pattern) => Path.resolve(root, Pattern.baseOf(pattern)))),
      workInSubmodules(rules, isOnDisk ? untouched : []),
      Effect.catchTag(askIgnored, "GitError", Log.noting("which patterns git ignores", [])),
    ],
    { concurrency: "unbounded" },
  )
  return unmetAmong(root, untouched, [...earlier, ...inSubmodules]).filter(
    (pattern) => !ignored.some((name: string) => name === Pattern.sampleOf(pattern)),
  )
})

/** Only a one-way rule takes patterns. Anywhere else, a name with a star in it is a file. */
const isPattern = (partner: Pattern.Pattern, { rule }: Gap): boolean => rule !== undefined && !Pattern.isFile(partner)

/** The ranker names a folder when it expects a new file there. */
const isNewFile = (partner: Pattern.Pattern, { origin }: Gap): boolean =>
  origin === "mined" && Pattern.isFolder(partner)

/**
 * Those of these folders in which the work before this change has changed no file. The ranker has seen that the change
 * itself adds none, and its edits of old files there do not count.
 */
const lackingNewFiles = Effect.fnUntraced(function* (
  { root }: Rules,
  folders: ReadonlyArray<Pattern.Pattern>,
  change: Change,
): Effect.fn.Return<ReadonlyArray<Pattern.Pattern>, GitError> {
  if (folders.length === 0) return folders
  const own = new Set(pathsOf(change))
  const earlier = yield* change.earlier(folders.map((folder) => Path.resolve(root, folder)))
  return unmetAmong(
    root,
    folders,
    earlier.filter((path) => !own.has(path)),
  )
})

/** Narrows the expected partners to the missing ones. `dead` holds the recorded files that no longer exist. */
export const openGaps = Effect.fnUntraced(function* (
  rules: Rules,
  expected: Gaps.GapsByFile,
  change: Change,
  touched: ReadonlySet<string>,
) {
  const toPath = (name: string): string => Key.toHost(rules.root, name)
  const untouched = Gaps.partnersIn(
    expected,
    (partner, gap) => !isPattern(partner, gap) && !isNewFile(partner, gap) && !touched.has(toPath(partner)),
  )
  const exist = yield* change.exist(untouched.map(toPath))
  const alive = untouched.filter((_, index) => exist[index])
  const covered = alive.length === 0 ? new Set() : yield* change.covered(alive.map(toPath))
  const missing = new Set([
    ...alive.filter((key) => !covered.has(toPath(key))),
    ...(yield* unmetPatterns(rules, Gaps.partnersIn(expected, isPattern), change)),
  ])
  const lacking = yield* lackingNewFiles(rules, Gaps.partnersIn(expected, isNewFile), change)
  const isMissing = (partner: Pattern.Pattern, gap: Gap): boolean =>
    isNewFile(partner, gap) ? lacking.includes(partner) : missing.has(partner) || gap.inComment?.isMissed === true
  const gone = new Set(untouched.filter((_, index) => !exist[index]))
  return {
    gaps: Gaps.keep(expected, isMissing),
    dead:
      gone.size === 0
        ? []
        : Gaps.partnersIn(expected, (partner, { origin }) => origin === "recorded" && gone.has(partner)).map(toPath),
  }
})

/** The suggestions that name an existing file, or a folder that lacks its new one, and are not waived, dismissed or called missing already. */
export const openLeads = Effect.fnUntraced(function* (
  rules: Rules,
  suggested: ReadonlyArray<Suggestion>,
  findings: ReadonlyArray<Finding>,
  change: Change,
): Effect.fn.Return<ReadonlyArray<Lead>, GitError> {
  if (suggested.length === 0) return []
  const now = yield* Clock.currentTimeMillis
  const named = new Set(findings.flatMap(missingPartners))
  const { recorded } = rules.workspace
  const isExcused = ({ file, partner }: Suggestion): boolean =>
    recorded.isDismissed(file, partner) ||
    recorded.waivers(file).some((waiver) => Pattern.isSame(waiver.partner, partner) && isInForce(waiver, now))
  const exist = yield* change.exist(suggested.map(({ partner }) => Key.toHost(rules.root, partner)))
  const lacking = yield* lackingNewFiles(
    rules,
    suggested.map(({ partner }) => partner).filter(Pattern.isFolder),
    change,
  )
  const isOpen = ({ partner }: Suggestion, index: number): boolean => exist[index] === true || lacking.includes(partner)
  return suggested
    .filter(
      (suggestion, index) => isOpen(suggestion, index) && !named.has(suggestion.partner) && !isExcused(suggestion),
    )
    .map((suggestion) => ({ ...suggestion, rules }))
})

/** Which of these partners the work has changed. Each is absolute, and may be a folder or a glob. */
export const edited = Effect.fnUntraced(function* (change: Change, partners: ReadonlyArray<string>) {
  const isMany = (partner: string): boolean => /[\\/]$/.test(partner) || Pattern.isGlob(partner)
  const covered = yield* change.covered(partners.filter((partner) => !isMany(partner)))
  const changed = partners.some(isMany) ? [...pathsOf(change), ...(yield* change.earlier())] : []
  const isMet = (partner: string): boolean => {
    const pattern = partner.replaceAll("\\", "/")
    const base = Pattern.baseOf(pattern)
    const matches = Pattern.matcher(pattern.slice(base.length) || "**")
    return changed.some((path) => matches(Key.fromHost(Path.resolve(base), path) ?? ""))
  }
  return new Set([...covered, ...partners.filter((partner) => isMany(partner) && isMet(partner))])
})
