import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import * as Claude from "../../src/hosts/claude/Wiring.ts"
import * as Codex from "../../src/hosts/codex/Entries.ts"
import * as Copilot from "../../src/hosts/copilot/Wiring.ts"
import * as Gemini from "../../src/hosts/gemini/Wiring.ts"
import * as Protocols from "../../src/hosts/Protocols.ts"
import { neverFailing } from "../../src/hosts/SharedWiring.ts"
import { A, CLI, guardedRepo, mcpClient, PROJECT, patchOf } from "../support/fixtures.ts"

const claude = (hook_event_name, more) => ({ hook_event_name, session_id: "s", prompt_id: "p", cwd: "/r", ...more })
const timed = (hook_event_name, more) => ({ hook_event_name, session_id: "s", timestamp: "t", cwd: "/r", ...more })
const cursor = (hook_event_name, more) => ({ hook_event_name, conversation_id: "s", workspace_roots: ["/r"], ...more })
const using = (tool_name, tool_input) => ({ tool_name, tool_input })

const decode = (raw) => Result.merge(Protocols.forEvent(raw).decode(raw))
const replacing = (everywhere) => ({ _tag: "Replace", path: "a", before: "1", after: "2", everywhere })
const writing = { _tag: "Write", path: "a", content: "2" }
const strings = { file_path: "a", old_string: "1", new_string: "2" }
const camelCase = { filePath: "a", oldString: "1", newString: "2" }

it.each([
  ["claude", claude("PreToolUse", using("Edit", { ...strings, replace_all: true })), replacing(true)],
  ["claude", claude("PreToolUse", using("Edit", { ...strings, old_string: "" })), writing],
  ["claude", claude("PreToolUse", using("Write", { file_path: "a", content: "2" })), writing],
  ["claude", claude("PreToolUse", using("NotebookEdit", { notebook_path: "a" })), { _tag: "Unspecified", path: "a" }],
  [
    "claude",
    { hook_event_name: "PreToolUse", session_id: "s", cwd: "/r", ...using("Edit", strings) },
    replacing(false),
  ],
  ["gemini", timed("BeforeTool", using("replace", { ...strings, allow_multiple: true })), replacing(true)],
  ["gemini", timed("BeforeTool", using("write_file", { file_path: "a", content: "2" })), writing],
  ["copilot", timed("PreToolUse", using("Edit", { path: "a", old_str: "1", new_str: "2" })), replacing(false)],
  ["copilot", timed("PreToolUse", using("Write", { path: "a", file_text: "2" })), writing],
  ["copilot", timed("PreToolUse", using("Edit", patchOf("a"))), expect.objectContaining({ _tag: "Patch", path: "a" })],
  ["cursor", cursor("preToolUse", using("Write", { path: "a", contents: "2" })), writing],
  ["cursor", cursor("preToolUse", using("Delete", { file_path: "a" })), { _tag: "Delete", path: "a" }],
  ["vscode", timed("PreToolUse", using("create_file", { filePath: "a", content: "2" })), writing],
  ["vscode", timed("PreToolUse", using("replace_string_in_file", camelCase)), replacing(false)],
  [
    "vscode",
    timed("PreToolUse", using("multi_replace_string_in_file", { replacements: [camelCase] })),
    replacing(false),
  ],
  [
    "vscode",
    timed("PreToolUse", using("insert_edit_into_file", { filePath: "a", code: "2" })),
    { _tag: "Unspecified", path: "a" },
  ],
  ["vscode", timed("PreToolUse", using("edit_notebook_file", { filePath: "a" })), { _tag: "Unspecified", path: "a" }],
  [
    "vscode",
    timed("PreToolUse", using("apply_patch", { input: patchOf("a") })),
    expect.objectContaining({ _tag: "Patch", path: "a" }),
  ],
])("reads an edit of %s's: %j", (host, raw, edit) => {
  expect(decode(raw)).toMatchObject({ _tag: "BeforeEdit", host, session: "s", cwd: "/r" })
  expect(decode(raw).edits).toEqual([edit])
})

