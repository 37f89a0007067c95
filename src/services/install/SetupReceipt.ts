/** Applies the steps of a `setup` together with the receipt that records them. */
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import type * as Receipt from "../../domain/install/Receipt.ts"
import type { Site } from "../../domain/install/Site.ts"
import { Disk } from "../system/Disk.ts"
import * as Plan from "./Plan.ts"
import * as Receipts from "./Receipts.ts"
import type * as Survey from "./Survey.ts"

/** Applies the steps with a receipt that has these changes, and that lists the folders which they make. */
export const commit = Effect.fn("Setup.commit")(function* (
  site: Site,
  steps: ReadonlyArray<Plan.Step>,
  change: (receipt: Receipt.Receipt) => Partial<Receipt.Receipt>,
) {
  const disk = yield* Disk
  const before = yield* Receipts.read(site)
  const made = yield* Effect.filter(Plan.foldersAbove(steps.map(({ file }) => file)), (folder) =>
    Effect.map(disk.lstat(folder), (entry) => entry === undefined),
  )
  const receipt = { ...before, ...change(before), folders: [...new Set([...(before.folders ?? []), ...made])] }
  yield* Plan.apply(Plan.differing([...(yield* Receipts.steps(site, receipt)), ...steps]))
})

/** The receipt's hosts, with this one. */
export const including = ({ hosts }: Receipt.Receipt, id: string): ReadonlyArray<string> => [...new Set([...hosts, id])]

/** Applies the steps with a receipt that no longer mentions this host. */
export const forget = (
  site: Site,
  { id, configs }: Survey.HostSurvey<string, unknown>,
  steps: ReadonlyArray<Plan.Step>,
): ReturnType<typeof commit> =>
  commit(site, steps, ({ hosts, plugins = {}, files }) => ({
    hosts: hosts.filter((each) => each !== id),
    plugins: Record.remove(plugins, id),
    files: Record.filter(files, (_, name) => !configs.some(({ config }) => Receipts.nameOf(site, config) === name)),
  }))
