/** Which install started this hook or server, as its arguments tell. */
import * as Pin from "../../domain/install/Pin.ts"
import type { Settings } from "../../services/system/Settings.ts"

const NAMING = /^--(user$|plugin$|via=)/

export interface Install {
  /** Tells it from any other install that hears the same event. */
  readonly speaker: string
  readonly settings: Partial<Settings["Service"]>
}

export const of = (args: ReadonlyArray<string>): Install => ({
  speaker:
    args
      .filter((arg) => NAMING.test(arg))
      .map((arg) => arg.slice(2))
      .join(" ") || "project",
  settings: {
    commandsPin: args.find((arg) => arg.startsWith(Pin.COMMANDS_FLAG))?.slice(Pin.COMMANDS_FLAG.length),
    // Only `wjson setup` writes this flag, and a host may hide the variables that locate its receipt.
    ...(args.includes("--user") && { isSetUp: () => true }),
  },
})
