import { spawn } from "node:child_process"
import * as Fs from "node:fs"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { onTestFinished, vi } from "vitest"
import {
  CLI,
  editEvent,
  HOOK_SCRIPT,
  HOST_NODE,
  newRepository,
  patchOf,
  temporaryFolder,
} from "../../scripts/support/Scratch.ts"

export { CLI, editEvent, HOOK_SCRIPT, HOST_NODE, PROJECT, patchOf } from "../../scripts/support/Scratch.ts"

export const ARTIFACT = ".agents/workspace.json"
export const A = "src/a.ts"
export const B = "src/b.ts"
export const C = "src/c.ts"

export const artifact = (manual = {}, generated = {}) => ({
  manual,
  generated: {
    specVersion: "0.4",
    generatedAt: "2026-01-01T00:00:00Z",
    by: { name: "test", version: "1" },
    ...generated,
  },
  agents: {},
  health: {},
})

/** A is fragile, with evidence, and B is its partner. */
export const RULES = {
  fragileFiles: [{ path: A, reason: "rounding broke twice", evidence: ["reverted in March"] }],
  coChangePatterns: [{ files: [A, B] }],
}

export const scratch = () => {
  const folder = temporaryFolder()
  // A hook's background job may still be writing there, which makes a removal fail.
  onTestFinished(() => vi.waitFor(() => Fs.rmSync(folder, { recursive: true, force: true }), 10_000))
  return folder
}

export const emptyRepo = (name = "repo") => newRepository(scratch(), name)

export const guardedRepo = (manual = RULES, files = {}, name = "repo") => {
  const repo = emptyRepo(name)
  repo.commit("start", { [A]: "a\n", [B]: "b\n", [C]: "c\n", [ARTIFACT]: artifact(manual), ...files })
  return repo
}

/**
 * Reads a hook's output as Codex does. `kind` is "deny", "advice", "block" (the turn is continued), "notice" or
 * "silent".
 */
export const outcome = (ran) => {
  const json = ran.stdout === "" ? {} : JSON.parse(ran.stdout)
  const { permissionDecision, permissionDecisionReason, additionalContext } = json.hookSpecificOutput ?? {}
  const kind =
    permissionDecision ?? (additionalContext ? "advice" : (json.decision ?? (json.systemMessage ? "notice" : "silent")))
  return {
    ...ran,
    json,
    kind,
    text: permissionDecisionReason ?? additionalContext ?? json.reason ?? json.systemMessage ?? "",
  }
}

export const hook = (repo, event, { args = [], ...options } = {}) =>
  outcome(
    repo.run(HOST_NODE, [HOOK_SCRIPT, ...args], {
      input: typeof event === "string" || event instanceof Uint8Array ? event : JSON.stringify(event),
      ...options,
    }),
  )

export const edit = (repo, ...names) => hook(repo, editEvent(repo.root, patchOf(...names)))

/** Drives the hook through the events of one conversation. */
export const conversation = (repo, session = "session-1", options = {}) => {
  let turn = 0
  let call = 0
  const base = () => ({ session_id: session, turn_id: `turn-${turn}`, cwd: repo.root })
  return {
    prompt: () => {
      turn++
      return hook(repo, { ...base(), hook_event_name: "UserPromptSubmit" }, options)
    },
    edit: (...names) =>
      hook(repo, editEvent(repo.root, patchOf(...names), { ...base(), tool_use_id: `call-${call++}` }), options),
    stop: (active = false) => hook(repo, { ...base(), hook_event_name: "Stop", stop_hook_active: active }, options),
  }
}

/** A process that the test can feed, signal and wait for. */
export const started = (repo, args, env = {}) => {
  const child = spawn(HOST_NODE, args, { cwd: repo.root, env: { ...repo.env, ...env } })
  const output = { stdout: "", stderr: "" }
  for (const name of ["stdout", "stderr"])
    child[name].on("data", (chunk) => {
      output[name] += chunk
    })
  child.stdin.on("error", () => {})
  return { child, done: new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output }))) }
}

export const mcpClient = async (repo, { cwd = ".", env = {}, command = HOST_NODE, args = [CLI, "server"] } = {}) => {
  const client = new Client({ name: "test", version: "1" })
  await client.connect(new StdioClientTransport({ command, args, cwd: repo.path(cwd), env: { ...repo.env, ...env } }))
  onTestFinished(() => client.close())
  // Listing first makes the client check every answer against its output schema.
  const { tools } = await client.listTools()
  const call = async (name, input = {}, _meta = undefined) => {
    const result = await client.callTool({ name, arguments: input, _meta })
    return { ...result, data: result.structuredContent, text: result.content[0]?.text }
  }
  return { client, tools, call }
}

/** An environment in which `git` is this shell script. */
export const fakeGit = (repo, script) => {
  repo.write({ "../bin/git": `#!/bin/sh\n${script}\n` })
  Fs.chmodSync(repo.path("../bin/git"), 0o755)
  return { PATH: `${repo.path("../bin")}:${repo.env.PATH}` }
}
