/** Gathers the partners that rules, comments and history expect of each touched file, before any is looked for. */
import * as Effect from "effect/Effect"
import { fragilityOf, hasFindingsOn } from "../../domain/artifact/Workspace.ts"
import type { Key } from "../../domain/Key.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import type { Gap, Rules, Suggestion, Touched } from "../../domain/verdict/Verdict.ts"
import { type Change, READ_FAILURES } from "../change/Change.ts"
import * as CommentRules from "./CommentRules.ts"
import type { Losses } from "./Losses.ts"
import * as OneWayRules from "./OneWayRules.ts"

/** Gives a function from one artifact's touched files to their expectations. What it cannot read goes into `losses`. */
export const finder = Effect.fnUntraced(function* (change: Change, losses: Losses) {
  const oneWayGapsOf = yield* OneWayRules.finder(change)
  const commentGapsOf = yield* CommentRules.finder(change)

  /** What one-way rules ask for and, wherever findings are on, what comments do. */
  const statedGaps = Effect.fnUntraced(function* ({ workspace }: Rules, files: ReadonlyArray<Touched>) {
    const stated = new Map<Key, ReadonlyArray<Gap>>()
    const readsComments = hasFindingsOn(workspace)
    for (const file of files) {
      const hasRules = workspace.recorded.needs(file.key).length > 0
      if (!hasRules && !readsComments) continue
      const withoutRules = losses.noting("A one-way rule", () => Decision.ceilingFor([file]), [])
      const withoutComments = losses.noting("LINT.IfChange blocks", () => "warn", [])
      stated.set(file.key, [
        ...(hasRules ? yield* Effect.catchTag(oneWayGapsOf(file), READ_FAILURES, withoutRules) : []),
        ...(readsComments ? yield* Effect.catchTag(commentGapsOf(file), READ_FAILURES, withoutComments) : []),
      ])
    }
    return stated
  })

  return Effect.fnUntraced(function* (
    rules: Rules,
    files: ReadonlyArray<Touched>,
    suggested: ReadonlyArray<Suggestion>,
  ) {
    const { workspace } = rules
    const keys = files.map(({ key }) => key)
    const expected = new Map(Gaps.expected(workspace, keys, yield* statedGaps(rules, files), suggested))
    const isRuled = ({ key }: Touched): boolean => expected.has(key) || fragilityOf(workspace, key) !== undefined
    const { diffFailure } = change
    const mayNeedDiff = (file: Touched): boolean =>
      expected.has(file.key) || workspace.recorded.needs(file.key).length > 0
    if (diffFailure !== undefined && (hasFindingsOn(workspace) || files.some(mayNeedDiff)))
      yield* losses.noting("The diff of the listed files", () => Decision.ceilingFor(files), undefined)(diffFailure)

    /** The files that some rule is about, but whose white space alone has changed. */
    const cosmetic = new Set<Touched>()
    for (const file of change.spans.length === 0 ? [] : files.filter(isRuled)) {
      // Taking such an edit for a real one can only add findings.
      const asReal = losses.noting("Whether an edit changes only white space", () => "none", false)
      if (!(yield* Effect.catchTag(change.isCosmetic(file.path), READ_FAILURES, asReal))) continue
      cosmetic.add(file)
      expected.delete(file.key)
    }
    return { expected, cosmetic }
  })
})
