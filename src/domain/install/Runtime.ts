/**
 * The names of the built product's files, which always sit side by side, and of the folders that they are copied to.
 */

export const CLI = "wjson.cjs"
export const HOOK = "hook.cjs"
export const SERVER = "server.cjs"
export const COMMANDS = "commands.cjs"
/** The `--paths` modes of hooks/pre-edit-check.mjs. */
export const PATHS = "paths.cjs"
export const LICENCES = "LICENSES.txt"
export const REPORT_PAGE = "report.html"

/** The file that holds the code which an entry file starts. */
export const bundleOf = (entry: string): string => entry.replace(/\.cjs$/, ".bundle")

/** What `install` copies, each bundle before its entry file. The report page stays in the package. */
export const FILES: ReadonlyArray<string> = [
  LICENCES,
  ...[COMMANDS, SERVER, HOOK].flatMap((entry) => [bundleOf(entry), entry]),
  CLI,
]

/** What earlier releases copied, and an upgrade or an uninstall removes. */
export const RETIRED: ReadonlyArray<string> = ["libraries.cjs"]

/** Where the copy lives, from the top of a checkout. */
export const FOLDER = ".codex/wjson"

/** Where a user's copy lives, in our data folder. */
export const PERSONAL_FOLDER = "runtime"

/** A folder in the copy. The first release's hook command has Node 22 keep its compile cache there. */
export const CACHE = "cache"

/** The small files that `install` writes beside the copy, so that the repository's tools leave it alone. */
export const COMPANIONS: Readonly<Record<string, string>> = {
  // Ends Node's search for a package.json here, whatever state the project's own is in. No formatter changes `{}`.
  "package.json": "{}\n",
  // A project that ignores *.txt or *.cjs would otherwise commit half a runtime.
  ".gitignore": `!*\n${CACHE}/\n`,
  // Keeps line ends as they are, and has GitHub fold the files in a review.
  ".gitattributes": "* -text linguist-generated\n",
  // Keeps the copy out of the project's own npm package.
  ".npmignore": "*\n",
}

export const SERVER_NAME = "workspacejson"
/** The unlisted MCP tool that serves the pre-edit check in a resident install. */
export const HOOK_TOOL = "pre_edit_check"
export const PLUGIN_NAME = "workspace-json"
