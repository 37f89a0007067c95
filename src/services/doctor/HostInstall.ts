/** One host's install at one site, as the checks see it. */
import * as Effect from "effect/Effect"
import type { Check, HostCheck } from "../../domain/install/Check.ts"
import type { HostChecks, Installed } from "../install/HostRegistry.ts"
import type { HostState, SiteState } from "../install/SiteState.ts"

export type HostInstall = HostState & Installed

export const installsIn = ({ hosts }: SiteState, cwd: string): ReadonlyArray<HostInstall> =>
  hosts.filter(({ isInstalled }) => isInstalled).map((state) => ({ ...state, cwd }))

export const repairCommand = ({ site, id }: HostInstall, flags = ""): string =>
  site.scope === "user" ? "wjson setup" : `wjson install ${flags}--host ${id}`

/** Runs some checks of each install, and labels them with its host and scope. */
export const checkEach = <R>(
  installs: ReadonlyArray<HostInstall>,
  examine: (install: HostInstall) => Effect.Effect<ReadonlyArray<Check>, never, R>,
): Effect.Effect<ReadonlyArray<HostCheck>, never, R> =>
  Effect.forEach(installs, (install) =>
    Effect.map(examine(install), (checks) =>
      checks.map((check) => ({ ...check, host: install.id, scope: install.site.scope })),
    ),
  ).pipe(Effect.map((all) => all.flat()))

export const checkSettings = (install: HostInstall): HostChecks =>
  install.host.checkSettings?.(install) ?? Effect.succeed([])
