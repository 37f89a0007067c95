/** Copilot CLI, as the installer and `doctor` know it. */
import type { Host } from "../Host.ts"
import { NESTED_DENIAL } from "../SharedWiring.ts"
import { ask, askAboutPackage } from "./Ask.ts"
import { protocol } from "./Protocol.ts"
import { EDIT_EVENT, plugin, userFolder, wiring } from "./Wiring.ts"

export const host: Host = {
  name: "Copilot CLI",
  program: "copilot",
  userFolder,
  signs: [".github/copilot-instructions.md", ".github/copilot", ".github/hooks", ".github/instructions"],
  protocol,
  wiring,
  plugin,
  remainingStep: ({ scope }) =>
    scope === "user"
      ? "restart copilot. Nothing needs approving."
      : "start copilot here and trust the folder for future sessions. Until then it skips this config without a word.",
  probe: {
    event: EDIT_EVENT,
    sampleEdit: (cwd) => ({
      hook_event_name: EDIT_EVENT,
      timestamp: "",
      cwd,
      tool_name: "Write",
      tool_input: { path: "wjson-doctor.txt", file_text: "sample\n" },
    }),
    denial: NESTED_DENIAL,
  },
  ask,
  askAboutPackage,
}
