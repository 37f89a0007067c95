/** The plugin that `setup` makes for a host: where it is, and the steps that have the host's program add or remove it. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { ConfigFile } from "../../domain/install/ConfigFile.ts"
import {
  HOOKS_FILE,
  MARKETPLACE,
  type Plugin,
  type PluginInstallation,
  SERVER_FILE,
  withoutPlugin,
  withoutSetting,
} from "../../domain/install/Plugin.ts"
import type * as Receipt from "../../domain/install/Receipt.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { Settings } from "../system/Settings.ts"
import type * as Step from "./Step.ts"

export const folderOf = (id: string): Effect.Effect<string, never, Settings> =>
  Settings.useSync(({ dataFolder }) => Path.join(dataFolder(), "plugins", id))

/** The files that hold an installed plugin's server and hooks, for reading only. */
export const configsIn = (folder: string): ReadonlyArray<ConfigFile> =>
  [SERVER_FILE, HOOKS_FILE].map((name) => ({ file: Path.join(folder, name), entries: () => ({}) }))

/** The present text of each file that the host's program rewrites, or null where there is none. */
export const rewrittenTexts = Effect.fn("Plugins.rewrittenTexts")(function* ({
  rewrites,
}: Plugin): Effect.fn.Return<Receipt.ForPlugin["originals"], DiskError, Disk> {
  const disk = yield* Disk
  const texts = yield* Effect.forEach(rewrites, (file) => orAbsent(disk.readText(file)))
  return Object.fromEntries(rewrites.map((file, index) => [file, texts[index] ?? null]))
})

/** Whether the host's own files name the plugin. They do not if an install was cut short, or the user removed it. */
export const isRegistered = (plugin: Plugin): Effect.Effect<boolean, DiskError, Disk> =>
  Effect.map(rewrittenTexts(plugin), (texts) => Object.values(texts).some((text) => text?.includes(`@${MARKETPLACE}`)))

/** Takes the plugin's folder out of the host's settings, which people share between machines. */
export const forgettingFolder = ({ folderSetting: { file, path } }: PluginInstallation): Step.TidyStep => ({
  _tag: "Tidy",
  file,
  tidy: (text) => withoutSetting(file, text, path),
  about: "no longer names this machine's home",
})

/** Has the host's program add the plugin, whose files must be written by then. */
export const adding = (
  program: string,
  { rewrites }: Plugin,
  installation: PluginInstallation,
): ReadonlyArray<Step.Step> => [
  ...installation.add.map((args): Step.Step => ({ _tag: "Run", program, args, isOptional: false, rewrites })),
  forgettingFolder(installation),
]

/** Has the host's program remove the plugin. A run may fail, since the user may have removed a part already. */
export const removing = (program: string, plugin: Plugin): ReadonlyArray<Step.Step> =>
  plugin.remove.map((args) => ({ _tag: "Run", program, args, isOptional: true, rewrites: [] }))

/** Drops what the host still keeps about a removed plugin, and restores the original layout of each file. */
export const restoring = ({ originals }: Receipt.ForPlugin): ReadonlyArray<Step.Step> =>
  Object.entries(originals).map(([file, original]) => ({
    _tag: "Tidy",
    file,
    tidy: (text) => withoutPlugin(file, original ?? undefined, text),
  }))
