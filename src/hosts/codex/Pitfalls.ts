/** Set-ups in which Codex quietly ignores what was installed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Values from "../../domain/config/Values.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import { type Check, fail, note } from "../../domain/install/Check.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import type { HostChecks, Installed } from "../../services/install/HostRegistry.ts"
import * as SiteState from "../../services/install/SiteState.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Grant from "./Grant.ts"
import * as Project from "./Project.ts"

/** Finds worktrees in which Codex would run no hook, or would miss the grant. */
const worktrees = Effect.fn("Codex.worktrees")(function* (project: Project.CodexProject, { hook }: Installed) {
  const { checkout, main, linked, config, hooksFrom } = project
  const disk = yield* Disk
  const checks: Array<Check> = []
  const hasHooks = (yield* Project.hooksIn(Folders.projectFolder(hooksFrom))).some(({ ours }) => ours.length > 0)
  if (!hasHooks && hook !== undefined) {
    const detail = `No hook is live yet: Codex takes this worktree's hooks from ${Text.fileName(hooksFrom)}, which has none.`
    const remedy = `Run wjson install --with-hook there${hooksFrom === main ? ", or merge this branch there" : ""}.`
    checks.push(fail("worktree", detail, remedy))
  }
  const unwired = yield* Effect.filter(hasHooks ? linked : [], (path) =>
    Effect.map(disk.stat(Folders.projectFolder(path)), (entry) => entry === undefined),
  )
  if (unwired.length > 0) {
    const detail = `no hook runs in a session started in ${Text.listSome(unwired, 3, Text.fileName)}, for want of a .codex folder.`
    checks.push(
      fail("worktree", detail, "Commit .codex/ and merge it into that branch, or create an empty .codex folder there."),
    )
  }
  if (checkout !== main && Values.listAt(config, Grant.ROOTS_PATH).some((root) => !Path.isAbsolute(String(root)))) {
    const detail = "a relative writable root resolves from this worktree, so it misses the other worktrees."
    checks.push(note("worktree", detail, "To work across worktrees, start Codex in the main checkout."))
  }
  return checks
})

const isUnder = (roots: ReadonlyArray<string>, path: string): boolean => roots.some((root) => Key.isWithin(root, path))

/**
 * Notes worktrees outside every writable root. That happens in a clone with another name, since the default root is
 * named after the checkout.
 */
const outsideGrant = ({ main, linked }: Project.CodexProject, granted: ReadonlyArray<string>): ReadonlyArray<Check> => {
  const outside = linked.filter((path) => !isUnder([main, ...granted], path))
  if (outside.length === 0) return []
  const detail = `no writable root covers ${Text.listSome(outside, 3, Text.fileName)}, so Codex asks before each write there.`
  const remedy = `Keep worktrees in ${Text.listSome(granted, 3, Text.fileName)}, or run wjson install --with-worktrees --worktree-root <dir>.`
  return [note("worktree", detail, remedy)]
}

/** Fails if a `default_permissions` profile overrides the writable roots, and does not open them itself. */
const permissions = Effect.fn("Codex.permissions")(function* (
  { main, config }: Project.CodexProject,
  site: Site,
  granted: ReadonlyArray<string>,
) {
  const userLevel = Folders.configIn(Folders.userFolder(site))
  const layers = [
    { file: Folders.configIn(Folders.FOLDER), table: config },
    { file: userLevel, table: yield* SiteState.readData(userLevel) },
  ]
  const source = layers.find(({ table }) => "default_permissions" in table)
  if (source === undefined) return []
  const opened = layers
    .flatMap(({ table }) =>
      Object.entries(
        Values.tableAt(table, ["permissions", String(source.table.default_permissions), "workspace_roots"]),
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

/** Checks the folders that --with-worktrees opened, as a session in the main checkout reads them. */
const grant = Effect.fn("Codex.grant")(function* (project: Project.CodexProject, site: Site) {
  const disk = yield* Disk
  const granted = Values.listAt(project.config, Grant.ROOTS_PATH).map((root) =>
    Path.resolve(Folders.projectFolder(project.main), String(root)),
  )
  if (granted.length === 0 || (yield* disk.lstat(Grant.rulesIn(project.checkout).file)) === undefined) return []
  return [...outsideGrant(project, granted), ...(yield* permissions(project, site, granted))]
})

/** Notes hooks that are split between config.toml and hooks.json. */
const splitHooks = Effect.fn("Codex.splitHooks")(function* (site: Site) {
  const declared = yield* Project.hooksIn(Folders.folderAt(site))
  if (!declared.every(({ all }) => all.length > 0) || !declared.some(({ ours }) => ours.length > 0)) return []
  const again = site.scope === "user" ? "wjson setup --remove and wjson setup" : "wjson uninstall and install again"
  const remedy = declared.every(({ all, ours }) => all.length > ours.length)
    ? "Move your own hooks into the file that has wjson's."
    : `Run ${again}, which puts wjson's beside yours, and approve them again.`
  return [note("config", "hooks are in both config.toml and hooks.json, so Codex warns on every run.", remedy)]
})

/** A server of the same name in any config replaces the one that setup made, and gets its resident checks. */
const replacedServer = Effect.fn("Codex.replacedServer")(function* ({ site, cwd }: Installed) {
  const files = new Set([Folders.userFolder(site), Folders.projectFolder(cwd)].map(Folders.configIn))
  const theirs = yield* Effect.filter(files, (file) =>
    Effect.map(SiteState.readData(file), (data) => {
      const server = Values.get(data, Entries.SERVER_PATH)
      return server !== undefined && !Bootstrap.isIn(server)
    }),
  )
  return theirs.map((file) =>
    note(
      "server",
      `${Text.fileName(file)} has a server of the same name, which Codex starts instead. Unless that is wjson, no edit is checked until the turn ends.`,
      `Remove [${Values.printKey(Entries.SERVER_PATH)}] there.`,
    ),
  )
})

export const checkSettings = (installed: Installed): HostChecks =>
  Effect.gen(function* () {
    const { site } = installed
    if (site.scope === "user") return [...(yield* splitHooks(site)), ...(yield* replacedServer(installed))]
    const project = yield* Project.read(site.root)
    return [...(yield* splitHooks(site)), ...(yield* worktrees(project, installed)), ...(yield* grant(project, site))]
  })
