/** The part of a host that `setup` reads, and what is left of a host's config once our plugin is gone. */
import * as Result from "effect/Result"
import * as Editor from "../config/Editor.ts"
import * as Values from "../config/Values.ts"
import type { ConfigFile, Wirable } from "./ConfigFile.ts"
import type { Site } from "./Site.ts"

/** What the plugin is installed from. A key of a host's config that holds this name is about our plugin. */
export const MARKETPLACE = "wjson-setup"

/** A plugin or extension that `setup` writes into a folder of its own, and has the host's own command install. */
export interface Plugin {
  /** Its manifests, hooks and server. They are written afresh each time. */
  readonly files: ReadonlyArray<ConfigFile>
  /** The arguments of each run of the host's program, in order. */
  readonly add: ReadonlyArray<ReadonlyArray<string>>
  readonly remove: ReadonlyArray<ReadonlyArray<string>>
  /** The user's files that those runs rewrite. One of them must name the plugin once it is installed. */
  readonly rewrites: ReadonlyArray<string>
}

export interface Settable extends Wirable {
  /** Its command. `setup` takes the host to be on this machine if that is on PATH, or if `userFolder` exists. */
  readonly program: string
  readonly userFolder: (site: Site) => string
  /** `setup` prefers it to the user-level `wiring`, to which it falls back if the program is missing or fails. */
  readonly plugin?: (site: Site, folder: string) => Plugin
}

const keysAboutPlugin = (table: Values.Table, above: Values.DataPath = []): ReadonlyArray<Values.DataPath> =>
  Object.entries(table).flatMap(([key, value]) => {
    if (key === MARKETPLACE || key.includes(`@${MARKETPLACE}`)) return [[...above, key]]
    return Values.isTable(value) ? keysAboutPlugin(value, [...above, key]) : []
  })

/**
 * The text without what the host still keeps about our plugin, such as the user's approval of it. Where only the layout
 * then differs from `original`, that is given back; undefined stands for no file.
 */
export const withoutPlugin = (file: string, original: string | undefined, now: string): string | undefined =>
  Result.gen(function* () {
    const paths = keysAboutPlugin(yield* Editor.parse(file, now))
    const { text } = yield* Editor.apply(
      file,
      now,
      paths.map((path) => ({ op: "remove", path })),
    )
    const isOnlyRelaid =
      Values.isSame(yield* Editor.parse(file, text), yield* Editor.parse(file, original ?? "")) &&
      Editor.commentsIn(file, text).every((comment) => original?.includes(comment))
    return isOnlyRelaid ? original : text
  }).pipe(Result.getOrElse(() => now))
