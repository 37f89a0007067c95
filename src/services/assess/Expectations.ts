/**
 * Gathers the partners that rules, comments and history expect of each touched file. Partners.ts says which are
 * missing.
 */
import * as Effect from "effect/Effect"
import { fragilityOf, hasFindingsOn } from "../../domain/artifact/Workspace.ts"
import type { Key } from "../../domain/Key.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import type { Gap, Prediction, RuleSet, Touched } from "../../domain/verdict/Verdict.ts"
import { type Change, READ_FAILURES } from "../change/Change.ts"
import * as CommentRules from "./CommentRules.ts"
import * as OneWayRules from "./OneWayRules.ts"
import type { UncheckedParts } from "./UncheckedParts.ts"

/**
 * Returns a function that takes one artifact's touched files, and gives the partners expected of each. Whatever it
 * cannot read is added to `unchecked`.
 */
export const finder = Effect.fnUntraced(function* (change: Change, unchecked: UncheckedParts) {
  const oneWayGapsOf = yield* OneWayRules.finder(change)
  const commentGapsOf = yield* CommentRules.finder(change)

  /** Returns the partners that one-way rules ask for and, if findings are on, those that IfChange comments ask for. */
  const statedGaps = Effect.fnUntraced(function* ({ workspace }: RuleSet, files: ReadonlyArray<Touched>) {
    const stated = new Map<Key, ReadonlyArray<Gap>>()
    const readsComments = hasFindingsOn(workspace)
    for (const file of files) {
      const hasRules = workspace.recorded.needs(file.key).length > 0
      if (!hasRules && !readsComments) continue
      const withoutRules = unchecked.noting("A one-way rule", () => Decision.ceilingFor([file]), [])
      const withoutComments = unchecked.noting("LINT.IfChange blocks", () => "warn", [])
      stated.set(file.key, [
        ...(hasRules ? yield* Effect.catchTag(oneWayGapsOf(file), READ_FAILURES, withoutRules) : []),
        ...(readsComments ? yield* Effect.catchTag(commentGapsOf(file), READ_FAILURES, withoutComments) : []),
      ])
    }
    return stated
  })

  return Effect.fnUntraced(function* (
    rules: RuleSet,
    files: ReadonlyArray<Touched>,
    predicted: ReadonlyArray<Prediction>,
  ) {
    const { workspace } = rules
    const keys = files.map(({ key }) => key)
    const expected = new Map(Gaps.expected(workspace, keys, yield* statedGaps(rules, files), predicted))
    const hasRule = ({ key }: Touched): boolean => expected.has(key) || fragilityOf(workspace, key) !== undefined
    const { diffFailure } = change
    const mayNeedDiff = (file: Touched): boolean =>
      expected.has(file.key) || workspace.recorded.needs(file.key).length > 0
    if (diffFailure !== undefined && (hasFindingsOn(workspace) || files.some(mayNeedDiff)))
      yield* unchecked.noting("The diff of the listed files", () => Decision.ceilingFor(files), undefined)(diffFailure)

    // An edit of white space alone sets off no rule. A change with no spans has no diff by which to tell.
    const cosmetic = new Set<Touched>()
    for (const file of change.spans.length === 0 ? [] : files.filter(hasRule)) {
      // If the diff cannot be read, the edit counts as a real one, which can only add findings.
      const asReal = unchecked.noting("Whether an edit changes only white space", () => "none", false)
      if (!(yield* Effect.catchTag(change.isCosmetic(file.path), READ_FAILURES, asReal))) continue
      cosmetic.add(file)
      expected.delete(file.key)
    }
    return { expected, cosmetic }
  })
})
