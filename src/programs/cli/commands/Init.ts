/** `wjson init` mines the history and installs the hook, in one step. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import { hostFlag } from "../HostFlag.ts"
import { installAndProve } from "../Installing.ts"
import * as Mining from "../Mining.ts"
import { print } from "../Output.ts"
import { mineAndWrite } from "./Mine.ts"

export const init = Command.make(
  "init",
  { hosts: hostFlag(Hosts.DEFAULT), budget: Mining.budgetFlag },
  Effect.fn("init")(function* ({ hosts, budget }) {
    const checkout = yield* Checkout.current
    // A young repository can still be wired, and use recorded rules.
    yield* Effect.catchTag(mineAndWrite(budget), "NoHistory", ({ message }) => print([message]))
    yield* print([""])
    yield* installAndProve(checkout, { hosts, hook: "any", settings: [] })
  }),
).pipe(Command.withDescription("Mine the history, install the hook, and say what is left to do"))
