/** The steps that copy the running bundles to a site, or remove them from it. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"
import * as Step from "./Step.ts"

export const folderAt = ({ root, runtime }: Site): string =>
  runtime._tag === "Personal" ? runtime.folder : Key.toHost(root, Runtime.FOLDER)

const stepsFor = Effect.fn("RuntimeSteps.stepsFor")(function* (
  site: Site,
  files: ReadonlyArray<readonly [name: string, text: string | undefined]>,
) {
  const folder = folderAt(site)
  // The step itself is not needed. Planning it refuses a folder that is a link.
  yield* Step.ownFile("runtime", folder, undefined)
  return yield* Effect.forEach(files, ([name, text]) => Step.ownFile("runtime", Path.join(folder, name), text))
})

const asRemovals = (names: ReadonlyArray<string>): ReadonlyArray<readonly [string, undefined]> =>
  names.map((name) => [name, undefined])

type PlannedSteps = Effect.Effect<ReadonlyArray<Step.FileStep>, Step.PlanError, Disk | Settings>

export const remove = (site: Site): PlannedSteps =>
  stepsFor(
    site,
    asRemovals([
      Runtime.CACHE,
      ...Runtime.RETIRED,
      Runtime.REPORT_PAGE,
      ...Runtime.FILES,
      ...Object.keys(Runtime.COMPANIONS),
    ]),
  )

export const copy = (site: Site): PlannedSteps =>
  Effect.gen(function* () {
    const disk = yield* Disk
    const { runtimeFolder } = yield* Settings
    // A user's copy may be the only wjson that they keep, so it can make a report too.
    const hasPage =
      site.scope === "user" && (yield* disk.stat(Path.join(runtimeFolder, Runtime.REPORT_PAGE))) !== undefined
    const bundles = yield* Effect.forEach([...(hasPage ? [Runtime.REPORT_PAGE] : []), ...Runtime.FILES], (name) =>
      Effect.map(disk.readText(Path.join(runtimeFolder, name)), (text) => [name, text] as const),
    )
    return yield* stepsFor(site, [...bundles, ...Object.entries(Runtime.COMPANIONS), ...asRemovals(Runtime.RETIRED)])
  })
