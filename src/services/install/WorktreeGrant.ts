/** Chooses the folder of linked worktrees that `install --with-worktrees` opens to a host's sandbox. */
import * as Path from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as WorktreeRoot from "../../domain/install/WorktreeRoot.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import * as Worktrees from "../git/Worktrees.ts"
import { Settings } from "../system/Settings.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { HostRegistry } from "./HostRegistry.ts"

export class GrantRefused extends Data.TaggedError("GrantRefused")<{
  readonly problem: string
  readonly remedy?: string
}> {
  override get message(): string {
    return this.remedy === undefined ? this.problem : `${this.problem} ${this.remedy}`
  }
}

/** The sandbox of the first named host that has one. With no host named, it is the default host's. */
const sandboxAmong = Effect.fnUntraced(function* (named: ReadonlyArray<string>) {
  const { all, defaultId } = yield* HostRegistry
  const sandboxes = new Map(all.flatMap(([id, { worktrees }]) => (worktrees ? [[id, worktrees] as const] : [])))
  const [sandbox] = (named.length > 0 ? named : [defaultId]).flatMap((id) => sandboxes.get(id) ?? [])
  if (sandbox !== undefined) return sandbox
  return yield* new GrantRefused({
    problem: `--with-worktrees goes with --host ${[...sandboxes.keys()].join(" or ")}.`,
  })
})

export const rootFor = Effect.fn("WorktreeGrant.rootFor")(function* (
  checkout: string,
  named: ReadonlyArray<string>,
  typed: string | undefined,
) {
  const rulebook = yield* Rulebook
  const { cwd } = yield* Settings
  const sandbox = yield* sandboxAmong(named)
  if (typed?.startsWith("~"))
    return yield* new GrantRefused({
      problem: "--worktree-root starts with ~, which only a shell expands.",
      remedy: "Give the full path.",
    })
  const { main } = yield* Worktrees.list(checkout)
  // All worktrees share the config, so a relative root starts from the main checkout's twin of the current folder.
  const here = Path.resolve(main, Path.relative(checkout, (yield* rulebook.place(cwd)).folder))
  const root = typed === undefined ? WorktreeRoot.byDefault(main) : Path.resolve(here, typed)
  const flaw = WorktreeRoot.flawOf((yield* rulebook.place(root)).folder, main, sandbox.guarded)
  if (flaw !== undefined) {
    const example = Shell.word(`../${Path.basename(WorktreeRoot.byDefault(main))}`)
    return yield* new GrantRefused({
      problem: `The worktree root ${Text.fileName(root)} ${flaw}.`,
      remedy: `Give a folder of its own, such as ${example}.`,
    })
  }
  return typed !== undefined && Path.isAbsolute(typed) ? root : Key.relativeTo(sandbox.base(main), root)
})
