/** The events of one turn that edits a file, as each host sends them. */
import { patchOf } from "../../scripts/support/Scratch.ts"

const turnOf = (common, [prompt, edit, stop], tool_name, tool_input) => ({
  prompt: { ...common, hook_event_name: prompt, prompt: "go" },
  edit: { ...common, hook_event_name: edit, tool_name, tool_input },
  stop: { ...common, hook_event_name: stop },
})

const USUAL = ["UserPromptSubmit", "PreToolUse", "Stop"]

export const eventsOf = (cwd, file, session_id = "s") => {
  const written = { file_path: `${cwd}/${file}`, content: "edited\n" }
  const timed = { session_id, cwd, timestamp: "2026-01-01T00:00:00Z" }
  return {
    codex: turnOf({ session_id, cwd, turn_id: "t" }, USUAL, "apply_patch", { command: patchOf(file) }),
    claude: turnOf({ session_id, cwd, prompt_id: "p" }, USUAL, "Write", written),
    gemini: turnOf(timed, ["BeforeAgent", "BeforeTool", "AfterAgent"], "write_file", written),
    copilot: turnOf(timed, USUAL, "Write", { path: file, file_text: "edited\n" }),
    cursor: turnOf(
      { conversation_id: session_id, generation_id: "g", workspace_roots: [cwd] },
      ["beforeSubmitPrompt", "preToolUse", "stop"],
      "Write",
      written,
    ),
  }
}
