/** Which install started this hook or server, as its arguments tell. */
import * as Pin from "../../domain/install/Pin.ts"
import type { Settings } from "../../services/system/Settings.ts"

const NAMING = /^--(user$|plugin$|via=)/

export interface Install {
  /**
   * Such as "project", "user" or "via=claude". When two installs get the same event, only one answers, and this tells
   * them apart.
   */
  readonly installName: string
  readonly settings: Partial<Settings["Service"]>
}

export const fromArguments = (args: ReadonlyArray<string>): Install => ({
  installName:
    args
      .filter((arg) => NAMING.test(arg))
      .map((arg) => arg.slice(2))
      .join(" ") || "project",
  settings: {
    commandsPin: args.find((arg) => arg.startsWith(Pin.COMMANDS_FLAG))?.slice(Pin.COMMANDS_FLAG.length),
    // `--user` proves that there is a setup, since only `wjson setup` writes it. Looking for the receipt could fail,
    // because a host may hide the variables that locate it.
    ...(args.includes("--user") && { isSetUp: () => true }),
  },
})
