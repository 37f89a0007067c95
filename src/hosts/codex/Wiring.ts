/** What goes in Codex's config.toml and hooks.json, in a project or for a user. */
import type { ConfigFile, DataOf, Hook } from "../../domain/install/ConfigFile.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import { MARKETPLACE, type Plugin } from "../../domain/install/Plugin.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site, Wish } from "../../domain/install/Site.ts"
import * as Earlier from "./Earlier.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Grant from "./Grant.ts"

export const wiring = (site: Site): ReadonlyArray<ConfigFile> => {
  const config = Folders.configIn(Folders.folderAt(site))
  const hooksJson = Folders.hooksIn(Folders.folderAt(site))
  const earlier =
    site.scope === "project"
      ? { predecessor: Earlier.predecessorIn(site.root), earlierReceipt: Earlier.receiptIn(site.root) }
      : {}

  /**
   * Chooses the file for our hooks. Codex warns when both files have hooks, so ours join the user's. Once written they
   * never move, since an approval names the file.
   */
  const hookFile = (dataOf: DataOf): string => {
    const files = [config, hooksJson]
    const hasTheirs = (file: string): boolean =>
      Handlers.allIn(dataOf(file)).length > Handlers.oursIn(dataOf(file), earlier).length
    return files.find((file) => Handlers.oursIn(dataOf(file)).length > 0) ?? files.find(hasTheirs) ?? config
  }

  const hooksFor = (file: string, { hook }: Wish, dataOf: DataOf): ReadonlyArray<Hook> => {
    const existing = Handlers.oursIn(dataOf(file)).map(({ handler }) => handler)
    return file === hookFile(dataOf) ? Entries.hooks(site, hook, existing) : []
  }

  return [
    {
      file: config,
      serversKey: Entries.SERVERS_KEY,
      adoptsServer: true,
      trustsByPosition: true,
      ...earlier,
      entries: (wish, dataOf) => ({
        server: Entries.server(site),
        hooks: hooksFor(config, wish, dataOf),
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
      entries: (wish, dataOf) => ({ hooks: hooksFor(hooksJson, wish, dataOf) }),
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
