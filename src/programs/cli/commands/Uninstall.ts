import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Hosts from "../../../hosts/Hosts.ts"
import { Installer } from "../../../services/install/Installer.ts"
import * as Survey from "../../../services/install/Survey.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import * as Arguments from "../Arguments.ts"
import { print } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"

export const uninstall = Command.make(
  "uninstall",
  { dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing") },
  Effect.fn("uninstall")(function* ({ dryRun }) {
    const installer = yield* Installer
    const checkout = yield* Checkout.current
    const planning = Effect.flatMap(Survey.ofProject(checkout, Hosts.ALL), (survey) =>
      Effect.map(installer.planUninstall(survey), (plan) => ({ ...plan, site: survey.site })),
    )
    const plan = yield* dryRun ? planning : installer.carryOut(checkout, planning)
    yield* print(PlanLines.ofUninstall(plan.site, plan, dryRun ? "planned" : "done"))
  }),
).pipe(Command.withDescription("Remove this repository's wiring for every agent, and keep the artifact"))
