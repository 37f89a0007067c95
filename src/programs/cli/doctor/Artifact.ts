/** Whether there are rules here for a hook to judge by. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { fragileFiles } from "../../../domain/artifact/Workspace.ts"
import { fail, note, ok } from "../../../domain/install/Check.ts"
import * as Text from "../../../domain/Text.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import * as Problems from "../../../services/rules/Problems.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"

export const check = Effect.fn("doctor.artifact")(function* (whenAbsent: "note" | "fail") {
  const rulebook = yield* Rulebook
  const assessor = yield* Assessor
  const found = yield* Effect.result(rulebook.requireRules(rulebook.start))
  if (Result.isFailure(found)) {
    return found.failure._tag === "ArtifactAbsent"
      ? (whenAbsent === "note" ? note : fail)(
          "artifact",
          "there is none, so nothing is checked.",
          "Run wjson mine, or add a rule with wjson record.",
        )
      : fail("artifact", found.failure.message, "Nothing is checked until wjson validate passes.")
  }
  const { workspace } = found.success
  const errors = yield* Problems.errorsIn(found.success)
  if (errors > 0) return fail("artifact", `it has ${Text.count(errors, "unusable part")}.`, "Run wjson validate.")
  const counts = [
    fragileFiles(workspace).length,
    workspace.recorded.all().groups.length,
    workspace.mined.pairedFiles().length,
  ] as const
  if (counts.every((amount) => amount === 0))
    return note("artifact", "it holds no rules, so nothing can fire.", "Add one with wjson record.")
  const age = yield* assessor.freshnessOf(found.success)
  const detail = `${Text.count(counts[0], "fragile file")}, ${Text.count(counts[1], "recorded group")}, ${Text.count(counts[2], "file")} with mined history.`
  if (age === undefined) return ok("artifact", detail)
  return Freshness.isRefreshDue(age)
    ? note("artifact", detail, Freshness.describe(age))
    : ok("artifact", `${detail} ${Freshness.describe(age)}`)
})
