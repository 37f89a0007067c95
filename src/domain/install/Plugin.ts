/** How a host describes the plugin that `setup` gives it, and how its config is tidied once that plugin is gone. */
import * as Result from "effect/Result"
import * as Editor from "../config/Editor.ts"
import * as Values from "../config/Values.ts"
import type { ConfigFile } from "./ConfigFile.ts"

/**
 * The name of the marketplace that the plugin is installed from. A key in a host's config that holds it is about our
 * plugin.
 */
export const MARKETPLACE = "wjson-setup"

type Runs = ReadonlyArray<ReadonlyArray<string>>

/** How `setup` writes a plugin into a folder of its own, and has the host's own command install it. */
export interface PluginInstallation {
  /** Its manifests, hooks and server. They are written afresh each time. */
  readonly files: ReadonlyArray<ConfigFile>
  /** The arguments of each run of the host's program, in order. */
  readonly add: Runs
  /**
   * The setting in which the host records the plugin's absolute path. `setup` removes it afterwards, because people
   * share that file between machines.
   */
  readonly folderSetting: { readonly file: string; readonly path: Values.DataPath }
}

/** A plugin that `setup` installs, or that an earlier release installed. */
export interface Plugin {
  /** Absent for a host that needs the plugin's absolute path in its settings. `setup` edits that host's config instead. */
  readonly installation?: PluginInstallation
  /** Whether the user's approval is tied to the bytes of its files. If so, a working plugin is never replaced. */
  readonly holdsApproval?: boolean
  /** The arguments of each run of the host's program that removes it. */
  readonly remove: Runs
  /** The user's files that the host's runs rewrite. One of them names the plugin while it is installed. */
  readonly rewrites: ReadonlyArray<string>
}

/** Where every such plugin has its server and its hooks. */
export const SERVER_FILE = ".mcp.json"
export const HOOKS_FILE = "hooks/hooks.json"

/** The text without one setting, and without the table around it if that holds nothing else. */
export const withoutSetting = (file: string, text: string, path: Values.DataPath): string =>
  Result.gen(function* () {
    const data = yield* Editor.parse(file, text)
    if (Values.get(data, path) === undefined) return text
    const isAlone = Object.keys(Values.tableAt(data, path.slice(0, -1))).length === 1
    return (yield* Editor.apply(file, text, [{ op: "remove", path: isAlone ? path.slice(0, -1) : path }])).text
  }).pipe(Result.getOrElse(() => text))

const keysAboutPlugin = (table: Values.Table, above: Values.DataPath = []): ReadonlyArray<Values.DataPath> =>
  Object.entries(table).flatMap(([key, value]) => {
    if (key === MARKETPLACE || key.includes(`@${MARKETPLACE}`)) return [[...above, key]]
    return Values.isTable(value) ? keysAboutPlugin(value, [...above, key]) : []
  })

/**
 * Removes from a config what the host still keeps about our plugin, such as the user's approval of it. If the result
 * differs from `original` only in layout, returns `original`. Undefined means that there is no file.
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
