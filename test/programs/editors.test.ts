/** Cursor and VS Code cannot be run headless, so these tests start the installed commands the way that each editor does. */
import { describe, expect, it } from "vitest"
import { protocol as cursorProtocol } from "../../src/hosts/cursor/Protocol.ts"
import { eventsOf } from "../compat/events.ts"
import { dataOf, handlersIn } from "../compat/wiring.ts"
import { A, B, C, emptyRepo, fakeGit, guardedRepo } from "../support/fixtures.ts"
import { machineWith, treeOf } from "./machine.ts"

const CLAUDE = ".claude/settings.json"
const CURSOR = ".cursor/hooks.json"
const COPILOT = ".github/hooks/wjson.json"
const { WJSON_PWSH } = process.env

const installed = (hosts, repo = guardedRepo()) => {
  expect(repo.wjson(["install", "--with-hook", ...hosts.flatMap((host) => ["--host", host])]).code).toBe(0)
  repo.commit("install")
  return repo
}

const commandIn = (folder, file, event) => handlersIn(dataOf(file, folder.read(file)), event)[0].command

describe("Cursor, by the hook executor of @cursor/sdk 1.5.3", () => {
  const CLAUDE_NAMES = { beforeSubmitPrompt: "UserPromptSubmit", preToolUse: "PreToolUse", stop: "Stop" }
  const write = (path) => ({ tool_name: "Write", tool_input: { file_path: path, content: "it's $edited\n" } })

  /** Gives a function that sends an event to the hook in each of these files, and merges their replies. */
  const cursorIn = (repo, files, { roots = [repo.root], shell = "bash" } = {}) => {
    let count = 0
    return (name, fields) => {
      const ids = { conversation_id: "c", generation_id: `${count++}` }
      const event = JSON.stringify({ hook_event_name: name, ...ids, workspace_roots: roots, ...fields })
      const replies = files.map((file) => {
        const command = commandIn(repo, file, file.endsWith(CLAUDE) ? CLAUDE_NAMES[name] : name)
        const ran = repo.run(shell, ["-c", `${command} <<'CURSOR_HOOK_EOF'\n${event}\nCURSOR_HOOK_EOF`], { input: "" })
        expect(ran.code).toBe(0)
        // Cursor takes empty output for a failure, and blocks the edit if the output is not JSON.
        return JSON.parse(ran.stdout)
      })
      expect(replies.filter((reply) => Object.keys(reply).length > 0).length).toBeLessThanOrEqual(1)
      return Object.assign({}, ...replies)
    }
  }

  it.each([
    [[CURSOR], "bash"],
    [[CLAUDE], "sh"],
    [[CLAUDE, CURSOR], "bash"],
  ])("is denied, continued once and advised with the edit, by the hooks in %j under %s", (files, shell) => {
    const repo = installed(["cursor", "claude"])
    const send = cursorIn(repo, files, { shell })
    expect(send("beforeSubmitPrompt", { prompt: "go" })).toEqual({})
    expect(send("preToolUse", write(repo.path(A)))).toMatchObject({
      permission: "deny",
      user_message: expect.stringContaining(B),
    })
    repo.write({ [A]: "by shell\n" })
    const { followup_message: prompt } = send("stop", { status: "completed", loop_count: 0 })
    expect(prompt).toContain(B)
    send("beforeSubmitPrompt", { prompt })
    repo.write({ [B]: "edited\n" })
    expect(send("preToolUse", write(repo.path(A)))).toEqual({ additional_context: expect.stringContaining("CAUTION") })
    expect(send("stop", { status: "completed", loop_count: 1 })).toEqual({})
  })

  it.each([CURSOR, CLAUDE])("gets its events to the hooks that setup writes in ~/%s", (file) => {
    const repo = guardedRepo()
    repo.wjson(["setup", "--host", "cursor", "--host", "claude"], { env: machineWith(repo) })
    const send = cursorIn(repo, [`../home/${file}`])
    send("beforeSubmitPrompt", { prompt: "go" })
    repo.write({ [A]: "by shell\n" })
    expect(send("stop", { status: "completed", loop_count: 0 }).followup_message).toContain(B)
  })

  it("judges a shell's edit in any root of the workspace, even if the first has no rules", () => {
    const first = installed(["cursor"], emptyRepo())
    const second = guardedRepo()
    const send = cursorIn(first, [CURSOR], { roots: [first.root, first.at("../no-repository").root, second.root] })
    send("beforeSubmitPrompt", { prompt: "go" })
    second.write({ [A]: "by shell\n" })
    expect(send("stop", { status: "completed", loop_count: 0 }).followup_message).toContain(B)
  })

  it("cuts advice to the length that Cursor takes", () => {
    const reply = cursorProtocol.encode(undefined, { _tag: "Advice", text: "x".repeat(10_001) })
    expect(JSON.parse(reply).additional_context).toHaveLength(10_000)
  })

  it.runIf(WJSON_PWSH)("gets the event to its own hook through PowerShell's pipe", () => {
    const repo = installed(["cursor"])
    const event = JSON.stringify({ hook_event_name: "preToolUse", conversation_id: "c", ...write(repo.path(A)) })
    const line = `@'\n${event}\n'@ | & ${commandIn(repo, CURSOR, "preToolUse")}`
    expect(JSON.parse(repo.run(WJSON_PWSH, ["-NoProfile", "-Command", line]).stdout).permission).toBe("deny")
  })
})

