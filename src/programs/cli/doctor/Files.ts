/** Checks of an install's files. They are up to date when installing again would change nothing. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Bootstrap from "../../../domain/install/Bootstrap.ts"
import { type Check, fail, note, ok } from "../../../domain/install/Check.ts"
import * as Found from "../../../domain/install/Found.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import type { Site } from "../../../domain/install/Site.ts"
import * as Key from "../../../domain/Key.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import type { Host } from "../../../hosts/Host.ts"
import type { HostId } from "../../../hosts/Hosts.ts"
import * as Wishes from "../../../hosts/Wishes.ts"
import * as ConfigSteps from "../../../services/install/ConfigSteps.ts"
import * as HostSetup from "../../../services/install/HostSetup.ts"
import * as Machine from "../../../services/install/Machine.ts"
import * as Plan from "../../../services/install/Plan.ts"
import * as RuntimeSteps from "../../../services/install/RuntimeSteps.ts"
import * as Survey from "../../../services/install/Survey.ts"
import { Disk } from "../../../services/system/Disk.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as PlanLines from "../PlanLines.ts"
import { command, type Install } from "./Install.ts"

const listed = (site: Site, steps: ReadonlyArray<Plan.Step>): string =>
  Text.listSome(steps, 3, ({ file, about }) => PlanLines.nameOf(site, file) + (about ? ` (${about})` : ""))

const refusal = (name: string, error: { readonly message: string }, remedy: string): Check =>
  fail(name, error.message.replace("Nothing was changed. ", ""), `Fix that, then run ${remedy}.`)

/** Whether an earlier release wrote commands that start the copied runtime unchecked, where this one would pin it. */
const lacksPins = ({ site, configs, hook }: Install): boolean =>
  site.runtime._tag === "Copied" &&
  configs.some((found) => {
    const { hooks = [], server } = found.config.entries({ hook }, () => found.data)
    const wanted = [server, ...hooks.map(({ handler }) => handler)]
    const standing = [Found.serverOf(found), ...Found.handlersOf(found).map(({ handler }) => handler)]
    return standing.some(Bootstrap.isUnpinned) && wanted.some(Bootstrap.isIn) && !wanted.some(Bootstrap.isUnpinned)
  })

export const config = Effect.fn("doctor.config")(function* (install: Install) {
  const { site, host, hook, configs, pluginFolder } = install
  const planned = yield* Effect.result(
    site.scope === "user"
      ? Effect.map(HostSetup.add(site, install, { hook: Wishes.bestMode(host) }, "planned"), ({ steps }) => steps)
      : Effect.map(ConfigSteps.install(site, install, { hook }), ({ steps }) => Plan.differing(steps)),
  )
  if (Result.isFailure(planned)) return [refusal("config", planned.failure, command(install))]
  if (lacksPins(install)) {
    const detail = `its commands run whatever is in ${Runtime.FOLDER}, which a pull request or the model can change.`
    return [fail("config", detail, `Upgrade it: run ${command(install)}, and commit the result.`)]
  }
  const outdated = planned.success.filter(({ part }) => part !== "receipt")
  if (outdated.length > 0) {
    const remedy = install.isInstalled
      ? `Run ${command(install)}.`
      : "Run wjson install --with-hook, or wjson setup for yourself alone."
    return [fail("config", `not as this version would write it: ${listed(site, outdated)}.`, remedy)]
  }
  const files = pluginFolder ? [pluginFolder] : configs.filter(Survey.mentionsUs).map(({ config }) => config.file)
  const names = files.map((file) => PlanLines.nameOf(site, file)).join(" and ")
  return [ok("config", `${names} ${files.length === 1 ? "is" : "are"} up to date.`)]
})

export const LINKED: Check = note(
  "runtime",
  "linked: the config runs the wjson in node_modules or on PATH, and cannot verify it. A pull request or the model can change what is in node_modules.",
  "Where an agent runs on branches that you do not trust, as in CI, use wjson install --copied.",
)

export const runtime = Effect.fn("doctor.runtime")(function* (site: Site) {
  const { runtimeFolder } = yield* Settings
  if (site.runtime._tag === "Linked") return LINKED
  const repair = site.scope === "user" ? "wjson setup" : "wjson install"
  const planned = yield* Effect.result(RuntimeSteps.copy(site))
  if (Result.isFailure(planned)) return refusal("runtime", planned.failure, repair)
  const outdated = Plan.differing(planned.success)
  if (outdated.length > 0)
    return fail("runtime", `missing, or not version ${Product.version}: ${listed(site, outdated)}.`, `Run ${repair}.`)
  const folder = RuntimeSteps.folderAt(site)
  return ok(
    "runtime",
    folder === runtimeFolder
      ? `version ${Product.version}, the copy that is running now.`
      : `${PlanLines.nameOf(site, folder)} matches version ${Product.version}.`,
  )
})

/** Notes what a team's clones need, and git ignores. */
export const ignored = (
  survey: Survey.Survey<HostId, Host>,
  artifact: string = Location.CANONICAL,
): ReturnType<typeof Machine.ignored> =>
  Machine.ignored(survey.site.root, [
    ...Survey.wiredFiles(survey),
    ...(survey.site.runtime._tag === "Copied" ? [`${Runtime.FOLDER}/${Runtime.HOOK}`] : []),
    artifact,
  ])

/** Notes the hosts that someone seems to use in this checkout, and that have no install there. */
export const unguarded = Effect.fn("doctor.unguarded")(function* ({ site, hosts }: Survey.Survey<HostId, Host>) {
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
