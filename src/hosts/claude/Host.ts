/** Claude Code, as the installer and `doctor` know it. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { note } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Installed } from "../../services/install/HostRegistry.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Copilot from "../copilot/Wiring.ts"
import type { Host } from "../Host.ts"
import { NESTED_DENIAL } from "../SharedWiring.ts"
import { ask, askAboutPackage } from "./Ask.ts"
import { protocol } from "./Protocol.ts"
import { EDIT_EVENT, FOLDER, plugin, userFolder, wiring } from "./Wiring.ts"

/** A sample edit. `print` encodes its arguments, which a resident hook gets as text. */
const editOf = (cwd: string, print: (input: object) => unknown): object => ({
  hook_event_name: EDIT_EVENT,
  prompt_id: "",
  cwd,
  tool_name: "Write",
  tool_input: print({ file_path: Path.join(cwd, "wjson-doctor.txt"), content: "sample\n" }),
})

/** Copilot also runs the hooks in a project's Claude Code settings, and cannot read a resident one. */
const checkSettings = Effect.fn("Claude.checkSettings")(function* ({ site, hook }: Installed) {
  const disk = yield* Disk
  if (site.scope === "user" || hook !== "resident") return []
  if ((yield* disk.stat(Copilot.projectHooksFile(site))) !== undefined) return []
  const detail = `Copilot CLI also reads ${FOLDER}/settings.json, and ignores all of it while it holds a resident hook.`
  return [note("hook", detail, "If anyone uses Copilot here, add --host copilot, or install without --resident.")]
})

export const host: Host = {
  name: "Claude Code",
  program: "claude",
  userFolder,
  signs: [FOLDER, "CLAUDE.md"],
  protocol,
  wiring,
  plugin,
  remainingStep: ({ scope }) =>
    scope === "user"
      ? "restart claude. The hooks need no approval, and it asks before the model first calls each tool."
      : `start claude at the top of this checkout, trust the folder, and approve the ${Runtime.SERVER_NAME} server. Started in a subfolder, it loads none of the project's hooks.`,
  probe: {
    event: EDIT_EVENT,
    sampleEdit: (cwd) => editOf(cwd, (input) => input),
    residentEdit: (cwd) => editOf(cwd, JSON.stringify),
    denial: NESTED_DENIAL,
  },
  ask,
  askAboutPackage,
  checkSettings,
}
