import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { Installer } from "../../../services/install/Installer.ts"
import * as Arguments from "../Arguments.ts"
import { print } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"

export const uninstall = Command.make(
  "uninstall",
  { dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing") },
  Effect.fn("uninstall")(function* ({ dryRun }) {
    const installer = yield* Installer
    const checkout = yield* Arguments.currentCheckout
    const planning = installer.planUninstall(checkout)
    yield* print(
      PlanLines.ofUninstall(
        yield* dryRun ? planning : installer.carryOut(checkout, planning),
        dryRun ? "planned" : "done",
      ),
    )
  }),
).pipe(Command.withDescription("Remove the wiring and the runtime, and keep the artifact"))
