import * as Path from "node:path"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import type { Wanted } from "../../../domain/install/Wiring.ts"
import * as WorktreeRoot from "../../../domain/install/WorktreeRoot.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Worktrees from "../../../services/git/Worktrees.ts"
import { Installer } from "../../../services/install/Installer.ts"
import type { Book } from "../../../services/rules/Rulebook.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import * as Checks from "../doctor/Checks.ts"
import * as Local from "../doctor/Local.ts"
import * as Probes from "../doctor/Probes.ts"
import * as Traps from "../doctor/Traps.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { data, type Lines, print } from "../Output.ts"
import * as PlanLines from "../PlanLines.ts"

const worktreeRoot = Effect.fn("install.worktreeRoot")(function* (
  book: Book,
  checkout: string,
  typed: string | undefined,
) {
  const { main } = yield* Worktrees.of(checkout)
  if (typed?.startsWith("~"))
    return yield* new Refusal({
      message: "--worktree-root starts with ~, which only a shell expands. Give the full path.",
    })
  // The config is shared, and its grant takes effect from the main checkout.
  const here = Path.resolve(main, Path.relative(checkout, (yield* book.place((yield* Settings).cwd)).folder))
  const root = typed === undefined ? WorktreeRoot.byDefault(main) : Path.resolve(here, typed)
  const flaw = WorktreeRoot.flawOf((yield* book.place(root)).folder, main)
  if (flaw !== undefined) {
    const example = Text.shellWord(`../${Path.basename(WorktreeRoot.byDefault(main))}`)
    return yield* new Refusal({
      message: `The worktree root ${Text.fileName(root)} ${flaw}. Give a folder of its own, such as ${example}.`,
    })
  }
  return typed !== undefined && Path.isAbsolute(typed) ? root : WorktreeRoot.asWritten(root, main)
})

const remainingStep = (hasHooks: boolean, doctor: string): Lines => [
  "",
  {
    label: "One step remains:",
    tone: "strong",
    text: hasHooks
      ? "start codex here, trust the project, and approve the three wjson hooks in /hooks. Codex skips new or changed hooks without a word until you do, and wjson cannot approve them for you. Then confirm:"
      : "start codex here and trust the project, if you have not; until then Codex ignores this config. No hook is installed, so nothing is blocked (add --with-hook for that). Then confirm:",
  },
  { indent: 2, ...data(doctor) },
  "Commit .codex/ and .agents/, and teammates need only that same step.",
]

/** Installs, then runs what it installed before saying that it works. */
export const installAndProve = Effect.fn("install.installAndProve")(function* (checkout: string, wanted: Wanted) {
  const installer = yield* Installer
  yield* Arguments.requireCheckedOut(checkout, ".codex")
  const plan = yield* installer.carryOut(checkout, installer.planInstall(checkout, wanted))
  const site = yield* Local.siteAt(checkout)
  const checks = [
    yield* Local.artifact("note"),
    ...(yield* Probes.server(site)),
    ...(yield* Probes.hooks(site)),
    ...(yield* Traps.all(site)),
  ]
  yield* print([...PlanLines.ofInstall(plan, wanted, "done"), "", ...Checks.toLines(checks)])
  if (checks.some(({ status, name }) => status === "fail" && Probes.NAMES.includes(name)))
    return yield* new Unsuccessful({ exitCode: 1 })
  const hasHooks = plan.wired.hook !== undefined
  const isStranded = hasHooks && Entries.hookModeIn(site.hookConfig) === undefined
  const copy = Key.toHost(checkout, `${Runtime.FOLDER}/${Runtime.CLI}`)
  const doctor = `node ${Text.shellWord(Key.relativeTo((yield* Settings).cwd, copy))} doctor`
  yield* print(
    isStranded
      ? [
          "",
          `No hook is live yet. Bring this install to ${Text.fileName(site.hooksFrom)}, then approve its hooks in Codex's /hooks.`,
        ]
      : remainingStep(hasHooks, doctor),
  )
})

export const install = Command.make(
  "install",
  {
    withHook: Arguments.toggle("with-hook", "Also check each edit and each turn"),
    resident: Arguments.toggle("resident", "With --with-hook: check edits in the running MCP server"),
    withWorktrees: Arguments.toggle("with-worktrees", "Let Codex write, add and commit in linked worktrees"),
    root: Arguments.text("worktree-root", "dir", "Where they live (default: <checkout>.worktrees beside it)").pipe(
      Flag.optional,
    ),
    dryRun: Arguments.toggle("dry-run", "Show the plan and write nothing"),
  },
  Effect.fn("install")(function* ({ withHook, resident, withWorktrees, root, dryRun }) {
    if (resident && !withHook) return yield* new Refusal({ message: "--resident goes with --with-hook." })
    if (Option.isSome(root) && !withWorktrees)
      return yield* new Refusal({ message: "--worktree-root goes with --with-worktrees." })
    const book = yield* Arguments.openBook()
    const checkout = yield* Arguments.currentCheckout
    const wanted: Wanted = {
      hook: withHook ? (resident ? "resident" : "process") : undefined,
      worktreeRoot: withWorktrees ? yield* worktreeRoot(book, checkout, Option.getOrUndefined(root)) : undefined,
    }
    if (!dryRun) return yield* installAndProve(checkout, wanted)
    yield* Arguments.requireCheckedOut(checkout, ".codex")
    yield* print(PlanLines.ofInstall(yield* (yield* Installer).planInstall(checkout, wanted), wanted, "planned"))
  }),
).pipe(Command.withDescription("Wire this repository's .codex/ to wjson"))
