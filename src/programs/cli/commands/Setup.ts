import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Runtime from "../../../domain/install/Runtime.ts"
import type { Site } from "../../../domain/install/Site.ts"
import * as Shell from "../../../domain/Shell.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Wishes from "../../../hosts/Wishes.ts"
import * as HostSetup from "../../../services/install/HostSetup.ts"
import * as Machine from "../../../services/install/Machine.ts"
import * as Plugins from "../../../services/install/Plugins.ts"
import * as RuntimeSteps from "../../../services/install/RuntimeSteps.ts"
import * as Setup from "../../../services/install/Setup.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Viewpoint from "../../../services/workspace/Viewpoint.ts"
import * as Arguments from "../Arguments.ts"
import * as Checks from "../doctor/Checks.ts"
import * as Install from "../doctor/Install.ts"
import * as Probes from "../doctor/Probes.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { hostFlag } from "../HostFlag.ts"
import * as LookLines from "../LookLines.ts"
import { data, type Line, type Lines, print, printAside, section } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"
import * as RemainingSteps from "../RemainingSteps.ts"

type Named = ReadonlyArray<Hosts.HostId>

/** Prints what was done for one host. Undefined if that failed, which does not stop the others. */
const report = Effect.fn("setup.report")(function* <R>(
  site: Site,
  id: Hosts.HostId,
  tense: HostSetup.Tense,
  work: Effect.Effect<HostSetup.Outcome, { readonly _tag: string; readonly message: string }, R>,
  ifUnwritable: Lines,
) {
  const { name, program } = Hosts.HOSTS[id]
  const result = yield* Effect.result(work)
  if (Result.isFailure(result)) {
    const { _tag, message } = result.failure
    const remedy = _tag === "DiskError" ? ifUnwritable : []
    yield* print(section(name, [{ label: "FAIL", tone: "bad", text: message }, ...remedy]))
    return undefined
  }
  const { steps, runs, remarks = [] } = result.success
  const plugin = steps.filter(({ part }) => part === "runtime")
  const label = tense === "done" ? "ran" : "would run"
  const lines = [
    ...remarks,
    ...PlanLines.together(plugin, tense, `${PlanLines.nameOf(site, yield* Plugins.folderOf(id))}/: a plugin`),
    ...runs.map((args): Line => ({ label, tone: "strong", ...data([program, ...args].map(Shell.word).join(" ")) })),
    ...PlanLines.ofConfigs(site, steps, tense),
  ]
  yield* print(section(name, lines.length > 0 ? lines : ["Nothing to change."]))
  return result.success
})

/** How to run wjson from now on. npx puts it on PATH only while it runs. */
const ownCommand = Effect.fn("setup.ownCommand")(function* (site: Site) {
  const staysOnPath = yield* Viewpoint.isOnPath
  return staysOnPath ? "wjson" : `node ${Shell.word(Path.join(RuntimeSteps.folderAt(site), Runtime.CLI))}`
})

/** Runs what was set up, and says what is left to do. Gives whether it all works. */
const prove = Effect.fn("setup.prove")(function* (changedHooks: RemainingSteps.ChangedHooks) {
  const survey = yield* Setup.survey(Hosts.ALL)
  const installs = Install.allIn(survey, survey.site.home)
  if (installs.length === 0) return yield* Effect.as(Setup.clear(survey.site, "done"), false)
  const checks = [
    ...(yield* Machine.versions(survey.site.home)),
    ...(yield* Install.checkEach(installs, Probes.both)),
    ...(yield* Install.checkEach(installs, Install.checkSettings)),
  ]
  const problems = checks.filter(({ status }) => status !== "ok")
  if (problems.length > 0) yield* print(["", ...Checks.toLines(problems)])
  if (Checks.failures(checks).length > 0) return false
  yield* print([
    "",
    "Each hook and server was tried, and answers. After the steps below, every git repository is guarded, with no file written into it. To leave one out, run git config wjson.off true there.",
    ...RemainingSteps.toLines(installs, changedHooks, `${yield* ownCommand(survey.site)} doctor`),
  ])
  return true
})

