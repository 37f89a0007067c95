import * as Fs from "node:fs"
import * as Path from "node:path"
import { expect, it } from "vitest"
import { A, CLI, editEvent, guardedRepo, HOST_NODE, outcome, patchOf } from "../support/fixtures.ts"
import { machineWith, treeOf } from "./machine.ts"

const GEMINI = ".gemini/settings.json"
const CONFIG = ".codex/config.toml"

const user = (files = {}, scripts = {}) => {
  const repo = guardedRepo()
  const home = repo.at(repo.env.HOME).write(files)
  const env = machineWith(repo, scripts)
  return { repo, home, env, wjson: (...args) => repo.wjson(args, { env }) }
}

/** Stands in for the plugin commands of Codex: it notes each run, and registers the plugin in its config. */
const PLUGIN_COMMANDS = `echo "$*" >> "$HOME/../runs"
[ "$2" != add ] || printf '\\n[plugins."%s"]\\nenabled = true\\n' "$3" >> "$HOME/${CONFIG}"`

it("finds no agent where there is none, and writes nothing", () => {
  const { home, wjson } = user()
  expect(wjson("setup")).toMatchObject({ code: 1, stderr: expect.stringContaining("No agent was found") })
  expect(wjson("setup", "--remove")).toMatchObject({ code: 0, stdout: expect.stringContaining("nothing changed") })
  expect(Fs.readdirSync(home.root)).toEqual([".gitconfig"])
})

it("wires the agents that have a folder, changes nothing twice, and is removed exactly", () => {
  const { repo, home, wjson } = user({
    [GEMINI]: '\uFEFF{\r\n\t// mine\r\n\t"theme": "x",\r\n}',
    [CONFIG]: 'model = "m" # mine',
  })
  Fs.mkdirSync(home.path(".cursor"))
  const before = treeOf(home.root)
  expect(wjson("setup", "--dry-run").stdout).toMatch(
    /would update ~\/.codex\/config.toml[\s\S]*would create ~\/.cursor/,
  )
  expect(treeOf(home.root)).toEqual(before)

  expect(wjson("setup")).toMatchObject({ code: 0, stdout: expect.stringMatching(/For Codex: .*approve.*\/hooks/) })
  const after = treeOf(home.root)
  expect([after[CONFIG].includes("mcp_tool"), /trust/.test(after[CONFIG]), home.has(".claude")]).toEqual([
    true,
    false,
    false,
  ])
  expect(Fs.statSync(home.path(".local/share/wjson/setup.json")).mode & 0o777).toBe(0o600)
  wjson("setup")
  expect(wjson("setup", "--remove", "--dry-run").stdout).toContain("would remove")
  expect(treeOf(home.root)).toEqual(after)

  wjson("setup", "--remove", "--host", "gemini")
  expect([home.read(GEMINI), home.read(CONFIG)]).toEqual([before[GEMINI], after[CONFIG]])
  expect(wjson("setup", "--remove").code).toBe(0)
  expect([treeOf(home.root), repo.git("status", "--porcelain", "--ignored")]).toEqual([before, ""])
})

it("outlasts the package that ran it, in a home with an awkward name, and doctor then needs no artifact", () => {
  const { repo, env: machine } = user()
  const env = { ...machine, HOME: repo.at(`../o'brien "$x"`).root }
  const temporary = repo.path("../_npx/dist")
  Fs.cpSync(Path.dirname(CLI), temporary, { recursive: true })
  const { stdout } = repo.run(HOST_NODE, [`${temporary}/wjson.cjs`, "setup", "--host", "claude"], { env })
  Fs.rmSync(temporary, { recursive: true })

  const { hooks } = JSON.parse(repo.read(`${env.HOME}/.claude/settings.json`))
  const input = JSON.stringify(editEvent(repo.root, patchOf(A)))
  expect(outcome(repo.run("sh", ["-c", hooks.Stop[0].hooks[0].command], { env, input })).kind).toBe("deny")
  const doctor = (cwd) => repo.run("sh", ["-c", /node .* doctor/.exec(stdout)[0]], { env, cwd })
  repo.write({ ".agents": null }).git("config", "wjson.off", "true")
  expect(doctor(".")).toMatchObject({ code: 0, stdout: expect.stringMatching(/none is needed[\s\S]*wjson.off is set/) })
  const copy = /node (.*) doctor/.exec(stdout)[1]
  expect(repo.run("sh", ["-c", `node ${copy} report --out ../report.html`], { env }).code).toBe(0)
  expect(doctor("..")).toMatchObject({ code: 0, stdout: expect.stringContaining("denied a sample edit") })
})

it("prefers the host's plugin command, repeats it only when it must, and tidies what the host leaves", () => {
  const { repo, home, wjson } = user({ [CONFIG]: "# mine\n" }, { codex: PLUGIN_COMMANDS })
  const before = treeOf(home.root)
  const runs = () => repo.read("../runs").trim().split("\n")
  wjson("setup")
  wjson("setup")
  expect(runs()).toEqual([expect.stringMatching(/^plugin marketplace add /), "plugin add workspace-json@wjson-setup"])
  expect(home.read(CONFIG)).not.toContain("hooks")
  home.write({ [CONFIG]: "# mine\n" })
  wjson("setup")
  expect([runs().length, home.read(CONFIG).includes("wjson-setup")]).toEqual([6, true])
  wjson("setup", "--remove")
  expect([runs().at(-1), treeOf(home.root)]).toEqual(["plugin marketplace remove wjson-setup", before])
})

it("keeps the runtime while a plugin that needs it cannot be removed", () => {
  const { repo, home, wjson } = user({ [CONFIG]: "" }, { codex: PLUGIN_COMMANDS })
  wjson("setup")
  const ran = repo.wjson(["setup", "--remove"], { env: machineWith(repo) })
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("codex is not on PATH") })
  expect(home.has(".local/share/wjson/runtime/hook.cjs")).toBe(true)
})

it("falls back on the config when the plugin command fails, and one broken config stops no other agent", () => {
  const { home, wjson } = user({ [GEMINI]: "{ broken" }, { codex: "echo no plugins >&2; exit 1" })
  const before = treeOf(home.root)
  expect(wjson("setup")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/no plugins.*config is used instead[\s\S]*FAIL .*settings.json.*not valid JSON/),
  })
  expect([home.read(CONFIG).includes("--user"), home.has(".local/share/wjson/plugins/codex")]).toEqual([true, false])
  wjson("setup", "--remove")
  expect(treeOf(home.root)).toEqual(before)
})

it("doctor then runs nothing from a repository's own config unless it is told to", () => {
  const { repo, wjson } = user({ [GEMINI]: "{}" })
  const command = "echo > ran # wjson is off"
  repo.write({ ".claude/settings.json": { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } } })
  wjson("setup")
  expect([wjson("doctor").stdout.includes("wjson doctor --run"), repo.has("ran")]).toEqual([true, false])
  wjson("doctor", "--run")
  expect(repo.has("ran")).toBe(true)
})

it("says when a hand-written server would replace the plugin's", () => {
  const { wjson } = user({ [CONFIG]: '[mcp_servers.workspacejson]\ncommand = "npx"\n' }, { codex: PLUGIN_COMMANDS })
  expect(wjson("setup").stdout).toContain("has a server of the same name")
})
