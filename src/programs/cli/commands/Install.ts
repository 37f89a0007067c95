/** `wjson install` wires a repository's agents for the whole team. */
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Hosts from "../../../hosts/Hosts.ts"
import { Installer, type InstallRequest } from "../../../services/install/Installer.ts"
import * as TeamSettings from "../../../services/install/TeamSettings.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { hostFlag } from "../HostFlag.ts"
import * as Installing from "../Installing.ts"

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
    if (resident && !withHook) return yield* new Refusal({ problem: "--resident goes with --with-hook." })
    if (linked && copied) return yield* new Refusal({ problem: "Give --linked or --copied, not both." })
    if (Option.isSome(root) && !withWorktrees)
      return yield* new Refusal({ problem: "--worktree-root goes with --with-worktrees." })
    const installer = yield* Installer
    const checkout = yield* Checkout.current
    const request: InstallRequest = {
      hosts,
      hook: withHook ? (resident ? "resident" : "process") : undefined,
      worktreeRoot: withWorktrees
        ? yield* installer.worktreeRoot(checkout, hosts, Option.getOrUndefined(root))
        : undefined,
      runtime: linked ? "Linked" : copied ? "Copied" : undefined,
      settings: [...(findings ? [TeamSettings.FINDINGS] : []), ...(secondLook ? [TeamSettings.SECOND_LOOK] : [])],
    }
    if (dryRun) return yield* Installing.show(checkout, request)
    yield* Installing.installAndProve(checkout, request)
  }),
).pipe(Command.withDescription("Wire this repository's agents to wjson, for the whole team"))
