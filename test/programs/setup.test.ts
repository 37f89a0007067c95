import { randomUUID } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import { IDS } from "../../src/hosts/Hosts.ts"
import { eventsOf } from "../compat/events.ts"
import { expectDenial, expectLive } from "../compat/wiring.ts"
import { A, CLI, editEvent, guardedRepo, HOST_NODE, outcome, PROJECT, patchOf } from "../support/fixtures.ts"
import { machineWith, treeOf } from "./machine.ts"

const GEMINI = ".gemini/settings.json"
const CLAUDE = ".claude/settings.json"
const CONFIG = ".codex/config.toml"

const user = (files = {}, scripts = {}) => {
  const repo = guardedRepo()
  const home = repo.at(repo.env.HOME).write(files)
  const env = machineWith(repo, scripts)
  return { repo, home, env, wjson: (...args) => repo.wjson(args, { env }) }
}

/** Stands in for Claude Code's plugin commands: it notes each run, and writes the settings that the real one does. */
const PLUGIN_COMMANDS = `echo "$*" >> "$HOME/../runs"
[ "$2" != install ] || printf '{"extraKnownMarketplaces":{"wjson-setup":{"path":"%s"}},"enabledPlugins":{"%s":true}}' \\
  "$HOME" "$3" > "$HOME/${CLAUDE}"`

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
  expect(after[CONFIG]).toContain("mcp_tool")
  expect(after[CONFIG]).not.toContain("trust")
  expect(home.has(".claude")).toBe(false)
  expect(Fs.statSync(home.path(".local/share/wjson/setup.json")).mode & 0o777).toBe(0o600)
  wjson("setup")
  expect(wjson("setup", "--remove", "--dry-run").stdout).toContain("would remove")
  expect(treeOf(home.root)).toEqual(after)

  wjson("setup", "--remove", "--host", "gemini")
  expect(home.read(GEMINI)).toEqual(before[GEMINI])
  expect(home.read(CONFIG)).toEqual(after[CONFIG])
  expect(wjson("setup", "--remove").code).toBe(0)
  expect(treeOf(home.root)).toEqual(before)
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("")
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
  const { repo, home, wjson } = user({ [CLAUDE]: "{}\n" }, { claude: PLUGIN_COMMANDS })
  const before = treeOf(home.root)
  const runs = () => repo.read("../runs").trim().split("\n")
  wjson("setup")
  wjson("setup")
  expect(runs()).toEqual([
    expect.stringMatching(/^plugin marketplace add /),
    "plugin install workspace-json@wjson-setup",
  ])
  expect(JSON.parse(home.read(CLAUDE))).toEqual({ enabledPlugins: { "workspace-json@wjson-setup": true } })
  home.write({ [CLAUDE]: "{}\n" })
  wjson("setup")
  expect(runs()).toHaveLength(6)
  expect(home.read(CLAUDE)).toContain("wjson-setup")
  wjson("setup", "--remove")
  expect(runs().at(-1)).toBe("plugin marketplace remove wjson-setup")
  expect(treeOf(home.root)).toEqual(before)
})

it("keeps the runtime while a plugin that needs it cannot be removed", () => {
  const { repo, home, wjson } = user({ [CLAUDE]: "{}" }, { claude: PLUGIN_COMMANDS })
  wjson("setup")
  const ran = repo.wjson(["setup", "--remove"], { env: machineWith(repo) })
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining("claude is not on PATH") })
  expect(home.has(".local/share/wjson/runtime/hook.cjs")).toBe(true)
})

it("falls back on the config when the plugin command fails, and one broken config stops no other agent", () => {
  const { home, wjson } = user({ [GEMINI]: "{ broken" }, { claude: "echo no plugins >&2; exit 1" })
  const before = treeOf(home.root)
  expect(wjson("setup")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/no plugins.*config is used instead[\s\S]*FAIL .*settings.json.*not valid JSON/),
  })
  expect(home.read(CLAUDE)).toContain("--user")
  expect(home.has(".local/share/wjson/plugins/claude")).toBe(false)
  wjson("setup", "--remove")
  expect(treeOf(home.root)).toEqual(before)
})

it("doctor then runs nothing from a repository's own config unless it is told to", () => {
  const { repo, wjson } = user({ [GEMINI]: "{}" })
  const command = "echo > ran # wjson is off"
  repo.write({ ".claude/settings.json": { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } } })
  wjson("setup")
  expect(wjson("doctor").stdout).toContain("wjson doctor --run")
  expect(repo.has("ran")).toBe(false)
  wjson("doctor", "--run")
  expect(repo.has("ran")).toBe(true)
})

it("says when a project's hand-written server would replace setup's", () => {
  const { repo, wjson } = user({ [CONFIG]: "" })
  wjson("setup")
  repo.write({ [CONFIG]: '[mcp_servers.workspacejson]\ncommand = "npx"\n' })
  expect(wjson("doctor").stdout).toContain("has a server of the same name")
})

