/** Runs what a recorded config tells a host to run. */
import { parse as parseJson } from "jsonc-parser"
import { parse as parseToml } from "smol-toml"
import { expect } from "vitest"
import { A, mcpClient } from "../support/fixtures.ts"
import { eventsOf } from "./events.ts"

export const dataOf = (name, text = "") =>
  (name.endsWith(".toml") ? parseToml(text) : parseJson(text.replace(/^\uFEFF/, ""))) ?? {}

/** The handlers of one event, whether the host groups them or not, without the one that the recordings give the user. */
export const handlersIn = (data, event) =>
  (data.hooks?.[event] ?? []).flatMap((entry) => entry.hooks ?? [entry]).filter(({ command }) => command !== "true")

export const expectDenial = (answer) => expect(answer).toMatch(/"(deny|block)".*rounding broke twice/)

const hostOf = (name) =>
  /codex|claude|gemini|copilot|cursor/.exec(name)?.[0] ?? (name.startsWith(".github") && "copilot")

const serverIn = (data) => (data.mcp_servers ?? data.mcpServers)?.workspacejson

/** The configs among these files, as data. */
export const configsIn = (files) =>
  Object.entries(files)
    .filter(([name]) => /\.(toml|json)$/.test(name) && !name.startsWith(".codex/wjson/"))
    .map(([name, text]) => ({ name, data: dataOf(name, text) }))

let sessions = 0

/**
 * Expects every server in these files to start, and every hook for an edit to deny one of A. Returns the hosts whose
 * hooks it ran.
 */
export const expectLive = async (repo, files, env) => {
  const configs = configsIn(files)
  const connect = (server) => mcpClient(repo, { command: server.command, args: server.args, env })
  const servers = configs.flatMap(({ data }) => serverIn(data) ?? [])
  const clients = await Promise.all(servers.map(connect))
  for (const { call } of clients)
    expect((await call("workspace_get_file_context", { path: A })).text).toContain("rounding broke twice")

  const hosts = []
  for (const { name, data } of configs.filter(({ name }) => hostOf(name))) {
    const host = hostOf(name)
    const { edit } = eventsOf(repo.root, A, `session-${sessions++}`)[host]
    for (const { command, tool } of handlersIn(data, edit.hook_event_name)) {
      // Claude Code gives a server's tool every value as text.
      const input = host === "claude" ? { ...edit, tool_input: JSON.stringify(edit.tool_input) } : edit
      expectDenial(
        command === undefined
          ? (await clients[0].call(tool, input)).text
          : repo.run("sh", ["-c", command], { env, input: JSON.stringify(edit) }).stdout,
      )
      hosts.push(host)
    }
  }
  return hosts.sort()
}

/** Codex ties approval to a hook's definition and position, and skips a changed one without a word. */
export const expectCodexApprovalsKept = (files, folder) => {
  for (const { name, data } of configsIn(files).filter(({ name }) => hostOf(name) === "codex")) {
    const { hooks } = dataOf(name, folder.read(name))
    // Only new events may be added, and only to a file that had hooks.
    expect(hooks).toEqual(data.hooks && { ...hooks, ...data.hooks })
  }
}
