/** `wjson uninstall` removes a repository's wiring. */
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
    const mode = dryRun ? "dry run" : "apply"
    yield* print(PlanLines.forUninstall(yield* installer.uninstall(checkout, mode), mode))
  }),
).pipe(Command.withDescription("Remove this repository's wiring for every agent, and keep the artifact"))
