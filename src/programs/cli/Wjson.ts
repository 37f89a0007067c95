/** The `wjson` command: the list of its subcommands, and the layers that they share. */
import * as Command from "effect/cli/Command"
import * as Layer from "effect/Layer"
import { Gate } from "../../services/gate/Gate.ts"
import * as LocalMiner from "../../services/history/LocalMiner.ts"
import * as LocalRules from "../../services/workspace/LocalRules.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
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

/** For a command that judges: the artifact, and what was mined into the user's cache. */
const allRules = Layer.provideMerge(Rulebook.layerNoDeps, LocalMiner.layerNoDeps)
/** For a command that writes or checks the artifact itself. */
const artifactAlone = Layer.provideMerge(Rulebook.layerNoDeps, LocalRules.layerNone)

export const wjson = Command.make("wjson").pipe(
  Command.withDescription(
    "Gives coding agents this repository's history, and stops changes that leave a partner file behind. Start with wjson setup, or for a team with wjson init.",
  ),
  Command.withSubcommands([
    Command.provide(audit, artifactAlone),
    Command.provide(setup, artifactAlone),
    Command.provide(init, artifactAlone),
    Command.provide(check, Layer.provideMerge(Gate.layerNoDeps, allRules)),
    Command.provide(explain, allRules),
    Command.provide(record, artifactAlone),
    Command.provide(suggest, artifactAlone),
    Command.provide(waive, artifactAlone),
    Command.provide(dismiss, artifactAlone),
    Command.provide(validate, artifactAlone),
    Command.provide(mine, artifactAlone),
    Command.provide(backtest, allRules),
    Command.provide(report, allRules),
    Command.provide(log, artifactAlone),
    Command.provide(install, artifactAlone),
    Command.provide(uninstall, artifactAlone),
    Command.provide(doctor, artifactAlone),
    server,
  ]),
)
