import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Location from "../../../domain/artifact/Location.ts"
import { type Check, note } from "../../../domain/install/Check.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import type { RuntimePlace } from "../../../domain/install/Site.ts"
import * as WorktreeRoot from "../../../domain/install/WorktreeRoot.ts"
import * as Key from "../../../domain/Key.ts"
import * as Shell from "../../../domain/Shell.ts"
import * as Text from "../../../domain/Text.ts"
import type { Host } from "../../../hosts/Host.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Wishes from "../../../hosts/Wishes.ts"
import * as Worktrees from "../../../services/git/Worktrees.ts"
import { Installer } from "../../../services/install/Installer.ts"
import * as Survey from "../../../services/install/Survey.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import * as Artifact from "../doctor/Artifact.ts"
import * as Checks from "../doctor/Checks.ts"
import * as Files from "../doctor/Files.ts"
import * as Install from "../doctor/Install.ts"
import * as Probes from "../doctor/Probes.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { hostFlag } from "../HostFlag.ts"
import { type Lines, print } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"
import * as RemainingSteps from "../RemainingSteps.ts"

/** The root as the host's config should spell it. */
const worktreeRoot = Effect.fn("install.worktreeRoot")(function* (
  checkout: string,
  hosts: ReadonlyArray<Hosts.HostId>,
  typed: string | undefined,
) {
  const rulebook = yield* Rulebook
  const [sandbox] = (hosts.length > 0 ? hosts : [Hosts.DEFAULT]).flatMap((id) => Hosts.HOSTS[id].worktrees ?? [])
  if (sandbox === undefined) {
    const able = Hosts.IDS.filter((id) => Hosts.HOSTS[id].worktrees !== undefined)
    return yield* new Refusal({ message: `--with-worktrees goes with --host ${able.join(" or ")}.` })
  }
  if (typed?.startsWith("~"))
    return yield* new Refusal({
      message: "--worktree-root starts with ~, which only a shell expands. Give the full path.",
    })
  const { main } = yield* Worktrees.of(checkout)
  const { cwd } = yield* Settings
  // The config is shared, and its grant takes effect from the main checkout.
  const here = Path.resolve(main, Path.relative(checkout, (yield* rulebook.place(cwd)).folder))
  const root = typed === undefined ? WorktreeRoot.byDefault(main) : Path.resolve(here, typed)
  const flaw = WorktreeRoot.flawOf((yield* rulebook.place(root)).folder, main, sandbox.guarded)
  if (flaw !== undefined) {
    const example = Shell.word(`../${Path.basename(WorktreeRoot.byDefault(main))}`)
    return yield* new Refusal({
      message: `The worktree root ${Text.fileName(root)} ${flaw}. Give a folder of its own, such as ${example}.`,
    })
  }
  return typed !== undefined && Path.isAbsolute(typed) ? root : Key.relativeTo(sandbox.base(main), root)
})

const plan = Effect.fn("install.plan")(function* (checkout: string, request: Wishes.Request, runtime?: RuntimePlace) {
  const installer = yield* Installer
  const survey = yield* Survey.ofProject(checkout, Hosts.ALL, runtime)
  const planned = yield* installer.planInstall(survey, Wishes.inProject(survey, request))
  const names = planned.steps.flatMap(({ file }) => Key.fromHost(checkout, file)?.split("/", 1) ?? [])
  for (const name of new Set(names)) yield* Arguments.requireCheckedOut(checkout, name)
  return { ...planned, site: survey.site }
})

const notResident = ({ id, host }: Install.Install, { hosts, hook }: Wishes.Request): ReadonlyArray<Check> =>
  hook === "resident" && hosts.includes(id) && Wishes.bestMode(host) !== hook
    ? [note("resident", `${host.name} cannot have a server answer a hook, so each edit starts a process.`, "")]
    : []

