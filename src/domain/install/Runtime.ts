/** The self-contained bundles, which always sit side by side. */

export const CLI = "wjson.cjs"
export const HOOK = "hook.cjs"
export const SERVER = "server.cjs"
export const COMMANDS = "commands.cjs"
export const LIBRARIES = "libraries.cjs"
export const LICENCES = "LICENSES.txt"

/** What `install` copies. The report page stays in the package. */
export const FILES: ReadonlyArray<string> = [LICENCES, COMMANDS, SERVER, LIBRARIES, HOOK, CLI]
export const REPORT_PAGE = "report.html"

/** Where the copy lives, from the top of a checkout. */
export const FOLDER = ".codex/wjson"

export const CACHE = "cache"

export const SERVER_NAME = "workspacejson"
/** The unlisted MCP tool that serves the pre-edit check in a resident install. */
export const HOOK_TOOL = "pre_edit_check"
export const PLUGIN_NAME = "workspace-json"
