import * as Command from "effect/cli/Command"
import * as LocalMiner from "../../services/mining/LocalMiner.ts"
import { backtest } from "./commands/Backtest.ts"
import { check } from "./commands/Check.ts"
import { doctor } from "./commands/Doctor.ts"
import { explain } from "./commands/Explain.ts"
import { init } from "./commands/Init.ts"
import { install } from "./commands/Install.ts"
import { log } from "./commands/Log.ts"
import { mine } from "./commands/Mine.ts"
import { record } from "./commands/Record.ts"
import { report } from "./commands/Report.ts"
import { server } from "./commands/Server.ts"
import { uninstall } from "./commands/Uninstall.ts"
import { validate } from "./commands/Validate.ts"
import { waive } from "./commands/Waive.ts"

/** These commands also judge by what was mined into the user's cache. Those that write the artifact see it alone. */
const withLocalRules = Command.provide(LocalMiner.layerNoDeps)

export const wjson = Command.make("wjson").pipe(
  Command.withDescription(
    "Gives coding agents this repository's history, and stops changes that leave a partner file behind. Start with: wjson init",
  ),
  Command.withSubcommands([
    init,
    check.pipe(withLocalRules),
    explain,
    record,
    waive,
    validate,
    mine,
    backtest.pipe(withLocalRules),
    report.pipe(withLocalRules),
    log,
    install,
    uninstall,
    doctor,
    server,
  ]),
)