const whatRemains = Effect.fn("install.whatRemains")(function* (
  survey: Survey.Survey<Hosts.HostId, Host>,
  changedHooks: RemainingSteps.ChangedHooks,
): Effect.fn.Return<Lines, never, Settings> {
  const { cwd, isSetUp } = yield* Settings
  const { root, runtime } = survey.site
  const isLinked = runtime._tag === "Linked"
  const copy = Shell.word(Key.relativeTo(cwd, Key.toHost(root, `${Runtime.FOLDER}/${Runtime.CLI}`)))
  const doctor = `${isLinked ? "wjson" : `node ${copy}`} doctor${isSetUp() ? " --run" : ""}`
  const names = [...Survey.wiredFiles(survey), `${Runtime.FOLDER}/`, `${Location.FOLDER}/`]
  return [
    ...RemainingSteps.toLines(Install.allIn(survey, root), changedHooks, doctor),
    `Commit ${names.join(", ")}. Teammates then need only ${isLinked ? "the package and " : ""}their own approvals.`,
  ]
})

/** Installs, then runs what it installed before saying that it works. */
export const installAndProve = Effect.fn("install.installAndProve")(function* (
  checkout: string,
  request: Wishes.Request,
  runtime?: RuntimePlace,
) {
  const installer = yield* Installer
  const { cwd } = yield* Settings
  const done = yield* installer.carryOut(checkout, plan(checkout, request, runtime))
  const survey = yield* Survey.ofProject(checkout, Hosts.ALL)
  const installs = Install.allIn(survey, checkout)
  const checks = [
    yield* Rulebook.from(cwd)(Artifact.check(checkout, "note")),
    ...(yield* Install.checkEach(installs, (each) =>
      Effect.map(Probes.both(each), (own) => [...own, ...notResident(each, request)]),
    )),
    ...(yield* Install.checkEach(installs, Install.checkSettings)),
    ...(yield* Files.ignored(survey)),
    ...(yield* Files.unguarded(survey)),
  ]
  yield* print([...PlanLines.ofInstall(done.site, done, "done"), "", ...Checks.toLines(checks)])
  const failures = Checks.failures(checks)
  if (!failures.some(({ name }) => Probes.NAMES.includes(name)))
    yield* print(yield* whatRemains(survey, done.changedHooks))
  if (failures.length === 0) return
  yield* print(["", Checks.failureLine(checks)])
  return yield* new Unsuccessful({ exitCode: 1 })
})

export const install = Command.make(
  "install",
  {
    hosts: hostFlag(Hosts.DEFAULT),
    withHook: Arguments.toggle("with-hook", "Also check each edit and each turn"),
    resident: Arguments.toggle("resident", "With --with-hook: check edits in the running MCP server"),
    linked: Arguments.toggle("linked", "Write only config, which finds wjson in node_modules or on PATH"),
    copied: Arguments.toggle("copied", "Go back from --linked to a copy of the runtime"),
    withWorktrees: Arguments.toggle("with-worktrees", "Let the sandbox write, add and commit in linked worktrees"),
    root: Arguments.text("worktree-root", "dir", "Where they live (default: <checkout>.worktrees beside it)").pipe(
      Flag.optional,
    ),
    dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing"),
  },
  Effect.fn("install")(function* ({ hosts, withHook, resident, linked, copied, withWorktrees, root, dryRun }) {
    if (resident && !withHook) return yield* new Refusal({ message: "--resident goes with --with-hook." })
    if (linked && copied) return yield* new Refusal({ message: "Give --linked or --copied, not both." })
    if (Option.isSome(root) && !withWorktrees)
      return yield* new Refusal({ message: "--worktree-root goes with --with-worktrees." })
    const checkout = yield* Arguments.currentCheckout
    const request: Wishes.Request = {
      hosts,
      hook: withHook ? (resident ? "resident" : "process") : undefined,
      worktreeRoot: withWorktrees ? yield* worktreeRoot(checkout, hosts, Option.getOrUndefined(root)) : undefined,
    }
    const runtime = linked || copied ? ({ _tag: linked ? "Linked" : "Copied" } as const) : undefined
    if (!dryRun) return yield* installAndProve(checkout, request, runtime)
    const planned = yield* plan(checkout, request, runtime)
    yield* print(PlanLines.ofInstall(planned.site, planned, "planned"))
  }),
).pipe(Command.withDescription("Wire this repository's agents to wjson, for the whole team"))
