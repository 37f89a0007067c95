/** How a host describes its config to the installer, which does the editing, the receipt and the undoing. */
import type { DataPath, Table } from "../config/Values.ts"
import type * as Receipt from "./Receipt.ts"
import type { Wish } from "./Site.ts"

export interface Hook {
  readonly event: string
  readonly matcher?: string
  /** A later run recognises the handler by its `tool` or its command, so the command must come from `Bootstrap`. */
  readonly handler: Table
}

/** What a host wants in one config file. */
export interface WantedEntries {
  /**
   * At most one for each event. An existing hook of ours is updated in place, a new one goes last, and any other hook
   * of ours is removed.
   */
  readonly hooks?: ReadonlyArray<Hook>
  /** Our MCP server's keys. They are always refreshed, undefined removes one, and every other key is the user's. */
  readonly server?: Table
  /** Set when absent, and removed with the install if they still hold our value. */
  readonly defaults?: ReadonlyArray<{ readonly path: DataPath; readonly value: unknown }>
  /**
   * Items to add to the user's lists. An item that an earlier install added, and that is no longer here, is removed.
   */
  readonly lists?: ReadonlyArray<{ readonly path: DataPath; readonly items: ReadonlyArray<string> }>
}

/** Another tool whose entries an install takes over. */
export interface Predecessor {
  readonly ownsHandler: (handler: Table) => boolean
  readonly ownsServer: (server: unknown) => boolean
  /** Matches each whole comment line that it wrote, with its line break. */
  readonly comments: RegExp
  /** The folder of its runtime. An install deletes it, but only if it holds the file named `mark`. */
  readonly runtime: { readonly folder: string; readonly mark: string }
}

/** Gives the present data of a config file. */
export type DataOf = (file: string) => Table

export interface ConfigFile {
  /** Absolute. It is TOML if it ends in `.toml`, and otherwise JSON, with or without comments. */
  readonly file: string
  /** Whether `hooks.<event>` lists `{ matcher, hooks: [handler] }` groups (the default), or handlers with their matcher. */
  readonly hookLayout?: "grouped" | "flat"
  /** The table that holds MCP servers by name. The default is `mcpServers`. */
  readonly serversKey?: string
  /** Whether a hand-written server under our name is replaced until uninstall. Otherwise it is left alone. */
  readonly adoptsServer?: boolean
  /** Keys without which the host rejects the file. They are set when absent, and stay while it holds anything else. */
  readonly required?: Table
  /** Whether the host ties its trust in a hook to the hook's place in this file. */
  readonly trustsByPosition?: boolean
  readonly predecessor?: Predecessor
  /** Where an earlier release kept its receipt for this config, and how to read it. */
  readonly earlierReceipt?: {
    readonly file: string
    readonly read: (json: unknown, digest: (value: unknown) => string) => Receipt.ForFile | undefined
  }
  /** `dataOf` gives the present data of any of this host's config files. */
  readonly entries: (wish: Wish, dataOf: DataOf) => WantedEntries
}

/** A file in a host's folder that wjson writes whole. Once written, it is kept up to date until the uninstall. */
export interface OwnFile {
  readonly file: string
  /** Its first line, which tells it from a file of the user's. */
  readonly mark: string
  readonly text: string
  /** What it does, for the installer's report. */
  readonly about: string
  readonly isWanted: (wish: Wish) => boolean
}

/** A file that holds just this data, such as a plugin's manifest. */
export const holding = (file: string, data: Table): ConfigFile => ({
  file,
  entries: () => ({ defaults: Object.entries(data).map(([key, value]) => ({ path: [key], value })) }),
})
