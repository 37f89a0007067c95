/** What goes in Codex's config.toml and hooks.json, in a project or for a user. */
import type * as Values from "../../domain/config/Values.ts"
import type { ConfigFile, Hook } from "../../domain/install/ConfigFile.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import { MARKETPLACE, type Plugin } from "../../domain/install/Plugin.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Earlier from "./Earlier.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Grant from "./Grant.ts"

type Found = (file: string) => Values.Table

export const wiring = (site: Site): ReadonlyArray<ConfigFile> => {
  const [config, hooksJson] = [Folders.configIn(Folders.folderAt(site)), Folders.hooksIn(Folders.folderAt(site))]
  const earlier =
    site.scope === "project"
      ? { predecessor: Earlier.predecessorIn(site.root), earlierReceipt: Earlier.receiptIn(site.root) }
      : {}

  /** Codex warns when both files have hooks, so ours join the user's. Once written they stay: approval names the file. */
  const hookFile = (found: Found): string => {
    const files = [config, hooksJson]
    const hasTheirs = (file: string): boolean =>
      Handlers.allIn(found(file)).length > Handlers.oursIn(found(file), earlier).length
    return files.find((file) => Handlers.oursIn(found(file)).length > 0) ?? files.find(hasTheirs) ?? config
  }

  const hooksFor = (file: string, { hook }: Wish, found: Found): ReadonlyArray<Hook> => {
    const standing = Handlers.oursIn(found(file)).map(({ handler }) => handler)
    return file === hookFile(found) ? Entries.hooks(site, hook, standing) : []
  }

  return [
    {
      file: config,
      serversKey: Entries.SERVERS_KEY,
      adoptsServer: true,
      trustsByPosition: true,
      ...earlier,
      entries: (wish, found) => ({
        server: Entries.server(site),
        hooks: hooksFor(config, wish, found),
        lists: [
          { path: [...Entries.SERVER_PATH, "env_vars"], items: Entries.variables(wish.hook) },
          ...(wish.worktreeRoot === undefined ? [] : [{ path: Grant.ROOTS_PATH, items: [wish.worktreeRoot] }]),
        ],
        defaults: wish.worktreeRoot === undefined ? [] : [Grant.DOC_BYTES],
      }),
    },
    {
      file: hooksJson,
      trustsByPosition: true,
      entries: (wish, found) => ({ hooks: hooksFor(hooksJson, wish, found) }),
    },
  ]
}

export const SETUP_PLUGIN = `${Runtime.PLUGIN_NAME}@${MARKETPLACE}`

/** The plugin that an earlier release's `setup` installed. Its files name no version and hold no code. */
export const plugin = (site: Site): Plugin => ({
  holdsApproval: true,
  remove: [
    ["plugin", "remove", SETUP_PLUGIN],
    ["plugin", "marketplace", "remove", MARKETPLACE],
  ],
  rewrites: [Folders.configIn(Folders.userFolder(site))],
})
