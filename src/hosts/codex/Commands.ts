/**
 * The commands in Codex's config. Users approve a hook by its bytes, and Codex skips a changed one without a word. So a
 * command here holds nothing that an upgrade changes, and one that an earlier release wrote stays as it is.
 */
import type { Table } from "../../domain/config/Values.ts"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Starters from "../../domain/install/Starters.ts"

/** A project's copy is not pinned. It lies in `.codex/` beside the config, and the sandbox protects both alike. */
export const starterAt = ({ runtime }: Site): Starters.Starter =>
  runtime._tag === "Copied" ? Starters.copied : Starters.forRuntime(runtime)

const hookWith = (site: Site, starter: Starters.Starter): string =>
  Bootstrap.hookCommand(site, ["--deny-json"], { starter })

/** The hook command of the first release. */
export const FIRST_HOOK: string = [
  `node -e "try{${Starters.findCopy("hook")}`,
  "const M=process.getBuiltinModule('module');",
  `M.enableCompileCache?.(path.join(r,'../${Runtime.CACHE}'));`,
  "M.createRequire(r)(r).main(['--deny-json'])}",
  `catch{${Bootstrap.toUser(Starters.copied)}}"`,
].join("")

const LINKED_WITH_OLD_ADVICE: Starters.Starter = {
  ...Starters.linked,
  whyOff:
    "it is not in node_modules or on PATH. To install it, npm pack the git URL of workspacejson-codex, then npm install --global that file.",
}

/** The starter of an earlier `setup`, which named the user's runtime by its absolute path. */
const atPath = (folder: string): Starters.Starter => ({
  ...Starters.personal(folder),
  script: (_, args) => `const r=path.join(process.argv[1],'${Runtime.HOOK}');${Starters.run(args)}`,
})

/** The command that an earlier release wrote for a runtime in this place. */
const earlierHook = (site: Site): string => {
  switch (site.runtime._tag) {
    case "Copied":
      return FIRST_HOOK
    case "Linked":
      return hookWith(site, LINKED_WITH_OLD_ADVICE)
    case "Personal":
      return hookWith(site, atPath(site.runtime.folder))
  }
}

/**
 * The hook command to write. If one of our `existing` handlers has an earlier release's command, that is kept, and with
 * it the user's approval.
 */
export const hook = (site: Site, existing: ReadonlyArray<Table>): string => {
  const earlier = earlierHook(site)
  return existing.some(({ command }) => command === earlier) ? earlier : hookWith(site, starterAt(site))
}
