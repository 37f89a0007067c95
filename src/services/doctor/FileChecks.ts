/** Checks of an install's files. They are up to date when installing again would change nothing. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import { type Check, fail, note, ok } from "../../domain/install/Check.ts"
import * as FoundConfig from "../../domain/install/FoundConfig.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import { displayName, type Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import { Repository } from "../git/Repository.ts"
import * as ConfigSteps from "../install/ConfigSteps.ts"
import * as HostSetup from "../install/HostSetup.ts"
import type { ProbeFailed } from "../install/Prober.ts"
import * as RuntimeSteps from "../install/RuntimeSteps.ts"
import * as SiteState from "../install/SiteState.ts"
import * as Step from "../install/Step.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import { type HostInstall, repairCommand } from "./HostInstall.ts"

const listed = (site: Site, steps: ReadonlyArray<Step.FileStep>): string =>
  Text.listSome(steps, 3, ({ file, about }) => displayName(site, file) + (about ? ` (${about})` : ""))

const refusal = (name: string, error: Step.PlanError | ProbeFailed, repair: string): Check =>
  fail(name, error._tag === "InstallRefused" ? error.problem : error.message, `Fix that, then run ${repair}.`)

/** Whether an earlier release wrote commands that start the copied runtime unchecked, where this one would pin it. */
const lacksPins = ({ site, configs, hook }: HostInstall): boolean =>
  site.runtime._tag === "Copied" &&
  configs.some((found) => {
    const { hooks = [], server } = found.config.entries({ hook }, () => found.data)
    const wanted = [server, ...hooks.map(({ handler }) => handler)]
    const existing = [FoundConfig.serverOf(found), ...FoundConfig.handlersOf(found).map(({ handler }) => handler)]
    return existing.some(Bootstrap.isUnpinned) && wanted.some(Bootstrap.isIn) && !wanted.some(Bootstrap.isUnpinned)
  })

export const config = Effect.fn("Doctor.config")(function* (install: HostInstall) {
  const { site, hook, configs, pluginFolder } = install
  const planned = yield* Effect.result(
    site.scope === "user"
      ? Effect.map(HostSetup.add(install, "dry run"), ({ steps }) => Step.filesIn(steps))
      : Effect.map(ConfigSteps.install(install, { hook }), ({ steps }) => Step.differing(steps)),
  )
  if (Result.isFailure(planned)) return [refusal("config", planned.failure, repairCommand(install))]
  if (lacksPins(install)) {
    const detail = `its commands run whatever is in ${Runtime.FOLDER}, which a pull request or the model can change.`
    return [fail("config", detail, `Upgrade it: run ${repairCommand(install)}, and commit the result.`)]
  }
  const outdated = planned.success.filter(({ part }) => part !== "receipt")
  if (outdated.length > 0) {
    const remedy = install.isInstalled
      ? `Run ${repairCommand(install)}.`
      : "Run wjson install --with-hook, or wjson setup for yourself alone."
    return [fail("config", `not as this version would write it: ${listed(site, outdated)}.`, remedy)]
  }
  const files = pluginFolder ? [pluginFolder] : configs.filter(SiteState.mentionsUs).map(({ config }) => config.file)
  const names = files.map((file) => displayName(site, file)).join(" and ")
  return [ok("config", `${names} ${files.length === 1 ? "is" : "are"} up to date.`)]
})

export const LINKED: Check = note(
  "runtime",
  "linked: the config runs the wjson in node_modules or on PATH, and cannot verify it. A pull request or the model can change what is in node_modules.",
  "Where an agent runs on branches that you do not trust, as in CI, use wjson install --copied.",
)

export const runtime = Effect.fn("Doctor.runtime")(function* (site: Site) {
  const { runtimeFolder } = yield* Settings
  if (site.runtime._tag === "Linked") return LINKED
  const repair = site.scope === "user" ? "wjson setup" : "wjson install"
  const planned = yield* Effect.result(RuntimeSteps.copy(site))
  if (Result.isFailure(planned)) return refusal("runtime", planned.failure, repair)
  const outdated = Step.differing(planned.success)
  if (outdated.length > 0)
    return fail("runtime", `missing, or not version ${Product.version}: ${listed(site, outdated)}.`, `Run ${repair}.`)
  const folder = RuntimeSteps.folderAt(site)
  return ok(
    "runtime",
    folder === runtimeFolder
      ? `version ${Product.version}, the copy that is running now.`
      : `${displayName(site, folder)} matches version ${Product.version}.`,
  )
})

/** Notes those of these files that git ignores, since a team's clones need them. */
export const ignored = Effect.fn("Doctor.ignored")(function* (
  checkout: string,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<Check>, never, Repository> {
  const repository = yield* Repository
  const asked = repository.ignoredAmong(checkout, names)
  const found = yield* Effect.catchTag(asked, "GitError", Log.noting("which files git ignores", []))
  if (found.length === 0) return []
  const detail = `it ignores ${Text.visible(found.join(" and "))}, which clones will then lack.`
  return [note("git", detail, "Stop ignoring them, and commit them.")]
})

/** The files of a project's install that must be committed. One file stands for the whole runtime. */
export const toCommit = (
  project: SiteState.SiteState,
  artifact: string = Location.CANONICAL,
): ReadonlyArray<string> => [
  ...SiteState.wiredFiles(project),
  ...(project.site.runtime._tag === "Copied" ? [`${Runtime.FOLDER}/${Runtime.HOOK}`] : []),
  artifact,
]

/** Notes the hosts that someone seems to use in this checkout, and that have no install there. */
export const unguarded = Effect.fn("Doctor.unguarded")(function* ({ site, hosts }: SiteState.SiteState) {
  const disk = yield* Disk
  const checks: Array<Check> = []
  for (const { id, host } of hosts.filter(({ isInstalled }) => !isInstalled)) {
    const [sign] = yield* Effect.filter(host.signs, (name) =>
      Effect.map(disk.lstat(Key.toHost(site.root, name)), Boolean),
    )
    const detail = `${sign} suggests that someone uses ${host.name} here, and this repository does not guard it.`
    if (sign !== undefined) checks.push(note("hosts", detail, `Run wjson install --with-hook --host ${id}.`))
  }
  return checks
})
