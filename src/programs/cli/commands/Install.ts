import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as WorktreeRoot from "../../../domain/install/WorktreeRoot.ts"
import * as Key from "../../../domain/Key.ts"
import * as Shell from "../../../domain/Shell.ts"
import * as Text from "../../../domain/Text.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import * as Worktrees from "../../../services/git/Worktrees.ts"
import type { InstallRequest } from "../../../services/install/Installer.ts"
import * as TeamSettings from "../../../services/install/TeamSettings.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { hostFlag } from "../HostFlag.ts"
import * as Installing from "../Installing.ts"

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

export const install = Command.make(
  "install",
  {
    hosts: hostFlag(Hosts.DEFAULT),
    withHook: Arguments.toggle("with-hook", "Also check each edit and each turn"),
    resident: Arguments.toggle("resident", "With --with-hook: check edits in the running MCP server"),
    findings: Arguments.toggle("findings", "Give the team findings from history, mined on each person's machine"),
    secondLook: Arguments.toggle("second-look", "Ask the team's agents for a second look at each piece of work"),
    linked: Arguments.toggle("linked", "Write only config, which finds wjson in node_modules or on PATH"),
    copied: Arguments.toggle("copied", "Go back from --linked to a copy of the runtime"),
    withWorktrees: Arguments.toggle("with-worktrees", "Let the sandbox write, add and commit in linked worktrees"),
    root: Arguments.text("worktree-root", "dir", "Where they live (default: <checkout>.worktrees beside it)").pipe(
      Flag.optional,
    ),
    dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing"),
  },
  Effect.fn("install")(function* (flags) {
    const { hosts, withHook, resident, findings, secondLook, linked, copied, withWorktrees, root, dryRun } = flags
    if (resident && !withHook) return yield* new Refusal({ message: "--resident goes with --with-hook." })
    if (linked && copied) return yield* new Refusal({ message: "Give --linked or --copied, not both." })
    if (Option.isSome(root) && !withWorktrees)
      return yield* new Refusal({ message: "--worktree-root goes with --with-worktrees." })
    const checkout = yield* Checkout.current
    const request: InstallRequest = {
      hosts,
      hook: withHook ? (resident ? "resident" : "process") : undefined,
      worktreeRoot: withWorktrees ? yield* worktreeRoot(checkout, hosts, Option.getOrUndefined(root)) : undefined,
      runtime: linked ? "Linked" : copied ? "Copied" : undefined,
      settings: [...(findings ? [TeamSettings.FINDINGS] : []), ...(secondLook ? [TeamSettings.SECOND_LOOK] : [])],
    }
    if (dryRun) return yield* Installing.show(checkout, request)
    yield* Installing.installAndProve(checkout, request)
  }),
).pipe(Command.withDescription("Wire this repository's agents to wjson, for the whole team"))
