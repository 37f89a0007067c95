/** Finds the rules that a history bears out and that are not recorded yet. */

import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Past } from "../../domain/mining/Past.ts"
import { byAttributes, hasHeader } from "../../domain/paths/GeneratedMarks.ts"
import * as AddedText from "../../domain/suggest/AddedText.ts"
import * as CountedCommits from "../../domain/suggest/CountedCommits.ts"
import * as Generators from "../../domain/suggest/Generators.ts"
import * as Habits from "../../domain/suggest/Habits.ts"
import * as NeedsRules from "../../domain/suggest/NeedsRules.ts"
import * as Overlap from "../../domain/suggest/Overlap.ts"
import * as Patterns from "../../domain/suggest/Patterns.ts"
import * as Selection from "../../domain/suggest/Selection.ts"
import type { SuggestedRule } from "../../domain/suggest/SuggestedRule.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import * as CommitLog from "../git/CommitLog.ts"
import * as Texts from "../history/Texts.ts"
import * as Log from "../system/Log.ts"

/** How many files have their past patches read. Each takes one run of git. */
const MOST_FILES_WITH_PATCHES = 60

/** Finds the `--if-added` rules. */
const whenAdded = Effect.fn("Suggester.whenAdded")(function* (
  root: string,
  countedCommits: ReadonlyArray<CountedCommits.CountedCommit>,
  tree: ReadonlySet<string>,
) {
  const candidates = AddedText.candidates(countedCommits, tree)
  const texts = yield* Texts.read(
    root,
    candidates.flatMap(({ path, partners }) => [path, ...partners]),
  )
  const wordsIn = Overlap.wordReader(texts)
  const promising = candidates
    .map((candidate) => ({ candidate, guesses: AddedText.guesses(candidate, texts, wordsIn) }))
    .filter(({ guesses }) => guesses.length > 0)
    .slice(0, MOST_FILES_WITH_PATCHES)
  const found = yield* Effect.forEach(
    promising,
    Effect.fnUntraced(function* ({ candidate, guesses }) {
      const { path, countedCommits } = candidate
      const commits = countedCommits.map(({ commit }) => commit.id)
      const names = [...new Set(countedCommits.map((counted) => CountedCommits.nameThen(counted, path)))]
      const patched = yield* CommitLog.patchesOf(root, commits, names).pipe(
        Effect.catchTag("GitError", Log.noting(`the added lines of ${path}`, [])),
      )
      const patchesOf = new Map(patched.map(({ commit, patches }) => [commit, patches]))
      const hunksOf = (counted: CountedCommits.CountedCommit) =>
        patchesOf.get(counted.commit.id)?.find(({ name }) => name === CountedCommits.nameThen(counted, path))?.hunks
      return AddedText.find(candidate, guesses, hunksOf)
    }),
    { concurrency: 2 },
  )
  return found.flat()
})

/** The generated files among those that changed lately, and a suggestion for each whose command can be told. */
const generated = Effect.fn("Suggester.generated")(function* (
  root: string,
  countedCommits: ReadonlyArray<CountedCommits.CountedCommit>,
  tree: ReadonlySet<string>,
) {
  const config = yield* Texts.read(root, ["package.json", ".gitattributes"])
  const project = { tree, manifest: config.get("package.json") ?? "" }
  const attributes = config.get(".gitattributes") ?? ""
  const paths = new Set<string>()
  const suggestions: Array<SuggestedRule> = []
  for (const [path, past] of Generators.candidates(countedCommits, tree)) {
    const opening = yield* Texts.opening(root, path)
    if (!(Generators.isKnownLockfile(path) || (byAttributes(attributes, path) ?? hasHeader(opening)))) continue
    paths.add(path)
    suggestions.push(...Generators.find(project, path, past, opening))
  }
  return { paths, suggestions }
})

/** Gives the proposals, best first, and how many commits count as recent. */
export const run = Effect.fn("Suggester.run")(function* (root: string, past: Past, rules: RuleSet | undefined) {
  const { tree } = past
  const recorded = rules?.workspace.recorded
  const countedCommits = CountedCommits.inHistory(past)
  const patterns = Patterns.inTree(tree)
  const habits = Habits.find(countedCommits, tree, patterns)
  const texts = yield* Texts.read(root, NeedsRules.filesToRead(habits, tree))
  const outputs = yield* generated(root, countedCommits, tree)
  const isGenerated = (path: string): boolean =>
    outputs.paths.has(path) || (Key.isKey(path) && recorded?.generated(path) !== undefined)
  const found = [
    ...NeedsRules.find({ tree, patterns, habits, texts, isGenerated }),
    ...(yield* whenAdded(root, countedCommits, tree)),
    ...outputs.suggestions,
  ]
  return {
    proposals: Selection.propose({ tree, patterns, recorded, isGenerated }, found),
    recentCommits: countedCommits.filter(({ isRecent }) => isRecent).length,
  }
})
