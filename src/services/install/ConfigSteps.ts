/** The steps that wire or unwire one host's config files and files of our own. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ConfigFile, OwnFile } from "../../domain/install/ConfigFile.ts"
import * as FoundConfig from "../../domain/install/FoundConfig.ts"
import * as Receipt from "../../domain/install/Receipt.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Unwiring from "../../domain/install/Unwiring.ts"
import * as Wiring from "../../domain/install/Wiring.ts"
import type { Style } from "../../domain/json/Layout.ts"
import { Disk } from "../system/Disk.ts"
import { formatterStyle } from "../workspace/FormatterStyle.ts"
import * as Receipts from "./Receipts.ts"
import { type HostState, mentionsUs } from "./SiteState.ts"
import * as Step from "./Step.ts"

export interface WiringSteps {
  readonly steps: ReadonlyArray<Step.FileStep>
  /** What the receipt is to say of each config. */
  readonly files: Readonly<Record<string, Receipt.ForFile>>
  /** The events whose hooks are new or different. */
  readonly changedHooks: ReadonlyArray<string>
}

export interface UnwiringSteps {
  readonly steps: ReadonlyArray<Step.FileStep>
  /** The user's own settings on our server, which are removed with it. */
  readonly dropped: ReadonlyArray<string>
  /** Configs in which the user's hooks move up, on a host that ties its trust to their position. */
  readonly movedHooks: ReadonlyArray<string>
}

/** Plans writing a file that is wholly ours, or removing it if `wish` is undefined. */
const ownFileSteps = Effect.fn("ConfigSteps.ownFile")(function* (own: OwnFile, wish: Wish | undefined) {
  const step = yield* Step.ownFile("config", own.file, own.text)
  const isOurs = step.before?.startsWith(own.mark) ?? false
  if (wish === undefined) return isOurs ? [{ ...step, after: undefined }] : []
  if (!isOurs && !own.isWanted(wish)) return []
  if (!isOurs && step.before !== undefined)
    return yield* new Step.InstallRefused({ file: own.file, detail: "wjson did not write it", remedy: "rename it" })
  return [{ ...step, about: own.about }]
})

/**
 * Plans everything but the configs: files that are wholly ours, and removing the predecessor's runtime and earlier
 * releases' receipts.
 */
const otherSteps = Effect.fn("ConfigSteps.others")(function* ({ site, host, configs }: HostState, wish?: Wish) {
  const own = yield* Effect.forEach(host.ownFiles?.(site) ?? [], (each) => ownFileSteps(each, wish))
  const predecessors = configs.flatMap(({ config: { predecessor }, hasPredecessorRuntime }) =>
    predecessor && hasPredecessorRuntime
      ? Step.removingFolder("config", predecessor.runtime.folder, "the original tool's runtime")
      : [],
  )
  const receipts = yield* Effect.forEach(
    configs.flatMap(({ config }) => config.earlierReceipt?.file ?? []),
    (file) => Step.ownFile("receipt", file, undefined),
  )
  return [...own.flat(), ...predecessors, ...receipts]
})

/** The layout that the project's formatter wants for a JSON config. */
const inProjectStyle = ({ scope, root }: Site, { file }: ConfigFile): Effect.Effect<Style | undefined, never, Disk> =>
  scope === "project" && file.endsWith(".json") ? formatterStyle({ root, checkout: root }) : Effect.undefined

/** The text of a config that holds our entries and nothing else, or undefined if none of them goes in this file. */
export const entriesAlone = (
  config: ConfigFile,
  wish: Wish,
  dataOf: (file: string) => FoundConfig.FoundConfig["data"] = () => ({}),
): Effect.Effect<string | undefined, Step.InstallRefused> => {
  const empty = { config, text: undefined, data: {}, receipt: Receipt.UNTOUCHED, hasPredecessorRuntime: false }
  const wired = Wiring.install({ ...empty, digest: Receipts.digest }, config.entries(wish, dataOf))
  return Effect.map(Step.orRefuse(config.file, wired), ({ text }) => text)
}

/** Gives a function from one of the host's config files to its present data. */
export const dataIn =
  ({ configs }: HostState) =>
  (file: string): FoundConfig.FoundConfig["data"] =>
    configs.find(({ config }) => config.file === file)?.data ?? {}

export const install = Effect.fn("ConfigSteps.install")(function* (
  state: HostState,
  wish: Wish,
): Effect.fn.Return<WiringSteps, Step.PlanError, Disk> {
  const { site } = state
  const steps: Array<Step.FileStep> = []
  const files: Record<string, Receipt.ForFile> = {}
  const changedHooks: Array<string> = []
  for (const found of state.configs) {
    const { config, flaw } = found
    const entries = config.entries(wish, dataIn(state))
    const outcome = Wiring.install(found, entries, yield* inProjectStyle(site, config))
    const isUntouched = Result.isSuccess(outcome) && outcome.success.text === found.text
    if (isUntouched && !mentionsUs(found) && found.receipt.added.length === 0) continue
    if (flaw !== undefined) return yield* flaw
    const wired = yield* Step.orRefuse(config.file, outcome)
    steps.push({
      _tag: "File",
      part: "config",
      file: config.file,
      before: found.text,
      after: wired.text,
      about: wired.about,
    })
    files[Receipts.nameOf(site, config)] = wired.receipt
    changedHooks.push(...wired.changedHooks)
  }
  return { steps: [...steps, ...(yield* otherSteps(state, wish))], files, changedHooks }
})

export const uninstall = Effect.fn("ConfigSteps.uninstall")(function* (
  state: HostState,
): Effect.fn.Return<UnwiringSteps, Step.PlanError, Disk> {
  const disk = yield* Disk
  const steps: Array<Step.FileStep> = []
  const dropped: Array<string> = []
  const movedHooks: Array<string> = []
  for (const found of state.configs) {
    const { config, flaw } = found
    const isUnreadable = flaw?._tag === "DiskError" && found.receipt.undo !== undefined
    if (!mentionsUs(found) && found.receipt.added.length === 0 && !isUnreadable) continue
    if (flaw !== undefined) return yield* flaw
    const unwired = yield* Step.orRefuse(config.file, Unwiring.uninstall(found))
    // A linked config is emptied rather than removed, so that the user's link stays.
    const isLink = (yield* disk.lstat(config.file))?.kind === "link"
    const after = isLink && found.text !== undefined ? (unwired.text ?? "") : unwired.text
    steps.push({ _tag: "File", part: "config", file: config.file, before: found.text, after })
    dropped.push(...unwired.dropped)
    if (config.trustsByPosition && FoundConfig.precedesOthers(found)) movedHooks.push(config.file)
  }
  return { steps: [...steps, ...(yield* otherSteps(state))], dropped, movedHooks }
})
