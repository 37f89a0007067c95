/** Codex, as the installer and `doctor` know it. */
import * as Location from "../../domain/artifact/Location.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Host } from "../Host.ts"
import { NESTED_DENIAL } from "../SharedWiring.ts"
import { ask, askAboutPackage } from "./Ask.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Grant from "./Grant.ts"
import { checkSettings } from "./Pitfalls.ts"
import { protocol } from "./Protocol.ts"
import { plugin, wiring } from "./Wiring.ts"

const sampleEdit = (cwd: string): object => ({
  hook_event_name: Entries.EDIT_EVENT,
  cwd,
  tool_name: "apply_patch",
  tool_input: { command: "*** Begin Patch\n*** Add File: wjson-doctor.txt\n+sample\n*** End Patch" },
})

const remainingStep: Host["remainingStep"] = ({ scope, runtime }, hook, changedHooks) => {
  if (hook === undefined)
    return "start codex here and trust the project, if you have not; until then Codex ignores this config."
  const start = scope === "user" ? "start codex" : "start codex here, trust the project,"
  const which = changedHooks.length > 0 ? `: ${changedHooks.join(", ")}` : ", if you have not"
  const limit =
    runtime._tag === "Copied"
      ? ` Approval does not cover the code in ${Runtime.FOLDER}, so review changes to it as you would the config.`
      : ""
  return `${start} and approve the wjson hooks in /hooks${which}. Codex skips new or changed hooks without a word until you do, and wjson cannot approve them for you.${limit}`
}

export const host: Host = {
  name: "Codex",
  program: "codex",
  userFolder: Folders.userFolder,
  signs: [Folders.configIn(Folders.FOLDER), Folders.hooksIn(Folders.FOLDER)],
  protocol,
  wiring,
  ownFiles: ({ scope, root }) => (scope === "project" ? [Grant.rulesIn(root)] : []),
  plugin,
  remainingStep,
  probe: {
    event: Entries.EDIT_EVENT,
    sampleEdit,
    residentEdit: sampleEdit,
    denial: NESTED_DENIAL,
  },
  ask,
  checkSettings,
  askAboutPackage,
  worktrees: { guarded: [".git", Folders.FOLDER, Location.FOLDER], base: Folders.projectFolder },
}
