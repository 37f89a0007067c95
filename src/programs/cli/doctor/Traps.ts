/** Set-ups in which Codex quietly ignores what was installed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as WorktreeRoot from "../../../domain/install/WorktreeRoot.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Values from "../../../domain/toml/Values.ts"
import { Git } from "../../../services/git/Git.ts"
import { CONFIG } from "../../../services/install/Installer.ts"
import { Disk } from "../../../services/system/Disk.ts"
import { Settings } from "../../../services/system/Settings.ts"
import { type Check, fail, note } from "./Checks.ts"
import { readConfig, type Site } from "./Local.ts"

const worktrees = Effect.fn("doctor.worktrees")(function* ({
  checkout,
  main,
  linked,
  config,
  hooksFrom,
  hookConfig,
}: Site) {
  const disk = yield* Disk
  const checks: Array<Check> = []
  const hasHooks = Entries.hookModeIn(hookConfig) !== undefined
  if (!hasHooks && Entries.hookModeIn(config) !== undefined) {
    const detail = `Codex takes this worktree's hooks from ${Text.fileName(hooksFrom)}, which has none.`
    checks.push(
      fail(
        "worktree",
        detail,
        `Run wjson install --with-hook there${hooksFrom === main ? ", or merge this branch there" : ""}.`,
      ),
    )
  }
  const unwired = hasHooks
    ? yield* Effect.filter(linked, (path) => Effect.map(disk.stat(Key.toHost(path, ".codex")), (entry) => !entry))
    : []
  if (unwired.length > 0) {
    const detail = `no hook runs in a session started in ${Text.listSome(unwired, 3, Text.fileName)}, for want of a .codex folder.`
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

/** The folders that --with-worktrees opened, as a session in the main checkout reads them. */
const grantedRoots = Effect.fn("doctor.grantedRoots")(function* ({ checkout, main, config }: Site) {
  if ((yield* (yield* Disk).lstat(Key.toHost(checkout, Entries.RULES_FILE))) === undefined) return []
  return Values.listAt(config, Entries.ROOTS_PATH).map((root) => WorktreeRoot.asRead(String(root), main))
})

const isUnder = (roots: ReadonlyArray<string>, path: string): boolean => roots.some((root) => Key.isWithin(root, path))

/** The default root is named after the checkout, so a clone with another name is not covered. */
const outsideGrant = ({ main, linked }: Site, granted: ReadonlyArray<string>): ReadonlyArray<Check> => {
  const outside = linked.filter((path) => !isUnder([main, ...granted], path))
  if (outside.length === 0) return []
  const detail = `no writable root covers ${Text.listSome(outside, 3, Text.fileName)}, so Codex asks before each write there.`
  const remedy = `Keep worktrees in ${Text.listSome(granted, 3, Text.fileName)}, or run wjson install --with-worktrees --worktree-root <dir>.`
  return [note("worktree", detail, remedy)]
}

const permissions = Effect.fn("doctor.permissions")(function* ({ main, config }: Site, granted: ReadonlyArray<string>) {
  const userLevel = Path.join((yield* Settings).codexHome(), "config.toml")
  const layers = [
    { file: CONFIG, table: config },
    { file: userLevel, table: yield* readConfig(userLevel) },
  ]
  const source = layers.find(({ table }) => "default_permissions" in table)
  if (source === undefined) return []
  const opened = layers
    .flatMap(({ table }) =>
      Object.entries(
        Values.get(table, ["permissions", String(source.table.default_permissions), "workspace_roots"]) ?? {},
      ),
    )
    .flatMap(([root, isOpen]) => (isOpen === true ? [Path.resolve(main, root)] : []))
  if (granted.every((root) => isUnder(opened, root))) return []
  const remedy =
    "Start Codex with --sandbox workspace-write, or add each writable root to a named profile's workspace_roots."
  return [
    fail("permissions", `default_permissions in ${Text.fileName(source.file)} overrides the worktree grant.`, remedy),
  ]
})

const grant = Effect.fn("doctor.grant")(function* (site: Site) {
  const granted = yield* grantedRoots(site)
  return granted.length === 0 ? [] : [...outsideGrant(site, granted), ...(yield* permissions(site, granted))]
})

const SHARED = [CONFIG, `${Runtime.FOLDER}/${Runtime.HOOK}`, Location.CANONICAL]

const ignored = ({ checkout }: Site): Effect.Effect<ReadonlyArray<Check>, never, Git> =>
  Git.use((git) => git.run(checkout, ["check-ignore", "--", ...SHARED])).pipe(
    Effect.map((names) => [
      note(
        "git",
        `it ignores ${names.trim().split("\n").join(" and ")}, which clones will then lack.`,
        "Stop ignoring .codex/ and .agents/, and commit them.",
      ),
    ]),
    Effect.orElseSucceed(() => []),
  )

export const all = (site: Site): Effect.Effect<ReadonlyArray<Check>, never, Disk | Git | Settings> =>
  Effect.map(Effect.all([worktrees(site), grant(site), ignored(site)]), (found) => found.flat())
