import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { Installer } from "../../../services/install/Installer.ts"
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
    const tense = dryRun ? "planned" : "done"
    yield* print(PlanLines.ofUninstall(yield* installer.uninstall(checkout, tense), tense))
  }),
).pipe(Command.withDescription("Remove this repository's wiring for every agent, and keep the artifact"))
