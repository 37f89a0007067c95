import { describe, expect, it } from "vitest"
import { A, B, guardedRepo } from "../support/fixtures.ts"
import {
  continuations,
  editA,
  guardsOnce,
  HOSTS,
  PLUGIN_SERVER,
  repoWithHistory,
  shellEdit,
  succeeds,
} from "./fixtures.ts"
import { agentFor } from "./rig/Agent.ts"
import { finish, tool } from "./rig/Model.ts"

const USERS_OWN = {
  claude: { ".claude/settings.json": '{\n\t"env": { "MINE": "1" }\n}\n' },
  gemini: {},
  copilot: { ".copilot/settings.json": '{\n\t"theme": "dim"\n}\n' },
}

describe.each(HOSTS)("wjson setup on %s", (host) => {
  it("guards from a subfolder, answers once beside a project install, and is removed exactly", async () => {
    const repo = guardedRepo()
    const agent = agentFor(repo, host)
    const home = repo.at("../home").write(USERS_OWN[host])
    const wjson = (...args) => succeeds(repo.wjson(args, { env: agent.env }))
    const settings = home.read(`.${host}/settings.json`)

    expect(wjson("setup").includes(`${host} plugin install`)).toBe(host === "claude")
    expect(home.read(`.${host}/settings.json`)).not.toContain(home.root)
    await guardsOnce(agent, { server: PLUGIN_SERVER[host], cwd: "src" })
    repo.git("checkout", "--", ".")
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("")
    expect(wjson("doctor")).toContain(host === "gemini" ? "connects to the server" : "wjson hooks")

    wjson("install", "--with-hook", "--host", host)
    await guardsOnce(agent)

    wjson("uninstall")
    repo.git("checkout", "--", ".")
    wjson("setup", "--remove")
    expect(home.read(`.${host}/settings.json`)).toBe(settings)
    expect((await agent.turn([editA])).heard).toEqual([expect.not.stringContaining("BLOCK")])
  })

  it("guards a repository with no artifact by the end of the first turn, and writes nothing into it", async () => {
    const repo = repoWithHistory()
    const agent = agentFor(repo, host)
    succeeds(repo.wjson(["setup"], { env: agent.env }))
    const asking = tool("workspace_get_cochange_partners", { path: A }, PLUGIN_SERVER[host])
    const turn = await agent.turn([shellEdit(A), finish, asking])
    expect(continuations(turn)).toBe(1)
    for (const told of turn.heard.slice(1)) expect(told).toContain(B)
    expect(repo.git("status", "--porcelain", "--ignored")).toBe(`M ${A}`)
  })
})

it("wjson setup uses Claude Code's user-level config when the program is not on PATH", async () => {
  const repo = guardedRepo()
  const agent = agentFor(repo, "claude")
  succeeds(repo.wjson(["setup", "--host", "claude"]))
  await guardsOnce(agent, { cwd: "src" })
  expect(succeeds(repo.wjson(["doctor"], { env: agent.env }))).toContain("wjson hooks")
})

it("Claude Code is live on both of two machines that share its settings file", async () => {
  const machines = [guardedRepo(), guardedRepo()].map((repo) => ({ repo, agent: agentFor(repo, "claude") }))
  let settings = "{}\n"
  for (const { repo, agent } of machines) {
    repo.write({ "../home/.claude/settings.json": settings })
    succeeds(repo.wjson(["setup"], { env: agent.env }))
    settings = repo.read("../home/.claude/settings.json")
  }
  for (const { repo, agent } of machines) {
    repo.write({ "../home/.claude/settings.json": settings })
    expect((await agent.turn([editA])).heard).toEqual([expect.stringContaining("BLOCK")])
  }
})