describe("settings that are shared between machines", () => {
  const configsOf = (home) =>
    Object.fromEntries(
      Object.entries(treeOf(home.root)).filter(
        ([name, text]) => text !== null && !/^\.(local|cache|gitconfig)/.test(name),
      ),
    )

  it("name no home, so setting up a second machine leaves the first one live", async () => {
    const { repo, home, env, wjson } = user()
    wjson("setup", ...IDS.flatMap((id) => ["--host", id]))
    const shared = configsOf(home)
    expect(JSON.stringify(shared)).not.toContain(home.root)

    const other = repo.at("../other home").write(shared)
    expect(repo.wjson(["setup"], { env: { ...env, HOME: other.root } }).code).toBe(0)
    expect(configsOf(other)).toEqual(shared)
    Fs.rmSync(other.root, { recursive: true })
    expect(await expectLive(repo, shared, env)).toEqual(IDS.toSorted())
  })

  it("stay live on the first machine when the second keeps its data elsewhere", async () => {
    const { repo, home, env, wjson } = user({ [GEMINI]: "{}" })
    wjson("setup")
    const other = repo.at("../other").write(configsOf(home))
    repo.wjson(["setup"], { env: { ...env, HOME: other.root, XDG_DATA_HOME: other.path("data") } })
    const shared = { [GEMINI]: other.read(GEMINI) }
    Fs.rmSync(other.root, { recursive: true })
    expect(await expectLive(repo, shared, env)).toEqual(["gemini"])
  })
})

it.each([
  ["gemini", GEMINI, "{}", {}],
  ["codex", CONFIG, "", {}],
  ["claude", CLAUDE, "{}", { claude: PLUGIN_COMMANDS }],
])("--print gives the entries for %s's read-only settings, which setup then accepts", (host, file, empty, programs) => {
  const { repo, home, wjson } = user({}, programs)
  const keepReadOnly = (text) => {
    Fs.rmSync(repo.path("../store/settings"), { force: true })
    repo.write({ "../store/settings": text })
    Fs.chmodSync(repo.path("../store/settings"), 0o444)
  }
  keepReadOnly(empty)
  Fs.mkdirSync(Path.dirname(home.path(file)))
  Fs.symlinkSync(repo.path("../store/settings"), home.path(file))
  expect(wjson("setup")).toMatchObject({ code: 1, stdout: expect.stringContaining(`setup --print --host ${host}`) })

  const before = treeOf(home.root)
  const [forFirstFile] = wjson("setup", "--print", "--host", host).stdout.split(/^(?=.*, in ~.*:$)/m)
  const [heading, ...entries] = forFirstFile.split("\n")
  expect(heading).toContain(`~/${file}`)
  expect(treeOf(home.root)).toEqual(before)

  keepReadOnly(entries.join("\n"))
  expect(wjson("setup")).toMatchObject({ code: 0, stdout: expect.stringContaining("Each hook and server was tried") })
  expect(home.read(file)).toBe(entries.join("\n"))
  expect(repo.has("../runs")).toBe(false)
})

it("doctor reads Gemini's system settings, which override the user's, and its defaults, which do not", () => {
  const switched = (enabled) => ({ hooksConfig: { enabled } })
  const { repo, env, wjson } = user({ [GEMINI]: switched(true) })
  wjson("setup")
  const GEMINI_CLI_SYSTEM_SETTINGS_PATH = repo.path("../etc/settings.json")
  const doctorWith = (files) =>
    repo.write(files).wjson(["doctor"], { env: { ...env, GEMINI_CLI_SYSTEM_SETTINGS_PATH } })
  expect(doctorWith({ "../etc/system-defaults.json": switched(false) }).code).toBe(0)
  expect(doctorWith({ "../etc/system-defaults.json": { hooksConfig: { disabled: ["wjson"] } } }).stdout).toContain(
    "system-defaults.json switches off the wjson hooks",
  )
  expect(doctorWith({ "../etc/settings.json": switched(false) })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("etc/settings.json switches off every hook"),
  })
})

it("the manual's recipe guards the repositories under one folder, their worktrees, and no others", () => {
  const { repo, home, env, wjson } = user({ [GEMINI]: "{}" })
  wjson("setup")
  const manual = Fs.readFileSync(`${PROJECT}/docs/install.md`, "utf8")
  const [, recipe] = /### Only some folders[\s\S]*?```sh\n([\s\S]*?)```/.exec(manual)
  repo.git("clone", "-q", ".", home.path("work/app"))
  const inside = home.at("work/app")
  inside.git("worktree", "add", "-q", home.path("linked"))
  const linked = home.at("linked")
  expect(repo.run("sh", ["-ec", recipe], { env }).code).toBe(0)

  const { command } = JSON.parse(home.read(GEMINI)).hooks.BeforeTool[0].hooks[0]
  const answerIn = (folder) => {
    const input = JSON.stringify(eventsOf(folder.root, A, randomUUID()).gemini.edit)
    return folder.run("sh", ["-c", command], { env, input }).stdout
  }
  expectDenial(answerIn(inside))
  expectDenial(answerIn(linked))
  expect(answerIn(repo)).toBe("")

  const [, ...remedy] = /git config wjson.off \w+/.exec(wjson("doctor").stdout)[0].split(" ")
  repo.git(...remedy)
  expectDenial(answerIn(repo))
})
