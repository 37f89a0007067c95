/** `wjson setup` wires one user's agents for every repository. */
import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Runtime from "../../../domain/install/Runtime.ts"
import { displayName, type Site } from "../../../domain/install/Site.ts"
import * as Shell from "../../../domain/Shell.ts"
import { Doctor } from "../../../services/doctor/Doctor.ts"
import type { RunMode } from "../../../services/install/Plan.ts"
import * as Plugins from "../../../services/install/Plugins.ts"
import * as RuntimeSteps from "../../../services/install/RuntimeSteps.ts"
import { type HostOutcome, Setup } from "../../../services/install/Setup.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Viewpoint from "../../../services/workspace/Viewpoint.ts"
import * as Arguments from "../Arguments.ts"
import * as CheckLines from "../CheckLines.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { hostFlag } from "../HostFlag.ts"
import * as LookLines from "../LookLines.ts"
import { data, type Lines, print, printAside, section } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"
import * as RemainingSteps from "../RemainingSteps.ts"

const succeeded = ({ result }: HostOutcome): boolean => Result.isSuccess(result)

const printHost = Effect.fn("setup.printHost")(function* ({ state, result }: HostOutcome, mode: RunMode) {
  const pluginFolder = yield* Plugins.folderOf(state.id)
  const lines = Result.match(result, {
    onSuccess: (plan) => PlanLines.forHost(plan, pluginFolder, mode),
    onFailure: ({ message, remedy }): Lines => [
      { label: "FAIL", tone: "bad", text: message },
      ...(remedy ? [remedy] : []),
    ],
  })
  yield* print(section(state.host.name, lines))
})

/** How to run wjson from now on. npx puts it on PATH only while it runs. */
const ownCommand = Effect.fn("setup.ownCommand")(function* (site: Site) {
  const staysOnPath = yield* Viewpoint.isOnPath
  return staysOnPath ? "wjson" : `node ${Shell.word(Path.join(RuntimeSteps.folderAt(site), Runtime.CLI))}`
})

/** Runs what was set up, and says what is left to do. Gives whether it all works. */
const prove = Effect.fn("setup.prove")(function* (hosts: ReadonlyArray<HostOutcome>) {
  const doctor = yield* Doctor
  const { state, checks, isUsable } = yield* doctor.trySetup
  const problems = checks.filter(({ status }) => status !== "ok")
  if (problems.length > 0) yield* print(["", ...CheckLines.toLines(problems)])
  if (!isUsable) return false
  const changedHooks = Object.fromEntries(
    hosts.map(({ state: { id }, result }) => [id, Result.getOrUndefined(result)?.changedHooks]),
  )
  yield* print([
    "",
    "Each hook and server was tried, and answers. After the steps below, every git repository is guarded, with no file written into it. To leave one out, run git config wjson.off true there.",
    ...RemainingSteps.toLines(state, changedHooks, `${yield* ownCommand(state.site)} doctor`),
  ])
  return true
})

const printEntries = Effect.fn("setup.printEntries")(function* (named: ReadonlyArray<string>) {
  for (const { state, file, text } of yield* Setup.use(({ manualEntries }) => manualEntries(named)))
    yield* print([{ text: `${state.host.name}, in ${displayName(state.site, file)}:`, tone: "strong" }, data(text)])
  yield* printAside([
    "Nothing was written. Add these entries to those files, then run wjson setup. It copies the runtime that they start, and leaves a file alone that has them already.",
  ])
})

/** Gives whether every host was set up, and works. */
const add = Effect.fn("setup.add")(function* (named: ReadonlyArray<string>, mode: RunMode) {
  const { runtime, hosts } = yield* Setup.use((service) => service.add(named, mode))
  yield* print(PlanLines.forRuntime(runtime, mode))
  for (const host of hosts) yield* printHost(host, mode)
  if (hosts.some(succeeded)) yield* print(yield* LookLines.afterSetup)
  return (mode === "dry run" || (yield* prove(hosts))) && hosts.every(succeeded)
})

/** Gives whether every host was unwired. */
const remove = Effect.fn("setup.remove")(function* (named: ReadonlyArray<string>, mode: RunMode) {
  const { cacheFolder, stateFolder } = yield* Settings
  const { runtime, hosts } = yield* Setup.use((service) => service.remove(named, mode))
  const { site, steps } = runtime
  for (const host of hosts) yield* printHost(host, mode)
  if (hosts.length + steps.length === 0) yield* print(["There is no such setup; nothing changed."])
  if (steps.length > 0)
    yield* print([
      "",
      ...PlanLines.forRuntime(runtime, mode),
      `Any indexes in ${displayName(site, cacheFolder())} and journal in ${displayName(site, stateFolder())} stay; you may delete them.`,
    ])
  return hosts.every(succeeded)
})

export const setup = Command.make(
  "setup",
  {
    hosts: hostFlag("every one on this machine"),
    removes: Arguments.toggle("remove", "Undo it, for the named agents or for all"),
    prints: Arguments.toggle("print", "Show the entries to add to read-only settings by hand, and write nothing"),
    dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing"),
  },
  Effect.fn("setup")(function* ({ hosts, removes, prints, dryRun }) {
    if (prints && removes) return yield* new Refusal({ problem: "Give either --print or --remove, not both." })
    if (prints) return yield* printEntries(hosts)
    const mode = dryRun ? "dry run" : "apply"
    const isDone = removes ? yield* remove(hosts, mode) : yield* add(hosts, mode)
    if (dryRun) yield* print(["", ...PlanLines.dryRun(mode)])
    if (!isDone) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("Guard every repository for you alone, writing nothing into any of them"))
