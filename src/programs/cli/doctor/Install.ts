/** One host's install at one site, as the checks see it. */
import * as Effect from "effect/Effect"
import type { Check } from "../../../domain/install/Check.ts"
import type { Checks, Host, Installed } from "../../../hosts/Host.ts"
import type { HostId } from "../../../hosts/Hosts.ts"
import type * as Survey from "../../../services/install/Survey.ts"
import type { Labelled } from "./Checks.ts"

export type Install = Survey.HostSurvey<HostId, Host> & Installed

export const allIn = ({ site, hosts }: Survey.Survey<HostId, Host>, cwd: string): ReadonlyArray<Install> =>
  hosts.filter(({ isInstalled }) => isInstalled).map((each) => ({ ...each, site, cwd }))

/** The command that repairs it. */
export const command = ({ site, id }: Install, flags = ""): string =>
  site.scope === "user" ? "wjson setup" : `wjson install ${flags}--host ${id}`

/** Runs some checks of each install, and labels them with it. */
export const checkEach = <R>(
  installs: ReadonlyArray<Install>,
  examine: (install: Install) => Effect.Effect<ReadonlyArray<Check>, never, R>,
): Effect.Effect<ReadonlyArray<Labelled>, never, R> =>
  Effect.forEach(installs, (install) =>
    Effect.map(examine(install), (checks) =>
      checks.map((check) => ({ ...check, host: install.id, scope: install.site.scope })),
    ),
  ).pipe(Effect.map((all) => all.flat()))

export const checkSettings = (install: Install): Checks => install.host.checkSettings?.(install) ?? Effect.succeed([])
