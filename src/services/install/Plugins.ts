/** Writes the plugin that `setup` makes for a host, and has the host's own program install or remove it. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ConfigFile } from "../../domain/install/ConfigFile.ts"
import {
  HOOKS_FILE,
  type Installation,
  MARKETPLACE,
  type Plugin,
  SERVER_FILE,
  withoutPlugin,
  withoutSetting,
} from "../../domain/install/Plugin.ts"
import type * as Receipt from "../../domain/install/Receipt.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import { Disk, type DiskError, orAbsent } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"
import * as ConfigSteps from "./ConfigSteps.ts"
import * as Plan from "./Plan.ts"
import { ProbeFailed, Prober } from "./Prober.ts"

export const folderOf = (id: string): Effect.Effect<string, never, Settings> =>
  Settings.useSync(({ dataFolder }) => Path.join(dataFolder(), "plugins", id))

/** The files that hold an installed plugin's server and hooks, for reading only. */
export const configsIn = (folder: string): ReadonlyArray<ConfigFile> =>
  [SERVER_FILE, HOOKS_FILE].map((name) => ({ file: Path.join(folder, name), entries: () => ({}) }))

/** The step that takes the plugin's folder out of the host's settings. */
export const forgettingFolder = Effect.fn("Plugins.forgettingFolder")(function* ({ folderSetting }: Installation) {
  const disk = yield* Disk
  const { file, path } = folderSetting
  const before = yield* orAbsent(disk.readText(file))
  const after = before && withoutSetting(file, before, path)
  return Plan.differing([{ part: "config", file, before, after, about: "no longer names this machine's home" }])
})

/** The steps that make the plugin's files what they would be if written afresh. */
export const steps = (
  { files }: Installation,
  wish: Wish,
): Effect.Effect<ReadonlyArray<Plan.Step>, Plan.InstallRefused, Disk> =>
  Effect.forEach(files, (config) =>
    Effect.flatMap(ConfigSteps.entriesAlone(config, wish), (text) => Plan.ownFile("runtime", config.file, text)),
  )

/** Runs the host's program from the user's home, where no repository's config can have a say. */
export const run = Effect.fn("Plugins.run")(function* (site: Site, program: string, args: ReadonlyArray<string>) {
  const prober = yield* Prober
  const { code, stdout, stderr } = yield* prober.run({ program, args, cwd: site.home, env: {} })
  if (code === 0) return
  const detail = stderr.trim() || stdout.trim() || `it exited with ${code}`
  return yield* new ProbeFailed({ program: [program, ...args.slice(0, 3)].join(" "), isMissing: false, detail })
})

/** The text of each file that the host is about to rewrite, or null where there is none. */
export const originalsOf = Effect.fn("Plugins.originalsOf")(function* ({ rewrites }: Plugin) {
  const disk = yield* Disk
  const texts = yield* Effect.forEach(rewrites, (file) => orAbsent(disk.readText(file)))
  return { originals: Object.fromEntries(rewrites.map((file, index) => [file, texts[index] ?? null])) }
})

/** Whether the host's own files name the plugin. They do not if an install was cut short, or the user removed it. */
export const isRegistered = ({ rewrites }: Plugin): Effect.Effect<boolean, DiskError, Disk> =>
  Disk.use((disk) => Effect.forEach(rewrites, (file) => orAbsent(disk.readText(file)))).pipe(
    Effect.map((texts) => texts.some((text) => text?.includes(`@${MARKETPLACE}`))),
  )

/** Has the host remove the plugin, then tidies the files that it rewrote. Returns the runs that failed. */
export const remove = Effect.fn("Plugins.remove")(function* (
  site: Site,
  program: string,
  plugin: Plugin,
  { originals }: Receipt.ForPlugin,
) {
  const disk = yield* Disk
  const ran = yield* Effect.forEach(plugin.remove, (args) => Effect.result(run(site, program, args)))
  for (const [file, original] of Object.entries(originals)) {
    const now = yield* orAbsent(disk.readText(file))
    const after = now && withoutPlugin(file, original ?? undefined, now)
    if (after !== now) yield* after === undefined ? disk.remove(file) : disk.write(file, after)
  }
  return ran.filter(Result.isFailure).map(({ failure }) => failure)
})
