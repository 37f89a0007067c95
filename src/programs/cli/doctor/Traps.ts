/** Set-ups in which Codex quietly ignores what was installed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Values from "../../../domain/toml/Values.ts"
import { Git } from "../../../services/git/Git.ts"
import { CONFIG } from "../../../services/install/Installer.ts"
import { Disk } from "../../../services/system/Disk.ts"
import { Settings } from "../../../services/system/Settings.ts"
import { type Check, fail, note } from "./Checks.ts"
import { readConfig, type Site } from "./Local.ts"

const worktrees = Effect.fn("doctor.worktrees")(function* ({ checkout, main, linked, config, mainConfig }: Site) {
  const disk = yield* Disk
  const checks: Array<Check> = []
  const hasHooks = Entries.hookModeIn(mainConfig) !== undefined
  if (!hasHooks && Entries.hookModeIn(config) !== undefined) {
    const detail = "Codex takes a linked worktree's hooks from the main checkout, which has none."
    checks.push(
      fail("worktree", detail, `Run wjson install --with-hook in ${Text.fileName(main)}, or merge this branch there.`),
    )
  }
  const bare = hasHooks
    ? yield* Effect.filter(linked, (path) => Effect.map(disk.stat(Key.toHost(path, ".codex")), (entry) => !entry))
    : []
  if (bare.length > 0) {
    const detail = `no hook runs in a session started in ${Text.listSome(bare, 3, Text.fileName)}, for want of a .codex folder.`
    checks.push(
      fail("worktree", detail, "Commit .codex/ and merge it into that branch, or create an empty .codex folder there."),
    )
  }
  if (checkout !== main && Values.listAt(config, Entries.ROOTS_PATH).some((root) => !Path.isAbsolute(String(root)))) {
    const detail = "a relative writable root resolves from this worktree, so it misses the other worktrees."
    checks.push(note("worktree", detail, "To work across worktrees, start Codex in the main checkout."))
  }
  return checks
})

const permissions = Effect.fn("doctor.permissions")(function* ({ checkout, config }: Site) {
  if (Values.listAt(config, Entries.ROOTS_PATH).length === 0) return []
  if ((yield* (yield* Disk).lstat(Key.toHost(checkout, Entries.RULES_FILE))) === undefined) return []
  const userLevel = Path.join((yield* Settings).codexHome(), "config.toml")
  const source =
    "default_permissions" in config
      ? CONFIG
      : "default_permissions" in (yield* readConfig(userLevel))
        ? userLevel
        : undefined
  if (source === undefined) return []
  const remedy =
    "Start Codex with --sandbox workspace-write, or add the worktree root to that profile's workspace_roots."
  return [fail("permissions", `default_permissions in ${Text.fileName(source)} overrides the worktree grant.`, remedy)]
})

const ignored = ({ checkout }: Site): Effect.Effect<ReadonlyArray<Check>, never, Git> =>
  Git.use((git) => git.run(checkout, ["check-ignore", "--", CONFIG, `${Runtime.FOLDER}/${Runtime.HOOK}`])).pipe(
    Effect.map((names) => [
      note(
        "git",
        `it ignores ${names.trim().split("\n").join(" and ")}, so clones will lack it.`,
        "Stop ignoring .codex/, and commit it.",
      ),
    ]),
    Effect.orElseSucceed(() => []),
  )

export const all = (site: Site): Effect.Effect<ReadonlyArray<Check>, never, Disk | Git | Settings> =>
  Effect.map(Effect.all([worktrees(site), permissions(site), ignored(site)]), (found) => found.flat())