/** The hosts to set up. Finding none is an error. */
const choose = Effect.fn("setup.choose")(function* (named: Named) {
  const { site, hosts } = yield* Setup.survey(Hosts.ALL)
  const chosen = yield* Effect.filter(hosts, (each) => Setup.isChosen(site, each, named))
  if (chosen.length > 0) return { site, chosen }
  const programs = hosts.map(({ host }) => host.program).join(", ")
  return yield* new Refusal({
    message: `No agent was found: none of ${programs} is on PATH or has a config folder. Name one with --host.`,
  })
})

const printEntries = Effect.fn("setup.printEntries")(function* (named: Named) {
  const { site, chosen } = yield* choose(named)
  for (const each of chosen.filter(({ id }) => named.length === 0 || named.includes(id)))
    for (const { file, text } of yield* HostSetup.entriesByFile(site, each, { hook: Wishes.bestMode(each.host) }))
      yield* print([{ text: `${each.host.name}, in ${PlanLines.nameOf(site, file)}:`, tone: "strong" }, data(text)])
  yield* printAside([
    "Nothing was written. Add these entries to those files, then run wjson setup. It copies the runtime that they start, and leaves a file alone that has them already.",
  ])
})

const add = Effect.fn("setup.add")(function* (named: Named, tense: HostSetup.Tense) {
  const { site, chosen } = yield* choose(named)
  yield* print(PlanLines.ofRuntime(site, yield* Setup.copyRuntime(site, tense), tense))
  const outcomes = yield* Effect.forEach(chosen, (each) =>
    report(site, each.id, tense, HostSetup.add(site, each, { hook: Wishes.bestMode(each.host) }, tense), [
      `If you keep that file read-only, wjson setup --print --host ${each.id} shows the entries to add to it.`,
    ]),
  )
  if (outcomes.some(Boolean)) yield* print(yield* LookLines.afterSetup)
  const changedHooks = Object.fromEntries(chosen.map(({ id }, index) => [id, outcomes[index]?.changedHooks]))
  return (tense === "planned" || (yield* prove(changedHooks))) && outcomes.every(Boolean)
})

const remove = Effect.fn("setup.remove")(function* (named: Named, tense: HostSetup.Tense) {
  const { site, hosts } = yield* Setup.survey(Hosts.ALL)
  const installed = hosts.filter(({ isInstalled }) => isInstalled)
  const chosen = installed.filter(({ id }) => named.length === 0 || named.includes(id))
  const outcomes = yield* Effect.forEach(chosen, (each) =>
    report(site, each.id, tense, HostSetup.remove(site, each, tense), [
      "If you keep that file read-only, take the wjson entries out of it, then run this again.",
    ]),
  )
  const cleared = outcomes.filter(Boolean).length === installed.length ? yield* Setup.clear(site, tense) : []
  if (chosen.length + cleared.length === 0) yield* print(["There is no such setup; nothing changed."])
  const { cacheFolder, stateFolder } = yield* Settings
  const kept = [cacheFolder(), stateFolder()].map((folder) => PlanLines.nameOf(site, folder))
  if (cleared.length > 0)
    yield* print([
      "",
      ...PlanLines.ofRuntime(site, cleared, tense),
      `Any indexes in ${kept[0]} and journal in ${kept[1]} stay; you may delete them.`,
    ])
  return outcomes.every(Boolean)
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
    if (prints && removes) return yield* new Refusal({ message: "Give either --print or --remove, not both." })
    if (prints) return yield* printEntries(hosts)
    const tense = dryRun ? "planned" : "done"
    const work = Effect.gen(function* () {
      return removes ? yield* remove(hosts, tense) : yield* add(hosts, tense)
    })
    const isDone = yield* dryRun ? work : Setup.exclusively(work)
    if (dryRun) yield* print(["", ...PlanLines.dryRun(tense)])
    if (!isDone) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("Guard every repository for you alone, writing nothing into any of them"))
