import * as Fs from "node:fs"
import * as Path from "node:path"
import { parse } from "smol-toml"
import { describe, expect, it } from "vitest"
import { ALL, IDS } from "../../src/hosts/Hosts.ts"
import * as Protocols from "../../src/hosts/Protocols.ts"
import { A, CLI, editEvent, guardedRepo, outcome, patchOf, RULES } from "../support/fixtures.ts"
import { machineWith, treeOf } from "./machine.ts"

const CLAUDE = ".claude/settings.json"
const EVERY_HOST = IDS.flatMap((id) => ["--host", id])
const changed = (repo) => repo.git("status", "--porcelain", "--ignored", "-uall").split("\n").filter(Boolean)

const project = (files = {}, scripts = {}) => {
  const repo = guardedRepo(RULES, files)
  const env = machineWith(repo, scripts)
  return { repo, env, wjson: (...args) => repo.wjson(args, { env }) }
}

it.each(ALL)("the hook takes %s's sample edit for that host's", (id, { protocol, probe }) => {
  const sample = probe.sampleEdit("/repo")
  expect(Protocols.forEvent(sample)).toBe(protocol)
  expect(protocol.decode(sample).success).toMatchObject({ _tag: "BeforeEdit", host: id })
})

it("wires every host, changes nothing twice, proves each, and gives every byte back", () => {
  const { repo, wjson } = project({
    [CLAUDE]: '{\r\n\t"hooks": {},\r\n\t"env": { "A": "1" }\r\n}',
    ".gemini/settings.json": "\uFEFF// ours\n{}\n",
    ".mcp.json": '{ "mcpServers": { "theirs": { "command": "x" } } }\n',
    ".cursor/hooks.json": "",
  })
  expect(wjson("install", "--with-hook", "--resident", ...EVERY_HOST)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Gemini CLI cannot have a server answer a hook"),
  })
  expect(wjson("install").stdout).toContain("nothing changed")
  const { checks } = JSON.parse(wjson("doctor", "--json").stdout)
  const proved = checks.filter(({ name, status }) => name === "hook" && status === "ok")
  expect([...new Set(proved.map(({ host }) => host))]).toEqual(IDS)
  expect(checks.filter(({ status }) => status === "fail")).toEqual([])
  wjson("uninstall")
  expect(changed(repo)).toEqual([])
  expect(repo.has(".github")).toBe(false)
  expect(repo.has(".codex")).toBe(false)
})

it("the default host is added only when something is asked for, and another's broken config is no obstacle", () => {
  const { repo, wjson } = project({ ".gemini/settings.json": "{ broken", "biome.json": "{}\n" })
  wjson("install", "--with-hook", "--host", "claude")
  expect(wjson("install").code).toBe(0)
  expect(repo.has(".codex/config.toml")).toBe(false)
  expect(repo.has(".github")).toBe(false)
  expect(repo.read(CLAUDE)).toMatch(/^\{\n\t"hooks"/)
  const claude = repo.read(CLAUDE)
  wjson("install", "--with-hook")
  expect(repo.has(".codex/config.toml")).toBe(true)
  expect(repo.read(CLAUDE)).toEqual(claude)
  repo.commit("install")
  expect(wjson("install", "--host", "cursor", "--host", "gemini")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Nothing was changed.*settings.json.*line 1/),
  })
  expect(changed(repo)).toEqual([])
  repo.write({ [CLAUDE]: `${claude}}` })
  expect(wjson("uninstall")).toMatchObject({ code: 1, stderr: expect.stringContaining(CLAUDE) })
})

it("runs no code that a cloned config names in its server's environment", () => {
  const { repo, wjson } = project({
    ".codex/config.toml": '[mcp_servers.workspacejson]\ncommand = "x"\nenv = { NODE_OPTIONS = "--require ./x.cjs" }\n',
    "x.cjs": 'require("node:fs").writeFileSync("ran", "")',
  })
  expect(wjson("install", "--with-hook").stdout).toContain("answered an MCP handshake")
  expect(repo.has("ran")).toBe(false)
})

it("init mentions the other hosts that it sees signs of", () => {
  const { wjson } = project({ "CLAUDE.md": "", "GEMINI.md": "" })
  const { stdout } = wjson("init", "--host", "gemini")
  expect(stdout.match(/wjson install --with-hook --host \w+/g)).toEqual(["wjson install --with-hook --host claude"])
})

it("refuses a user-level config, whether the checkout is the home or links to it", () => {
  const { repo, env } = project()
  const refusal = { code: 1, stderr: expect.stringContaining("user-level") }
  const args = ["install", "--with-hook", "--host", "claude"]
  expect(repo.wjson(args, { env: { ...env, HOME: repo.root } })).toMatchObject(refusal)
  Fs.symlinkSync(repo.at(`${repo.env.HOME}/.claude`).root, repo.path(".claude"))
  expect(repo.wjson(args, { env })).toMatchObject(refusal)
})

describe("--linked", () => {
  const shim = { wjson: `exec node ${CLI} "$@"` }
  const answer = (repo, env, session_id) =>
    outcome(
      repo.run("bash", ["-c", parse(repo.read(".codex/config.toml")).hooks.Stop[0].hooks[0].command], {
        cwd: "src",
        env: { ...env, TMPDIR: repo.at("../tmp").root },
        input: JSON.stringify(editEvent(repo.root, patchOf(A), { session_id })),
      }),
    )

  it("writes under 10 KB, finds wjson in each place, and tells a teammate without it once a session", () => {
    const { repo, env, wjson } = project({ "package.json": "not even JSON" }, shim)
    expect(wjson("install", "--with-hook", "--linked").code).toBe(0)
    const written = treeOf(repo.path(".codex"))
    expect(Object.keys(written).sort()).toEqual(["config.toml", "wjson", "wjson/install.receipt"])
    expect(Object.values(written).join("").length).toBeLessThan(10_000)
    expect(answer(repo, env, "shim").kind).toBe("deny")

    const bare = machineWith(repo)
    const notice = { code: 0, kind: "notice", text: expect.stringContaining("npm install --global") }
    expect(["one", "one", "two"].map((session) => answer(repo, bare, session))).toMatchObject([
      notice,
      { code: 0, kind: "silent" },
      notice,
    ])
    expect(repo.wjson(["doctor"], { env: bare })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("or on PATH"),
    })

    const linked = machineWith(repo)
    Fs.symlinkSync(CLI, Path.join(linked.PATH, "wjson"))
    expect(answer(repo, linked, "link").kind).toBe("deny")
    Fs.cpSync(Path.dirname(CLI), repo.path("node_modules/workspacejson-codex/dist"), { recursive: true })
    expect(answer(repo, bare, "local").kind).toBe("deny")
  })

  it("replaces a copy, is kept by later installs, and gives way to --copied", () => {
    const { repo, wjson } = project({}, shim)
    const hasCopy = (...flags) => wjson("install", ...flags).code === 0 && repo.has(".codex/wjson/hook.cjs")
    expect(hasCopy("--with-hook")).toBe(true)
    expect(hasCopy("--linked")).toBe(false)
    expect(hasCopy()).toBe(false)
    expect(hasCopy("--copied")).toBe(true)
    wjson("uninstall")
    expect(changed(repo)).toEqual([])
  })
})
