/** Checks that need only the files in the checkout. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { countErrors } from "../../../domain/artifact/Problem.ts"
import { fragileFiles } from "../../../domain/artifact/Workspace.ts"
import * as Receipt from "../../../domain/install/Receipt.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Key from "../../../domain/Key.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as Values from "../../../domain/toml/Values.ts"
import * as Freshness from "../../../domain/verdict/Freshness.ts"
import * as Worktrees from "../../../services/git/Worktrees.ts"
import { CONFIG, Installer } from "../../../services/install/Installer.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import * as DeadPaths from "../../../services/rules/DeadPaths.ts"
import { Disk, scratchName } from "../../../services/system/Disk.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import { type Check, fail, note, ok } from "./Checks.ts"

/** A checkout, and the config that Codex would read for a session there. */
export interface Site extends Worktrees.Worktrees {
  readonly checkout: string
  readonly config: Values.Table
  /** Codex takes hook definitions from the main checkout, or from the folder whose `.git` is a bare repository. */
  readonly hooksFrom: string
  readonly hookConfig: Values.Table
}

/** Empty if it is absent or broken; the config check says which. */
export const readConfig = (file: string): Effect.Effect<Values.Table, never, Disk> =>
  Disk.use((disk) => disk.readText(file)).pipe(
    Effect.flatMap((text) => Effect.fromResult(Values.parse(text))),
    Effect.orElseSucceed(() => ({})),
  )

export const siteAt = Effect.fn("doctor.siteAt")(function* (checkout: string) {
  const disk = yield* Disk
  const worktrees = yield* Effect.orElseSucceed(
    Worktrees.of(checkout),
    (): Worktrees.Worktrees => ({ main: checkout, linked: [] }),
  )
  const { main, bare } = worktrees
  const [hooksFrom = main] = yield* Effect.filter(bare === undefined ? [] : [bare, Path.dirname(bare)], (folder) =>
    Effect.map(disk.lstat(Key.toHost(folder, ".git")), (entry) => entry !== undefined),
  )
  const config = yield* readConfig(Key.toHost(checkout, CONFIG))
  return {
    ...worktrees,
    checkout,
    config,
    hooksFrom,
    hookConfig: yield* readConfig(Key.toHost(hooksFrom, CONFIG)),
  } satisfies Site
})

export const artifact = Effect.fn("doctor.artifact")(function* (whenAbsent: "note" | "fail") {
  const book = yield* Arguments.openBook()
  const found = yield* Effect.result(book.requireRules(book.start))
  if (Result.isFailure(found)) {
    return found.failure._tag === "ArtifactAbsent"
      ? (whenAbsent === "note" ? note : fail)(
          "artifact",
          "there is none, so nothing is checked.",
          "Run wjson mine, or add a rule with wjson record.",
        )
      : fail("artifact", found.failure.message, "Nothing is checked until wjson validate passes.")
  }
  const { root, workspace } = found.success
  const errors = countErrors([...workspace.problems(), ...(yield* DeadPaths.recorded(root, workspace))])
  if (errors > 0) return fail("artifact", `it has ${Text.count(errors, "unusable part")}.`, "Run wjson validate.")
  const counts = [
    fragileFiles(workspace).length,
    workspace.recorded.all().groups.length,
    workspace.mined.pairedFiles().length,
  ] as const
  if (counts.every((amount) => amount === 0))
    return note("artifact", "it holds no rules, so nothing can fire.", "Add one with wjson record.")
  const age = yield* (yield* Assessor).freshnessOf(found.success)
  const detail = `${Text.count(counts[0], "fragile file")}, ${Text.count(counts[1], "recorded group")}, ${Text.count(counts[2], "file")} with mined history.`
  if (age === undefined) return ok("artifact", detail)
  return Freshness.isRefreshDue(age)
    ? note("artifact", detail, Freshness.describe(age))
    : ok("artifact", `${detail} ${Freshness.describe(age)}`)
})

/** An install is up to date when installing again would change nothing. */
export const upToDate = Effect.fn("doctor.upToDate")(function* (checkout: string) {
  const planned = yield* Effect.result(
    (yield* Installer).planInstall(checkout, { hook: undefined, worktreeRoot: undefined }),
  )
  if (Result.isFailure(planned))
    return [
      fail("config", planned.failure.message.replace("Nothing was changed. ", ""), "Fix that, then run wjson install."),
    ]
  const { steps } = planned.success
  const outdated = (isRuntime: boolean): string =>
    Text.listSome(
      steps.filter(({ part, name }) => (part === "runtime") === isRuntime && !name.endsWith(Receipt.FILE)),
      3,
      ({ name }) => name,
    )
  const isCopy = (yield* Settings).runtimeFolder === Key.toHost(checkout, Runtime.FOLDER)
  return [
    outdated(false)
      ? fail("config", `not as this version would write it: ${outdated(false)}.`, "Run wjson install --with-hook.")
      : ok("config", `${CONFIG} is up to date.`),
    outdated(true)
      ? fail("runtime", `missing, or not version ${Product.version}: ${outdated(true)}.`, "Run wjson install.")
      : ok(
          "runtime",
          isCopy
            ? `version ${Product.version}, the copy that is running now.`
            : `${Runtime.FOLDER} matches version ${Product.version}.`,
        ),
  ]
})

export const stateFolder: Effect.Effect<Check, never, Disk | Settings> = Effect.gen(function* () {
  const disk = yield* Disk
  const folder = (yield* Settings).stateFolder()
  const probe = scratchName(Path.join(folder, "doctor"), "tmp")
  return yield* Effect.andThen(disk.append(probe, ""), disk.remove(probe)).pipe(
    Effect.as(ok("state", `${Text.fileName(folder)} is writable.`)),
    Effect.catch(({ detail }) =>
      Effect.succeed(
        fail(
          "state",
          `cannot write ${Text.fileName(folder)}: ${detail}. Ends of turns go unchecked.`,
          "Make it writable, or set XDG_STATE_HOME.",
        ),
      ),
    ),
  )
})