it.each([
  [claude("UserPromptSubmit", { prompt: "go" }), { _tag: "TurnStarted", turn: "p", isAutomatic: false }],
  [claude("UserPromptSubmit", { prompt: "<task-notification>\n" }), { _tag: "TurnStarted", isAutomatic: true }],
  [claude("Stop", { background_tasks: [{ type: "subagent" }] }), { _tag: "TurnEnding", hasBackgroundWork: true }],
  [claude("Stop", { background_tasks: [{ type: "shell" }] }), { _tag: "TurnEnding", hasBackgroundWork: false }],
  [claude("SubagentStop", { agent_id: "x", agent_type: "Plan" }), { _tag: "TurnEnding", agent: "x" }],
  [claude("SubagentStop", { agent_id: "x", agent_type: "" }), { _tag: "Ignored" }],
  [claude("SessionStart", { source: "compact" }), { _tag: "ContextReset", cause: "compacted" }],
  [claude("PreToolUse", using("Bash", { command: "ls" })), { _tag: "Ignored" }],
  [claude("PreToolUse", using("Edit", null)), { _tag: "EventUnusable", detail: "names no file" }],
  [claude("Stop", { cwd: 7 }), { _tag: "EventUnusable", detail: "is not a Claude Code event" }],
  [timed("AfterTool", using("run_shell_command", {})), { _tag: "Ignored" }],
  [timed("Stop", { session_id: "x", agent_id: "x", parent_agent_id: "s" }), { session: "s", agent: "x" }],
  [timed("SubagentStop", { agent_id: "x" }), { _tag: "Ignored" }],
  [{ sessionId: "s", timestamp: 1, agentName: "task" }, { _tag: "Ignored" }],
  [timed("UserPromptSubmit", { prompt: '<system_notification>\nAgent "x" has finished' }), { _tag: "Ignored" }],
  [timed("UserPromptSubmit", { prompt: "<system_notification>\nShell" }), { _tag: "TurnStarted", isAutomatic: true }],
  [timed("PreToolUse", using("Edit", { command: "view", path: "a" })), { _tag: "Ignored" }],
  [timed("PreToolUse", using("Edit", { command: "insert", path: "a" })), { _tag: "BeforeEdit", host: "copilot" }],
  [timed("PreToolUse", using("read_file", { filePath: "a" })), { _tag: "Ignored" }],
  [timed("Stop", { stop_reason: "end_turn" }), { _tag: "TurnEnding", host: "copilot" }],
  [timed("Stop"), { _tag: "TurnEnding", host: "vscode" }],
  [
    cursor("preToolUse", { workspace_roots: ["/c:/proj"], ...using("Write", { file_path: "/c:/proj/a" }) }),
    { cwd: "c:/proj", edits: [{ path: "c:/proj/a" }] },
  ],
  [cursor("beforeSubmitPrompt", { workspace_roots: ["/C:/one", "/d:"] }), { cwd: "C:/one", otherRoots: ["d:"] }],
  [cursor("preCompact"), { _tag: "ContextReset", cause: "compacted" }],
  [cursor("stop", { status: "aborted" }), { _tag: "Ignored" }],
  [{ hook_event_name: "Stop", session_id: "s", turn_id: "t" }, { host: "codex" }],
])("reads %j", (raw, event) => {
  expect(decode(raw)).toMatchObject(event)
})

it.each([
  claude("PreToolUse", using("Write", { file_path: "a" })),
  timed("BeforeTool", using("write_file", { file_path: "a" })),
  timed("PreToolUse", using("Write", { path: "a" })),
  timed("PreToolUse", using("create_file", { filePath: "a" })),
  cursor("preToolUse", using("Write", { path: "a" })),
])("gives no decision on an edit unless it denies it: %j", (raw) => {
  const decides = (_tag) =>
    /decision|permission/i.test(Protocols.forEvent(raw).encode(decode(raw), { _tag, text: "words" }) ?? "")
  expect(["Silence", "Advice", "Notice", "Deny"].map(decides)).toEqual([false, false, false, true])
})

describe("the package's own plugins", () => {
  const read = (name) => JSON.parse(Fs.readFileSync(Path.join(PROJECT, name), "utf8"))
  const hooksIn = (file) =>
    Object.entries(read(file).hooks).map(([event, [{ matcher, hooks, ...flat }]]) => ({
      event,
      matcher,
      handler: hooks?.[0] ?? flat,
    }))
  const commandOf = (root, via) => `node "\${${root}}/hooks/pre-edit-check.mjs" --plugin --deny-json --via=${via}`

  it("declare the hooks that an install writes", () => {
    expect(hooksIn(".claude-plugin/hooks.json")).toEqual(
      Claude.hooks(commandOf("CLAUDE_PLUGIN_ROOT", "claude"), "process"),
    )
    expect(hooksIn(".plugin/hooks.json")).toEqual(Copilot.hooks(neverFailing(commandOf("PLUGIN_ROOT", "copilot"))))
    expect(hooksIn("hooks/hooks.json")).toEqual(Gemini.hooks(neverFailing(commandOf("extensionPath", "gemini"))))
  })

  it("ask Codex for the variables that an install asks for", () => {
    expect(read(".codex-plugin/mcp.json").mcpServers.workspacejson.env_vars).toEqual(Codex.variables("process"))
  })

  it.each([".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".plugin/plugin.json", "gemini-extension.json"])(
    "have the package's version, by which a host knows an upgrade: %s",
    (manifest) => expect(read(manifest).version).toBe(read("package.json").version),
  )
})

it("the lines that the manual gives other clients start the server", async () => {
  const repo = guardedRepo()
  Fs.symlinkSync(CLI, repo.at("../bin").path("wjson"))
  const blocks = [...Fs.readFileSync(Path.join(PROJECT, "docs/hosts.md"), "utf8").matchAll(/```json\n(.*?)```/gs)]
  const [openCode, { command, args }] = blocks.map(([, json]) => Object.values(JSON.parse(json))[0].workspacejson)
  expect(openCode.command).toEqual([command, ...args])
  const env = { PATH: `${repo.path("../bin")}:${repo.env.PATH}`, WORKSPACE_JSON_ROOT: repo.root }
  const { call } = await mcpClient(repo, { command, args, env, cwd: ".." })
  expect((await call("workspace_get_file_context", { path: A })).data.fragile).toBe(true)
})
