/** The steps that wire or unwire one host's config files and files of our own. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ConfigFile, OwnFile, Wirable } from "../../domain/install/ConfigFile.ts"
import * as Found from "../../domain/install/Found.ts"
import * as Receipt from "../../domain/install/Receipt.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Unwiring from "../../domain/install/Unwiring.ts"
import * as Wiring from "../../domain/install/Wiring.ts"
import type { Style } from "../../domain/json/Layout.ts"
import { Disk } from "../system/Disk.ts"
import { formatterStyle } from "../workspace/FormatterStyle.ts"
import * as Plan from "./Plan.ts"
import * as Receipts from "./Receipts.ts"
import * as Survey from "./Survey.ts"

export interface HostSteps {
  readonly steps: ReadonlyArray<Plan.Step>
  /** For the receipt. */
  readonly files: Readonly<Record<string, Receipt.ForFile>>
  readonly changedHooks: ReadonlyArray<string>
}

type Surveyed = Pick<Survey.HostSurvey<string, Wirable>, "id" | "host" | "configs">

/** `wish` is undefined for a removal. */
const ownFileSteps = Effect.fn("ConfigSteps.ownFile")(function* (own: OwnFile, wish: Wish | undefined) {
  const step = yield* Plan.ownFile("config", own.file, own.text)
  const isOurs = step.before?.startsWith(own.mark) ?? false
  if (wish === undefined) return isOurs ? [{ ...step, after: undefined }] : []
  if (!isOurs && !own.isWanted(wish)) return []
  if (!isOurs && step.before !== undefined)
    return yield* new Plan.InstallRefused({ file: own.file, detail: "wjson did not write it; rename it" })
  return [{ ...step, about: own.about }]
})

const otherSteps = Effect.fn("ConfigSteps.others")(function* (site: Site, { host, configs }: Surveyed, wish?: Wish) {
  const own = yield* Effect.forEach(host.ownFiles?.(site) ?? [], (each) => ownFileSteps(each, wish))
  const left = configs.flatMap(
    ({ config: { predecessor }, hasPredecessorRuntime }): ReadonlyArray<Plan.Step> =>
      predecessor && hasPredecessorRuntime
        ? [
            {
              part: "config",
              file: predecessor.runtime.folder,
              before: "",
              after: undefined,
              about: "the original tool's runtime",
            },
          ]
        : [],
  )
  const receipts = yield* Effect.forEach(
    configs.flatMap(({ config }) => config.earlierReceipt?.file ?? []),
    (file) => Plan.ownFile("receipt", file, undefined),
  )
  return [...own.flat(), ...left, ...receipts]
})

/** The layout that the project's formatter wants for a JSON config. */
const inProjectStyle = ({ scope, root }: Site, { file }: ConfigFile): Effect.Effect<Style | undefined, never, Disk> =>
  scope === "project" && file.endsWith(".json") ? formatterStyle({ root, checkout: root }) : Effect.undefined

/** The text of a config that holds our entries and nothing else, or undefined if none of them goes in this file. */
export const entriesAlone = (
  config: ConfigFile,
  wish: Wish,
  dataOf: (file: string) => Found.Found["data"] = () => ({}),
): Effect.Effect<string | undefined, Plan.InstallRefused> => {
  const empty = { config, text: undefined, data: {}, receipt: Receipt.UNTOUCHED, hasPredecessorRuntime: false }
  const wired = Wiring.install({ ...empty, digest: Receipts.digest }, config.entries(wish, dataOf))
  return Effect.map(Plan.orRefuse(config.file, wired), ({ text }) => text)
}

export const dataIn =
  ({ configs }: Surveyed) =>
  (file: string): Found.Found["data"] =>
    configs.find(({ config }) => config.file === file)?.data ?? {}

export const install = Effect.fn("ConfigSteps.install")(function* (site: Site, surveyed: Surveyed, wish: Wish) {
  const steps: Array<Plan.Step> = []
  const files: Record<string, Receipt.ForFile> = {}
  const changedHooks: Array<string> = []
  for (const found of surveyed.configs) {
    const { config, flaw } = found
    const entries = config.entries(wish, dataIn(surveyed))
    const outcome = Wiring.install(found, entries, yield* inProjectStyle(site, config))
    const isUntouched = Result.isSuccess(outcome) && outcome.success.text === found.text
    if (isUntouched && !Survey.mentionsUs(found) && found.receipt.added.length === 0) continue
    if (flaw !== undefined) return yield* flaw
    const wired = yield* Plan.orRefuse(config.file, outcome)
    steps.push({ part: "config", file: config.file, before: found.text, after: wired.text, about: wired.about })
    files[Receipts.nameOf(site, config)] = wired.receipt
    changedHooks.push(...wired.changedHooks)
  }
  const all = [...steps, ...(yield* otherSteps(site, surveyed, wish))]
  return { steps: all, files, changedHooks } satisfies HostSteps
})

export const uninstall = Effect.fn("ConfigSteps.uninstall")(function* (site: Site, surveyed: Surveyed) {
  const disk = yield* Disk
  const steps: Array<Plan.Step> = []
  const dropped: Array<string> = []
  const movedHooks: Array<string> = []
  for (const found of surveyed.configs) {
    const { config, flaw } = found
    const isUnreadable = flaw?._tag === "DiskError" && found.receipt.undo !== undefined
    if (!Survey.mentionsUs(found) && found.receipt.added.length === 0 && !isUnreadable) continue
    if (flaw !== undefined) return yield* flaw
    const unwired = yield* Plan.orRefuse(config.file, Unwiring.uninstall(found))
    const isLink = (yield* disk.lstat(config.file))?.kind === "link"
    const after = isLink && found.text !== undefined ? (unwired.text ?? "") : unwired.text
    steps.push({ part: "config", file: config.file, before: found.text, after })
    dropped.push(...unwired.dropped)
    if (config.trustsByPosition && Found.precedesOthers(found)) movedHooks.push(config.file)
  }
  return { steps: [...steps, ...(yield* otherSteps(site, surveyed))], dropped, movedHooks }
})