describe.each([
  ["sh", "/bin/sh", ["-c"]],
  ...(WJSON_PWSH ? [["PowerShell", WJSON_PWSH, ["-NoProfile", "-Command"]]] : []),
])("Claude Code's project hook, which Copilot runs too, under %s", (_, shell, flags) => {
  it("reads standard input, and exits 0 with no node on PATH", () => {
    const repo = installed(["claude"])
    const input = JSON.stringify(eventsOf(repo.root, A).claude.edit)
    const run = (env) => repo.run(shell, [...flags, commandIn(repo, CLAUDE, "PreToolUse")], { input, env })
    expect(run({}).stdout).toContain('"deny"')
    expect(run({ PATH: "/nowhere" })).toMatchObject({ code: 0, stdout: "" })
  })
})

describe("VS Code's agent, by its documentation", () => {
  /** Gives a function that sends an event to the hook in each of these files, and returns what they print. */
  const vsCodeIn = (repo, files, env) => {
    let count = 0
    return (name, fields) => {
      const common = { timestamp: `${count++}`, session_id: "s", transcript_path: "/t.jsonl", cwd: repo.root }
      const input = JSON.stringify({ hook_event_name: name, ...common, ...fields })
      const outputs = files.map((file) => repo.run("sh", ["-c", commandIn(repo, file, name)], { input, env }).stdout)
      return JSON.parse(outputs.join("") || "{}")
    }
  }
  const replacement = (repo, name, oldString) => ({ filePath: repo.path(name), oldString, newString: "edited" })

  it("is denied and continued once, by only one of the two configs that it reads", () => {
    const repo = installed(["copilot", "claude"])
    const send = vsCodeIn(repo, [COPILOT, CLAUDE])
    send("UserPromptSubmit", { prompt: "go" })
    const edit = { tool_name: "replace_string_in_file", tool_use_id: "1", tool_input: replacement(repo, A, "a") }
    expect(send("PreToolUse", edit).hookSpecificOutput.permissionDecision).toBe("deny")
    repo.write({ [A]: "by shell\n" })
    expect(send("Stop", { stop_hook_active: false }).hookSpecificOutput).toEqual({
      hookEventName: "Stop",
      decision: "block",
      reason: expect.stringContaining(B),
    })
    expect(send("Stop", { stop_hook_active: true }).hookSpecificOutput).toBeUndefined()
  })

  it("may change a file and its partner in one call", () => {
    const repo = installed(["copilot"])
    const tool_input = { replacements: [replacement(repo, A, "a"), replacement(repo, B, "b")] }
    const edit = { tool_name: "multi_replace_string_in_file", tool_use_id: "1", tool_input }
    expect(vsCodeIn(repo, [COPILOT])("PreToolUse", edit).hookSpecificOutput).toEqual({
      hookEventName: "PreToolUse",
      additionalContext: expect.stringContaining("CAUTION"),
    })
  })

  it("starts no git and keeps no state for a tool that does not edit", () => {
    const repo = installed(["copilot"])
    const env = { ...fakeGit(repo, 'echo > "$XDG_STATE_HOME/git-ran"'), XDG_STATE_HOME: repo.at("../state").root }
    const reading = { tool_name: "read_file", tool_use_id: "1", tool_input: { filePath: repo.path(C) } }
    expect(vsCodeIn(repo, [COPILOT], env)("PreToolUse", reading)).toEqual({})
    expect(treeOf(env.XDG_STATE_HOME)).toEqual({})
  })
})
