/** Everything that the installer and `doctor` know about one coding agent. Each host's record lives in its own folder. */
import type * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Check } from "../domain/install/Check.ts"
import type { ConfigFile } from "../domain/install/ConfigFile.ts"
import type { HookMode, Site } from "../domain/install/Site.ts"
import type { Git } from "../services/git/Git.ts"
import type { Prober } from "../services/install/Prober.ts"
import type { Disk } from "../services/system/Disk.ts"
import type { Protocol } from "./Protocol.ts"

/** A plugin or extension that `setup` writes into a folder of its own, and has the host's own command install. */
export interface Plugin {
  /** Its manifests, hooks and server. They are written afresh each time. */
  readonly files: ReadonlyArray<ConfigFile>
  /** The arguments of each run of the host's program, in order. */
  readonly add: ReadonlyArray<ReadonlyArray<string>>
  readonly remove: ReadonlyArray<ReadonlyArray<string>>
  /** The user's files that those runs rewrite. Removal gives back their bytes, unless their data has changed since. */
  readonly rewrites: ReadonlyArray<string>
}

/** How `doctor` proves a hook: with WJSON_DENY_ALL set, only a live one can deny a sample edit. */
export interface Probe {
  /** The event whose handler gets the sample. */
  readonly event: string
  readonly sampleEdit: (cwd: string) => object
  /** The line of JSON that denies it. */
  readonly denial: Schema.Codec<unknown>
  /** The sample as the arguments of the server's hook tool. Only a host that can check edits there has it. */
  readonly residentEdit?: (cwd: string) => object
}

/** One of a host's installs, as `doctor` finds it. */
export interface Installed {
  readonly site: Site
  /** Where the host is asked what it would load: the current checkout, or outside one the current folder. */
  readonly cwd: string
  readonly hook: HookMode | undefined
  /** The folder of the plugin that `setup` installed, if it took that route. */
  readonly pluginFolder?: string | undefined
}

export type Checks = Effect.Effect<ReadonlyArray<Check>, never, Disk | Git | Prober>

export interface Host {
  /** As people say it, such as "Claude Code". */
  readonly name: string
  /** Its command. `setup` takes the host to be on this machine if that is on PATH, or if `userFolder` exists. */
  readonly program: string
  readonly userFolder: (site: Site) => string
  /** Files and folders, from the top of a checkout, that show that someone uses it there. */
  readonly signs: ReadonlyArray<string>
  readonly protocol: Protocol
  /** Every config file that an install at this site may edit. */
  readonly wiring: (site: Site) => ReadonlyArray<ConfigFile>
  /** `setup` prefers it to the user-level `wiring`, to which it falls back if the program is missing or fails. */
  readonly plugin?: (site: Site, folder: string) => Plugin
  /** What a person must still do before the install is live, in lower-case-first sentences. Undefined if nothing. */
  readonly remainingStep: (site: Site, hook: HookMode | undefined) => string | undefined
  readonly probe: Probe
  /** Asks the host itself what it would run. Only `doctor` does, since it starts the host's program. */
  readonly ask: (installed: Installed) => Checks
  /** Finds, without starting the host, set-ups in which it ignores the install. `install` runs it too. */
  readonly traps?: (installed: Installed) => Checks
}
