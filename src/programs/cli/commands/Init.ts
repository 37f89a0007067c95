import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Arguments from "../Arguments.ts"
import * as Local from "../doctor/Local.ts"
import * as Mining from "../Mining.ts"
import { print } from "../Output.ts"
import { installAndProve } from "./Install.ts"
import { mineAndWrite } from "./Mine.ts"

export const init = Command.make(
  "init",
  { budget: Mining.budgetFlag },
  Effect.fn("init")(function* ({ budget }) {
    const checkout = yield* Arguments.currentCheckout
    // A young repository can still be wired, and use recorded rules.
    yield* Effect.catchTag(mineAndWrite(budget), "NoHistory", ({ message }) => print([message]))
    yield* print([""])
    const hook = Entries.hookModeIn((yield* Local.siteAt(checkout)).config) ?? "process"
    yield* installAndProve(checkout, { hook, worktreeRoot: undefined })
  }),
).pipe(Command.withDescription("Mine the history, install the hook, and say what is left to do"))
