/** The flag that `install` and `setup` share. */
import * as Flag from "effect/cli/Flag"
import * as Hosts from "../../hosts/Hosts.ts"

/** `--host`, which repeats. `byDefault` says what leaving it out means. */
export const hostFlag = (byDefault: string): Flag.Flag<ReadonlyArray<Hosts.HostId>> =>
  Flag.Literals("host", Hosts.IDS).pipe(
    Flag.withMetavar("agent"),
    Flag.withDescription(`An agent to wire; it repeats (default: ${byDefault})`),
    Flag.atLeast(0),
  )
