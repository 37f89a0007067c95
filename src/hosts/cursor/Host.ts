/** Cursor, as the installer and `doctor` know it, from its documentation and its SDK. Cursor itself has never run it. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Bootstrap from "../../domain/install/Bootstrap.ts"
import { unknown } from "../../domain/install/Check.ts"
import type { ConfigFile, Hook } from "../../domain/install/ConfigFile.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site } from "../../domain/install/Site.ts"
import type { Host } from "../Host.ts"
import * as Shared from "../SharedWiring.ts"
import { EDIT_TOOLS, protocol } from "./Protocol.ts"

const FOLDER = ".cursor"
const EDIT_EVENT = "preToolUse"

/** The command may fail safely, since Cursor lets everything through unless a hook exits 2. */
const hooks = (command: string): ReadonlyArray<Hook> => {
  const handler = { command, timeout: Shared.HOOK_SECONDS }
  return [
    { event: "beforeSubmitPrompt", handler },
    { event: EDIT_EVENT, matcher: EDIT_TOOLS.join("|"), handler },
    { event: "preCompact", handler },
    // By default Cursor stops calling a hook after five continuations. We count our own, one for each turn.
    { event: "stop", handler: { ...handler, loop_limit: null } },
  ]
}

const wiring = (site: Site): ReadonlyArray<ConfigFile> => [
  {
    file: Path.join(site.root, FOLDER, "hooks.json"),
    hookLayout: "flat",
    required: { version: 1 },
    entries: ({ hook }) => ({ hooks: hook === undefined ? [] : hooks(Shared.command(site, "cursor")) }),
  },
  { file: Path.join(site.root, FOLDER, "mcp.json"), entries: () => ({ server: Bootstrap.server(site) }) },
]

const UNTESTED = unknown(
  "trust",
  "support for Cursor is untested, and Cursor cannot be asked what it loads.",
  "Start Cursor with WJSON_DENY_ALL=1 and ask for an edit: a live hook denies it.",
)

export const host: Host = {
  name: "Cursor",
  program: "cursor",
  userFolder: ({ home }) => Path.join(home, FOLDER),
  signs: [FOLDER, ".cursorrules"],
  protocol,
  wiring,
  remainingStep: () =>
    `trust the workspace in Cursor, and enable the ${Runtime.SERVER_NAME} server in its settings. Support for Cursor is untested.`,
  probe: {
    event: EDIT_EVENT,
    sampleEdit: (cwd) => ({
      hook_event_name: EDIT_EVENT,
      conversation_id: null,
      workspace_roots: [cwd],
      tool_name: "Write",
      tool_input: { file_path: "wjson-doctor.txt", content: "sample\n" },
    }),
    inCommandLine: (command, event) => `${command} <<'CURSOR_HOOK_EOF'\n${event}\nCURSOR_HOOK_EOF`,
    denial: Schema.Struct({ permission: Schema.Literal("deny") }),
  },
  ask: () => Effect.succeed([UNTESTED]),
}
