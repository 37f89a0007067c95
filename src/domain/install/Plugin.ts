/** The part of a host that `setup` reads. */
import type { ConfigFile, Wirable } from "./ConfigFile.ts"
import type { Site } from "./Site.ts"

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

export interface Settable extends Wirable {
  /** Its command. `setup` takes the host to be on this machine if that is on PATH, or if `userFolder` exists. */
  readonly program: string
  readonly userFolder: (site: Site) => string
  /** `setup` prefers it to the user-level `wiring`, to which it falls back if the program is missing or fails. */
  readonly plugin?: (site: Site, folder: string) => Plugin
}
