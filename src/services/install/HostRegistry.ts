/** What the installer and `doctor` need to know of each coding agent. The records are in src/hosts, which provides them. */
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Check } from "../../domain/install/Check.ts"
import type { ConfigFile, OwnFile } from "../../domain/install/ConfigFile.ts"
import type { Plugin } from "../../domain/install/Plugin.ts"
import type { HookMode, Site } from "../../domain/install/Site.ts"
import type { Git } from "../git/Git.ts"
import type { Disk } from "../system/Disk.ts"
import type { Prober } from "./Prober.ts"

/** How `doctor` proves a hook: with WJSON_DENY_ALL set, only a live one can deny a sample edit. */
export interface Probe {
  /** The event whose handler gets the sample. */
  readonly event: string
  readonly sampleEdit: (cwd: string) => object
  /** For a host that puts the event into a POSIX shell's command line, rather than on standard input. */
  readonly inCommandLine?: (command: string, event: string) => string
  /** Matches the reply that denies the sample. */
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

export type HostChecks = Effect.Effect<ReadonlyArray<Check>, never, Disk | Git | Prober>

export interface InstallableHost {
  /** As people say it, such as "Claude Code". */
  readonly name: string
  /** Files and folders, from the top of a checkout, that show that someone uses it there. */
  readonly signs: ReadonlyArray<string>
  /** Its command. `setup` takes the host to be on this machine if that is on PATH, or if `userFolder` exists. */
  readonly program: string
  readonly userFolder: (site: Site) => string
  /** Every config file that an install at this site may edit. */
  readonly wiring: (site: Site) => ReadonlyArray<ConfigFile>
  readonly ownFiles?: (site: Site) => ReadonlyArray<OwnFile>
  /** If it has an installation, `setup` prefers that to the user-level `wiring`, which it uses if the program fails. */
  readonly plugin?: (site: Site, folder: string) => Plugin
  /**
   * What a person must still do before the install is live, starting in lower case, or undefined if nothing.
   * `changedHooks` names the events whose hooks this run added or changed.
   */
  readonly remainingStep: (
    site: Site,
    hook: HookMode | undefined,
    changedHooks: ReadonlyArray<string>,
  ) => string | undefined
  readonly probe: Probe
  /** Asks the host itself what it would run. Only `doctor` does, since it starts the host's program. */
  readonly ask: (installed: Installed) => HostChecks
  /** Finds, without starting the host, set-ups in which it ignores the install. `install` runs it too. */
  readonly checkSettings?: (installed: Installed) => HostChecks
  /** Checks the hooks of the package installed by hand as the host's plugin. Empty if it is not. */
  readonly askAboutPackage?: (cwd: string) => HostChecks
  /** Only for a host whose sandbox can be opened to linked worktrees. */
  readonly worktrees?: {
    /** Folders of a checkout that the sandbox must keep read-only. */
    readonly guarded: ReadonlyArray<string>
    /** What a relative root in the config is resolved from. */
    readonly base: (mainCheckout: string) => string
  }
}

export class HostRegistry extends Context.Service<
  HostRegistry,
  {
    /** Each host with the id that `--host` takes. */
    readonly all: ReadonlyArray<readonly [id: string, host: InstallableHost]>
    /** What `install` wires when no host is named. */
    readonly defaultId: string
  }
>()("workspacejson-codex/services/HostRegistry") {}
