/** Reads every host's config at a site, and says what is installed there. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Editor from "../../domain/config/Editor.ts"
import type * as Values from "../../domain/config/Values.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import type { ConfigFile, Wirable } from "../../domain/install/ConfigFile.ts"
import * as Found from "../../domain/install/Found.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import type * as Receipt from "../../domain/install/Receipt.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { HookMode, RuntimePlace, Site, TeamRuntime } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as RuntimePins from "../system/RuntimePins.ts"
import { Settings } from "../system/Settings.ts"
import { InstallRefused, orRefuse, type PlanError } from "./Plan.ts"
import * as Receipts from "./Receipts.ts"

/** The limit on a config that we have not yet added to. One that we have may be twice that, so it can be unwired. */
const MOST_CONFIG_BYTES = 1024 * 1024

export interface Read extends Found.Found {
  /** Why it cannot be edited. That matters only once it must be. */
  readonly flaw: PlanError | undefined
}

export interface HostSurvey<Id, H> {
  readonly id: Id
  readonly host: H
  readonly configs: ReadonlyArray<Read>
  readonly isInstalled: boolean
  readonly hook: HookMode | undefined
}

export interface Survey<Id, H> {
  readonly site: Site
  readonly receipt: Receipt.Receipt
  readonly hosts: ReadonlyArray<HostSurvey<Id, H>>
}

export type Registry<Id, H> = ReadonlyArray<readonly [Id, H]>

const readConfig = Effect.fn("Survey.readConfig")(function* (
  site: Site,
  receipt: Receipt.Receipt,
  config: ConfigFile,
): Effect.fn.Return<Read, never, Disk | Settings> {
  const disk = yield* Disk
  const { file, predecessor } = config
  const read = yield* Effect.result(orAbsent(disk.readText(file, 2 * MOST_CONFIG_BYTES)))
  const text = Result.getOrUndefined(read)
  const parsed = Editor.parse(file, text ?? "")
  const mark = predecessor && (yield* disk.lstat(Path.join(predecessor.runtime.folder, predecessor.runtime.mark)))
  const found: Found.Found = {
    config,
    text,
    data: Result.getOrElse(parsed, () => ({})),
    receipt: yield* Receipts.forFile(site, receipt, config),
    hasPredecessorRuntime: mark !== undefined,
    digest: Receipts.digest,
  }
  const isTooLarge = Buffer.byteLength(text ?? "") > MOST_CONFIG_BYTES && !Found.isWired(found)
  const detail = Result.isFailure(parsed)
    ? parsed.failure
    : isTooLarge && `it is larger than the limit of ${Limits.inMebibytes(MOST_CONFIG_BYTES)}`
  return {
    ...found,
    flaw: Result.isFailure(read) ? read.failure : detail ? new InstallRefused({ file, detail }) : undefined,
  }
})

/** A config's data, or none if it is absent or broken. */
export const readData = (file: string): Effect.Effect<Values.Table, never, Disk> =>
  Disk.use((disk) => disk.readText(file)).pipe(
    Effect.flatMap((text) => orRefuse(file, Editor.parse(file, text))),
    Effect.catchTag(["DiskError", "InstallRefused"], Log.noting(file, {})),
  )

/** Whether our entries are in it, even if it no longer parses. */
export const mentionsUs = (read: Read): boolean =>
  Found.isWired(read) || Found.isPredecessors(read) || (read.flaw !== undefined && Bootstrap.isIn([read.text]))

/** The configs that hold our entries, from the site's root. */
export const wiredFiles = ({ site, hosts }: Survey<string, unknown>): ReadonlyArray<string> => [
  ...new Set(
    hosts.flatMap(({ configs }) => configs.filter(mentionsUs)).map(({ config }) => Receipts.nameOf(site, config)),
  ),
]

/** The same host, with these as its configs. */
export const reread = <S extends object>(
  { site, receipt }: Pick<Survey<string, unknown>, "site" | "receipt">,
  each: S,
  files: ReadonlyArray<ConfigFile>,
): Effect.Effect<S & Pick<HostSurvey<string, unknown>, "configs" | "hook">, never, Disk | Settings> =>
  Effect.map(
    Effect.forEach(files, (config) => readConfig(site, receipt, config)),
    (configs) => ({ ...each, configs, hook: Handlers.modeOf(configs.flatMap(Found.handlersOf)) }),
  )

export const of = Effect.fn("Survey.of")(function* <Id extends string, H extends Wirable>(
  site: Site,
  registry: Registry<Id, H>,
): Effect.fn.Return<Survey<Id, H>, never, Disk | Settings> {
  const receipt = yield* Receipts.read(site)
  const read = yield* Effect.forEach(registry, ([id, host]) =>
    reread({ site, receipt }, { id, host }, host.wiring(site)),
  )
  // A server in a file that two hosts read does not say which of them it was installed for.
  const isShared = (file: string): boolean =>
    read.filter(({ configs }) => configs.some(({ config }) => config.file === file)).length > 1
  const hosts = read.map((each) => ({
    ...each,
    isInstalled:
      receipt.hosts.includes(each.id) ||
      each.configs.some((found) => mentionsUs(found) && !isShared(found.config.file)),
  }))
  return { site, receipt, hosts }
})

const siteAt = (scope: Site["scope"], root: string, runtime: RuntimePlace): Effect.Effect<Site, never, Settings> =>
  Settings.useSync(({ home, env }) => ({ scope, root, runtime, home: home(), env }))

export const userSite: Effect.Effect<Site, never, Settings> = Settings.use(({ home, dataFolder }) => {
  const folder = Path.join(dataFolder(), Runtime.PERSONAL_FOLDER)
  const key = Key.fromHost(home(), folder)
  // The dot keeps Node from taking a name that starts with a dash for an option.
  return siteAt("user", home(), { _tag: "Personal", folder, fromHome: key === undefined ? folder : `./${key}` })
})

const projectSite = Effect.fnUntraced(function* (checkout: string, runtime: TeamRuntime) {
  return yield* siteAt(
    "project",
    checkout,
    runtime === "Linked" ? { _tag: "Linked" } : { _tag: "Copied", pins: yield* RuntimePins.current },
  )
})

/** Surveys a checkout. Unless `runtime` says otherwise, the runtime stays where the configs now look for it. */
export const ofProject = Effect.fn("Survey.ofProject")(function* <Id extends string, H extends Wirable>(
  checkout: string,
  registry: Registry<Id, H>,
  runtime?: TeamRuntime,
): Effect.fn.Return<Survey<Id, H>, never, Disk | Settings> {
  const survey = yield* of(yield* projectSite(checkout, runtime ?? "Copied"), registry)
  const isLinked = survey.hosts.some(({ configs }) =>
    configs.some((found) => Bootstrap.isLinked(Found.serverOf(found))),
  )
  return runtime === undefined && isLinked ? yield* of(yield* projectSite(checkout, "Linked"), registry) : survey
})
