/**
 * Gemini CLI, as the installer and `doctor` know it. It has no `plugin`, because `gemini extensions install` refuses a
 * folder until it is trusted, and `setup` grants no trust.
 */
import * as Schema from "effect/Schema"
import type { Host } from "../Host.ts"
import { ask, askAboutPackage, checkSettings } from "./Ask.ts"
import { protocol } from "./Protocol.ts"
import { EDIT_EVENT, FOLDER, userFolder, wiring } from "./Wiring.ts"

export const host: Host = {
  name: "Gemini CLI",
  program: "gemini",
  userFolder,
  signs: [FOLDER, "GEMINI.md"],
  protocol,
  wiring,
  remainingStep: ({ scope }) =>
    scope === "user"
      ? "restart gemini, and trust each folder when it asks. It starts no server in a folder that is not trusted."
      : "start gemini at the top of this checkout, and trust the folder. Started in a subfolder, it loads none of this config.",
  probe: {
    event: EDIT_EVENT,
    sampleEdit: (cwd) => ({
      hook_event_name: EDIT_EVENT,
      cwd,
      tool_name: "write_file",
      tool_input: { file_path: "wjson-doctor.txt", content: "sample\n" },
    }),
    denial: Schema.Struct({ decision: Schema.Literal("block") }),
  },
  ask,
  askAboutPackage,
  checkSettings,
}
