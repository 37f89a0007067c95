/** Whether there are rules here for a hook to judge by. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { fragileFiles } from "../../../domain/artifact/Workspace.ts"
import { fail, note, ok } from "../../../domain/install/Check.ts"
import * as Text from "../../../domain/Text.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import type { Rules } from "../../../domain/verdict/Verdict.ts"
import * as LocalRules from "../../../services/mining/LocalRules.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import * as Problems from "../../../services/rules/Problems.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"

const MINED_LOCALLY = "History is mined on this machine, starting with an agent's first prompt here."

const aboutRules = Effect.fn("doctor.aboutRules")(function* (rules: Rules, isMinedLocally: boolean) {
  const assessor = yield* Assessor
  const { workspace } = rules
  const errors = yield* Problems.errorsIn(rules)
  if (errors > 0) return fail("artifact", `it has ${Text.count(errors, "unusable part")}.`, "Run wjson validate.")
  const dropped = workspace.problems().find(({ severity, at }) => severity === "warning" && at.join() === "generated")
  if (dropped !== undefined) return note("artifact", `generated ${dropped.message}.`, dropped.remedy)
  const [fragile, groups] = [fragileFiles(workspace).length, workspace.recorded.all().groups.length]
  const recorded = `${Text.count(fragile, "fragile file")}, ${Text.count(groups, "recorded group")}`
  if (isMinedLocally) return ok("artifact", `${recorded}. ${MINED_LOCALLY}`)
  const paired = workspace.mined.pairedFiles().length
  if (fragile + groups + paired === 0)
    return note("artifact", "it holds no rules, so nothing can fire.", "Add one with wjson record.")
  const age = yield* assessor.freshnessOf(rules)
  const detail = `${recorded}, ${Text.count(paired, "file")} with mined history.`
  if (age === undefined) return ok("artifact", detail)
  return Freshness.isRefreshDue(age)
    ? note("artifact", detail, Freshness.describe(age))
    : ok("artifact", `${detail} ${Freshness.describe(age)}`)
})

export const check = Effect.fn("doctor.artifact")(function* (checkout: string, whenAbsent: "note" | "fail") {
  const rulebook = yield* Rulebook
  const found = yield* Effect.result(rulebook.requireRules(rulebook.start))
  const isMinedLocally = (yield* LocalRules.wantedIn(checkout, Result.getOrUndefined(found))) !== undefined
  if (Result.isSuccess(found)) return yield* aboutRules(found.success, isMinedLocally)
  if (found.failure._tag !== "ArtifactAbsent")
    return fail("artifact", found.failure.message, "Nothing is checked until wjson validate passes.")
  if (isMinedLocally) return ok("artifact", `there is none, and none is needed. ${MINED_LOCALLY}`)
  const remedy = "Run wjson mine, or add a rule with wjson record."
  return (whenAbsent === "note" ? note : fail)("artifact", "there is none, so nothing is checked.", remedy)
})
