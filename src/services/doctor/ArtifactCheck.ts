/** Whether there are rules here for a hook to judge by. */

import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { fail, note, ok } from "../../domain/install/Check.ts"
import * as Setting from "../../domain/look/Setting.ts"
import { everyKind } from "../../domain/rules/Kinds.ts"
import type * as Recorded from "../../domain/rules/Recorded.ts"
import * as Text from "../../domain/Text.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../assess/Assessor.ts"
import { Settings } from "../system/Settings.ts"
import * as LocalRules from "../workspace/LocalRules.ts"
import * as Problems from "../workspace/Problems.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as MachineChecks from "./MachineChecks.ts"

const MINED_LOCALLY = "History is mined on this machine, starting with an agent's first prompt here."
const GET_RULES = "Run wjson install --findings --second-look, or add a rule with wjson record."

/** Such as "2 fragile files", for each kind of rule that the artifact has. */
const rulesByKind = ({ sections }: Recorded.Recorded): ReadonlyArray<string> =>
  everyKind((name) => {
    const { kind, all } = sections[name]
    return kind.role === "rule" && all().length > 0 ? [Text.count(all().length, kind.noun)] : []
  })

const aboutRules = Effect.fn("Doctor.aboutRules")(function* (rules: RuleSet, withoutRules: ReadonlyArray<string>) {
  const assessor = yield* Assessor
  const { workspace } = rules
  const errors = yield* Problems.errorsIn(rules)
  if (errors > 0) return fail("artifact", `it has ${Text.count(errors, "unusable part")}.`, "Run wjson validate.")
  const dropped = workspace.problems().find(({ severity, at }) => severity === "warning" && at.join() === "generated")
  if (dropped !== undefined) return note("artifact", `generated ${dropped.message}.`, dropped.remedy)
  const paired = workspace.mined.pairedFiles().length
  const held = [
    ...rulesByKind(workspace.recorded),
    ...(paired > 0 ? [`${Text.count(paired, "file")} with mined history`] : []),
  ]
  if (held.length + withoutRules.length === 0)
    return note("artifact", "it holds no rules, so only LINT.IfChange comments are checked.", GET_RULES)
  const age = yield* assessor.freshnessOf(rules)
  const detail = [...(held.length > 0 ? [`${held.join(", ")}.`] : []), ...withoutRules].join(" ")
  if (age === undefined) return ok("artifact", detail)
  return Freshness.isRefreshDue(age)
    ? note("artifact", detail, Freshness.describe(age))
    : ok("artifact", `${detail} ${Freshness.describe(age)}`)
})

/** One sentence for each thing that the hook does here whether or not there is any rule. */
const workWithoutRules = Effect.fn("Doctor.workWithoutRules")(function* (checkout: string, rules: RuleSet | undefined) {
  const { isSetUp } = yield* Settings
  const isMinedLocally = (yield* LocalRules.wantedIn(checkout, rules)) !== undefined
  const look = Setting.modeFor({
    configured: (yield* MachineChecks.ownConfig(checkout)).secondLook,
    isSetUp: isSetUp(),
    teamWantsIt: rules?.workspace.recorded.wantsSecondLook ?? false,
  })
  return [...(isMinedLocally ? [MINED_LOCALLY] : []), ...(look === "never" ? [] : ["The second look is on."])]
})

export const check = Effect.fn("Doctor.artifact")(function* (checkout: string, whenAbsent: "note" | "fail") {
  const rulebook = yield* Rulebook
  const found = yield* Effect.result(rulebook.requireRules(rulebook.start))
  const withoutRules = yield* workWithoutRules(checkout, Result.getOrUndefined(found))
  if (Result.isSuccess(found)) return yield* aboutRules(found.success, withoutRules)
  if (found.failure._tag !== "ArtifactAbsent")
    return fail("artifact", found.failure.message, "Nothing is checked until wjson validate passes.")
  if (withoutRules.length > 0) return ok("artifact", `there is none, and none is needed. ${withoutRules.join(" ")}`)
  return (whenAbsent === "note" ? note : fail)("artifact", "there is none, so nothing is checked.", GET_RULES)
})
