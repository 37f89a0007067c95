/** Brings the pairs of a committed artifact up to HEAD, for whoever shows their counts. */
import * as Effect from "effect/Effect"
import { recountPairs } from "../../domain/mining/Past.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import * as Log from "../system/Log.ts"
import { History } from "./History.ts"
import { scopeOf } from "./Scope.ts"

/**
 * The same rules, with their pairs counted in the index, as a finding counts them. Locally mined pairs are current
 * already. If git cannot give the history, the artifact's own counts stand.
 */
export const withCurrentPairs = Effect.fnUntraced(function* (
  rules: RuleSet,
): Effect.fn.Return<RuleSet, never, History> {
  const scope = scopeOf(rules)
  if (scope === undefined || rules.workspace.mined.run === undefined) return rules
  const history = yield* History
  return yield* history.read(scope).pipe(
    Effect.map((past) => ({ ...rules, workspace: recountPairs(rules.workspace, past) })),
    Effect.catchTag(["GitError", "HistoryIncomplete", "NoHistory"], Log.noting("the current counts of pairs", rules)),
  )
})
