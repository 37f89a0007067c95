import * as Command from "effect/cli/Command"
import * as LocalMiner from "../../services/history/LocalMiner.ts"
import { audit } from "./commands/Audit.ts"
import { backtest } from "./commands/Backtest.ts"
import { check } from "./commands/Check.ts"
import { dismiss } from "./commands/Dismiss.ts"
import { doctor } from "./commands/Doctor.ts"
import { explain } from "./commands/Explain.ts"
import { init } from "./commands/Init.ts"
import { install } from "./commands/Install.ts"
import { log } from "./commands/Log.ts"
import { mine } from "./commands/Mine.ts"
import { record } from "./commands/Record.ts"
import { report } from "./commands/Report.ts"
import { server } from "./commands/Server.ts"
import { setup } from "./commands/Setup.ts"
import { suggest } from "./commands/Suggest.ts"
import { uninstall } from "./commands/Uninstall.ts"
import { validate } from "./commands/Validate.ts"
import { waive } from "./commands/Waive.ts"

/** A command that is given this also judges by what was mined into the user's cache. The others see the artifact alone. */
const localRules = LocalMiner.layerNoDeps

export const wjson = Command.make("wjson").pipe(
  Command.withDescription(
    "Gives coding agents this repository's history, and stops changes that leave a partner file behind. Start with wjson setup, or for a team with wjson init.",
  ),
  Command.withSubcommands([
    audit,
    setup,
    init,
    Command.provide(check, localRules),
    explain,
    record,
    suggest,
    waive,
    dismiss,
    validate,
    mine,
    Command.provide(backtest, localRules),
    Command.provide(report, localRules),
    log,
    install,
    uninstall,
    doctor,
    server,
  ]),
)
