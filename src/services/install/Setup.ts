/** A user's setup as a whole: which hosts it covers, and the runtime that they share. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Settable } from "../../domain/install/Plugin.ts"
import type { Site } from "../../domain/install/Site.ts"
import type { Disk } from "../system/Disk.ts"
import { FileLock } from "../system/FileLock.ts"
import { Settings } from "../system/Settings.ts"
import { isPresent, type Surveyed, type Tense } from "./HostSetup.ts"
import * as Plan from "./Plan.ts"
import * as Plugins from "./Plugins.ts"
import type { Prober } from "./Prober.ts"
import * as Receipts from "./Receipts.ts"
import * as RuntimeSteps from "./RuntimeSteps.ts"
import { commit } from "./SetupReceipt.ts"
import * as Survey from "./Survey.ts"

/** Surveys the user's files. For a host that has our plugin, the configs are the plugin's own. */
export const survey = Effect.fn("Setup.survey")(function* <Id extends string, H extends Settable>(
  registry: Survey.Registry<Id, H>,
) {
  const found = yield* Survey.of(yield* Survey.userSite, registry)
  const { receipt } = found
  const hosts = yield* Effect.forEach(found.hosts, (each) =>
    Effect.gen(function* () {
      const pluginFolder = receipt.plugins?.[each.id] && (yield* Plugins.folderOf(each.id))
      const configs = pluginFolder === undefined ? undefined : Plugins.configsIn(pluginFolder)
      return { ...(configs ? yield* Survey.reread(found, each, configs) : each), pluginFolder }
    }),
  )
  return { ...found, hosts }
})

/** The named hosts, or with none named, those on this machine. One that is set up is always refreshed. */
export const isChosen = (
  site: Site,
  { id, host, isInstalled }: Surveyed,
  named: ReadonlyArray<string>,
): Effect.Effect<boolean, never, Disk | Prober> =>
  isInstalled || named.length > 0 ? Effect.succeed(isInstalled || named.includes(id)) : isPresent(site, host)

/** Copies the runtime to a folder of the user's, so that it outlasts the package that is running now. */
export const copyRuntime = Effect.fn("Setup.copyRuntime")(function* (site: Site, tense: Tense) {
  const steps = Plan.differing(yield* RuntimeSteps.copy(site))
  if (tense === "done") yield* commit(site, steps, () => ({}))
  return steps
})

/** Removes the runtime, the receipt and the folders that were made for them, once no host is left. */
export const clear = Effect.fn("Setup.clear")(function* (site: Site, tense: Tense) {
  const { folders = [] } = yield* Receipts.read(site)
  const steps = Plan.differing([...(yield* RuntimeSteps.remove(site)), ...(yield* Receipts.steps(site, undefined))])
  if (tense === "done") yield* Effect.andThen(Plan.apply(steps), Plan.removeEmpty(folders))
  return steps
})

/** One setup at a time. */
export const exclusively = Effect.fn("Setup.exclusively")(function* <A, E, R>(work: Effect.Effect<A, E, R>) {
  const locks = yield* FileLock
  const { home } = yield* Settings
  return yield* locks.withLock(Path.join(home(), ".wjson"), work)
})
