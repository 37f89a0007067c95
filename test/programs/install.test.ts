import * as Fs from "node:fs"
import * as Path from "node:path"
import { parse } from "smol-toml"
import { describe, expect, it } from "vitest"
import { FIRST_HOOK } from "../../src/hosts/codex/Commands.ts"
import {
  A,
  ARTIFACT,
  CLI,
  editEvent,
  guardedRepo,
  HOST_NODE,
  mcpClient,
  outcome,
  PROJECT,
  patchOf,
  RULES,
  started,
} from "../support/fixtures.ts"

const CONFIG = ".codex/config.toml"
const RULES_FILE = ".codex/rules/wjson-worktrees.rules"
const configOf = (repo) => parse(repo.read(CONFIG))
const isClean = (repo) => repo.git("status", "--porcelain") === ""

const installed = (flags = ["--with-hook"], repo = guardedRepo()) => {
  expect(repo.wjson(["install", ...flags])).toMatchObject({ code: 0, stderr: "" })
  repo.commit("install")
  return repo
}

const runHook = (repo, folder, shell = ["bash", "-c"]) =>
  outcome(
    folder.run(shell[0], [...shell.slice(1), configOf(repo).hooks.Stop[0].hooks[0].command], {
      input: JSON.stringify(editEvent(folder.root, patchOf(repo.path(A)))),
    }),
  )

it("help, the version, a dry run and a mistyped flag write nothing", () => {
  const repo = guardedRepo()
  const runs = [
    [],
    ["--version"],
    ["install", "--help"],
    ["init", "--help"],
    ["install", "--with-hook", "--dry-run"],
    ["install", "--with-hooks"],
    ["install", "--resident"],
    ["nope"],
  ]
  expect(runs.map((args) => repo.wjson(args).code)).toEqual([0, 0, 0, 0, 0, 1, 1, 1])
  expect(Fs.readdirSync(repo.root).sort()).toEqual([".agents", ".git", "src"])
  installed(undefined, repo)
  expect(repo.wjson(["uninstall", "--help"]).code).toBe(0)
  expect(repo.wjson(["uninstall", "--dry-run"]).stdout).toContain("would remove")
  expect(isClean(repo)).toBe(true)
})

it("says what is live and what remains, and touches nothing at user level", () => {
  const repo = guardedRepo(RULES, { [ARTIFACT]: "junk" })
  const { code, stdout } = repo.wjson(["install", "--with-hook"])
  expect(code).toBe(1)
  expect(stdout).toMatch(/FAIL +artifact.*malformed[\s\S]*ok +hook[\s\S]*One step remains.*\/hooks/)
  expect(Fs.readdirSync(repo.env.HOME)).toEqual([".gitconfig"])
  expect(repo.wjson(["install"], { env: { CODEX_HOME: repo.path(".codex") } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("user-level"),
  })
})

it("is the same bytes in every clone, and the copy runs the everyday commands", () => {
  const repo = installed(["--with-hook"], guardedRepo(RULES, { "package.json": "not even JSON" }))
  repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", '../o\'brien "$HOME" #1')
  const clone = repo.at('../o\'brien "$HOME" #1')
  const copy = (...args) => clone.run(HOST_NODE, ["../.codex/wjson/wjson.cjs", ...args], { cwd: "src" })
  expect(clone.wjson(["install", "--with-hook"]).stdout).toContain("nothing changed")
  expect(runHook(clone, clone.at("src")).kind).toBe("deny")
  expect(copy("check", "a.ts").code).toBe(2)
  expect(copy("doctor").code).toBe(0)
  expect(isClean(clone)).toBe(true)
  expect(copy("waive", "a.ts", "--partner", "b.ts", "--reason", "r").code).toBe(0)
  expect(copy("report")).toMatchObject({ code: 1, stderr: expect.stringContaining("full package") })
})

it("its commands find the runtime from a worktree and a submodule, and only at the top of a checkout", async () => {
  const repo = installed()
  repo.git("worktree", "add", "-q", "../w")
  repo.git("submodule", "add", "-q", guardedRepo().root, "vendor/lib")
  const planted = { ".codex/wjson/hook.cjs": "process.exit(7)" }
  for (const folder of [repo.at("../w").write(planted), repo.at("src").write(planted), repo.at("vendor/lib/src")])
    expect(runHook(repo, folder).kind).toBe("deny")
  const { tools } = await mcpClient(repo, { ...configOf(repo).mcp_servers.workspacejson, cwd: "vendor/lib" })
  expect(tools).toHaveLength(4)

  repo.write({ ".codex/wjson": null }).at("..").write(planted).git("init", "-q")
  expect(runHook(repo, repo)).toMatchObject({ code: 0, kind: "notice", text: expect.stringContaining("wjson is off") })
})

it("under the first release's command, a corrupt compile cache does no harm and uninstall removes it", () => {
  const repo = installed()
  repo.commit("as released", { [CONFIG]: repo.read(CONFIG).replace(/node -e ".*"/g, FIRST_HOOK) })
  const onOurNode = ["env", `PATH=${Path.dirname(process.execPath)}:${repo.env.PATH}`, "bash", "-c"]
  runHook(repo, repo, onOurNode)
  const cached = Fs.globSync(`${repo.root}/.codex/wjson/cache/*/*`)
  expect(cached.length).toBeGreaterThan(0)
  expect(isClean(repo)).toBe(true)
  for (const file of cached) Fs.writeFileSync(file, Fs.readFileSync(file).fill(0xa5, 1_000))
  expect(runHook(repo, repo, onOurNode).kind).toBe("deny")
  repo.wjson(["uninstall"])
  expect(repo.has(".codex")).toBe(false)
})

it("an upgrade gives the new events the approved command, and names only them for approval", () => {
  const repo = installed()
  const withFirstCommand = repo.read(CONFIG).replace(/node -e ".*"/g, FIRST_HOOK)
  repo.write({ [CONFIG]: withFirstCommand.slice(0, withFirstCommand.indexOf("[[hooks.SessionStart]]")) })
  expect(repo.wjson(["doctor"]).stdout).toContain("hooks for SessionStart, SubagentStart, SubagentStop")
  expect(repo.wjson(["install"]).stdout).toContain("in /hooks: SessionStart, SubagentStart, SubagentStop.")
  expect(Object.values(configOf(repo).hooks).map(([{ hooks }]) => hooks[0].command)).toEqual(Array(6).fill(FIRST_HOOK))
})

it("its command holds nothing that bash, cmd or PowerShell would expand", () => {
  expect(configOf(installed()).hooks.Stop[0].hooks[0].command).toMatch(/^node -e "[^"$`%!\\\n]+"$/)
})

it.runIf(process.env.WJSON_PWSH)("its command runs under PowerShell", () => {
  const repo = installed()
  expect(runHook(repo, repo, [process.env.WJSON_PWSH, "-NoProfile", "-Command"])).toMatchObject({
    code: 0,
    kind: "deny",
  })
})

it("uninstall gives back the bytes, the mode and the link, and keeps the artifact and other rules", () => {
  const repo = guardedRepo(RULES, {
    "real.toml": '\uFEFF# ours\r\nmodel = "m"',
    ".codex/rules/theirs.rules": "# theirs",
  })
  Fs.symlinkSync("../real.toml", repo.path(CONFIG))
  Fs.chmodSync(repo.path("real.toml"), 0o600)
  repo.commit("link")
  repo.wjson(["install", "--with-hook", "--resident", "--with-worktrees"])
  expect(repo.read("real.toml")).toContain("mcp_tool")
  repo.wjson(["uninstall"])
  expect(isClean(repo)).toBe(true)
  expect(Fs.readdirSync(repo.path(".codex"))).toEqual(["config.toml", "rules"])
  expect(Fs.statSync(repo.path("real.toml")).mode & 0o777).toBe(0o600)

  const bare = installed(["--with-hook", "--with-worktrees"])
  bare.run(HOST_NODE, [".codex/wjson/wjson.cjs", "uninstall"])
  expect(Fs.readdirSync(bare.root).sort()).toEqual([".agents", ".git", "src"])
})

it.each([
  ["invalid", "model = \n", 0o644, "line 1"],
  ["read-only", "", 0o444, "read-only"],
])("refuses an %s config and writes nothing", (_, text, mode, cause) => {
  const repo = guardedRepo(RULES, { [CONFIG]: text })
  Fs.chmodSync(repo.path(CONFIG), mode)
  expect(repo.wjson(["install"])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) })
  expect(isClean(repo)).toBe(true)
})

it("concurrent installs all take effect", async () => {
  const repo = guardedRepo()
  const runs = await Promise.all(
    [["--with-hook"], ["--with-worktrees"], [], ["--with-hook"]].map(
      (flags) => started(repo, [CLI, "install", ...flags]).done,
    ),
  )
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0])
  expect(configOf(repo)).toMatchObject({ project_doc_max_bytes: 65_536, hooks: { Stop: [{}] } })
  repo.wjson(["uninstall"])
  expect(isClean(repo)).toBe(true)
})

it.each([
  ["with", (text) => text],
  ["without", (text) => text.replace(/^#.*\n/gm, "")],
])("takes over the original's install, %s its comments", (_, edit) => {
  const theirs = '[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "theirs"\n'
  const original = `model = "m"

# workspacejson-codex-mcp managed MCP block
[mcp_servers.workspacejson]
command = "npx"
args = ["-y", "@workspacejson/codex-mcp", "server"]

[[hooks.PreToolUse]]
# workspacejson-codex-mcp PreToolUse hook
matcher = "^apply_patch$"
[[hooks.PreToolUse.hooks]]
type = "command"
command = 'node "/somewhere/.codex/workspacejson-codex-mcp/hooks/pre-edit-check.mjs"'
timeout = 10

${theirs}`
  const repo = installed(
    [],
    guardedRepo(RULES, {
      [CONFIG]: edit(original),
      ".codex/workspacejson-codex-mcp/.workspacejson-codex-mcp-owned": "",
    }),
  )
  expect(repo.read(CONFIG)).not.toMatch(/codex-mcp|npx/)
  expect(configOf(repo).hooks.PreToolUse.map(({ hooks }) => hooks[0].command.slice(0, 6))).toEqual(["node -", "theirs"])
  repo.wjson(["uninstall"])
  expect(repo.read(CONFIG)).toEqual(`model = "m"\n\n${theirs}`)
  expect(Fs.readdirSync(repo.path(".codex"))).toEqual(["config.toml"])
})

describe("beside hooks in hooks.json", () => {
  const HOOKS = ".codex/hooks.json"
  const theirs = { [HOOKS]: { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } } }

  it("ours go there too, after the user's", () => {
    const repo = guardedRepo(RULES, theirs)
    expect(repo.wjson(["install", "--with-hook"]).code).toBe(0)
    expect(configOf(repo).hooks).toBeUndefined()
    expect(JSON.parse(repo.read(HOOKS)).hooks.Stop.length).toBe(2)
    expect(repo.wjson(["install"]).stdout).toContain("nothing changed")
    repo.wjson(["uninstall"])
    expect(isClean(repo)).toBe(true)
  })

  it("approved ones stay in config.toml, and the split is named", () => {
    const repo = installed()
    repo.commit("theirs", theirs)
    expect(repo.wjson(["install"]).stdout).toMatch(/nothing changed[\s\S]*both config.toml and hooks.json/)
  })
})

it("a config that install takes past the size limit can still be upgraded and unwired", () => {
  const padded = (size) => guardedRepo(RULES, { [CONFIG]: `a = 1\n#${"x".repeat(size)}\n` })
  const repo = padded(2 ** 20 - 100)
  expect([["install"], ["install"], ["uninstall"]].map((args) => repo.wjson(args).code)).toEqual([0, 0, 0])
  expect(isClean(repo)).toBe(true)
  expect(padded(2 ** 20).wjson(["install"])).toMatchObject({ code: 1, stderr: expect.stringContaining("limit of 1") })
})

it("the receipt names no path of this machine, and a hand-written server still comes back", () => {
  const theirs = '[mcp_servers.workspacejson]\ncommand = "/home/me/bin/wjson"\ncwd = "/home/me/repo" # here\n'
  const repo = guardedRepo(RULES, { [CONFIG]: theirs })
  for (const root of ["/home/me/old", "/home/me/new"])
    repo.wjson(["install", "--with-worktrees", "--worktree-root", root])
  expect(repo.read(".codex/wjson/install.receipt")).not.toMatch(/home|\/me|old|new|repo/)
  repo.wjson(["uninstall"])
  expect(repo.read(CONFIG)).toBe(theirs)
})

it("line-end and final-newline fixers upset neither doctor nor a second install", () => {
  const repo = installed(["--with-hook", "--with-worktrees"])
  const ours = repo.git("ls-files", ".codex").split("\n")
  repo.commit("fix", Object.fromEntries(ours.map((name) => [name, repo.read(name).trimEnd().replaceAll("\n", "\r\n")])))
  expect(repo.wjson(["doctor"]).code).toBe(0)
  expect(repo.wjson(["install"]).stdout).toContain("nothing changed")
})

describe("--with-worktrees", () => {
  const rootsFrom = (folder, ...flags) => {
    const ran = folder.wjson(["install", "--with-worktrees", ...flags])
    return ran.code === 0 ? configOf(folder).sandbox_workspace_write.writable_roots : ran.stderr
  }

  it("grants just enough", () => {
    const repo = guardedRepo(RULES, {
      [CONFIG]: 'project_doc_max_bytes = 10\nsandbox_workspace_write.writable_roots = ["/theirs"]\n',
    })
    expect(rootsFrom(repo)).toEqual(["/theirs", "../../repo.worktrees"])
    expect(configOf(repo)).toEqual({
      project_doc_max_bytes: 10,
      sandbox_workspace_write: expect.anything(),
      mcp_servers: expect.anything(),
    })
    expect(repo.read(RULES_FILE).match(/pattern = .*/g)).toEqual([
      'pattern = ["git", "add"],',
      'pattern = ["git", "commit"],',
    ])
  })

  it("writes a root relative to .codex, from the main checkout, unless it is absolute", () => {
    const repo = guardedRepo()
    repo.git("worktree", "add", "-q", "../repo.worktrees/w")
    expect(rootsFrom(repo.at("../repo.worktrees/w"))).toEqual(["../../repo.worktrees"])
    expect(rootsFrom(repo, "--worktree-root", "../trees")).toEqual(["../../trees"])
    expect(rootsFrom(repo, "--worktree-root", "/srv/trees")).toEqual(["/srv/trees"])
  })

  it("refuses the parent or above, even through a link", () => {
    const repo = guardedRepo()
    Fs.symlinkSync(repo.path(".."), repo.path("../link"))
    for (const root of ["..", "/", "../link"])
      expect(rootsFrom(repo, "--worktree-root", root)).toContain("parent or above")
    expect(repo.has(".codex")).toBe(false)
  })
})

it("refuses to replace what a sparse checkout leaves out", () => {
  const repo = installed()
  repo.git("sparse-checkout", "set", "src")
  for (const command of [["init"], ["install"], ["mine"], ["record", A, "--reason", "why"]])
    expect(repo.wjson(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("git sparse-checkout add") })
  expect(isClean(repo)).toBe(true)
})

it("uninstall prints the user's settings that go with the server", () => {
  const repo = installed(["--with-hook", "--resident"])
  expect(repo.wjson(["uninstall", "--dry-run"]).stdout).not.toContain("Your own settings")
  repo.write({ [CONFIG]: `${repo.read(CONFIG)}\n[mcp_servers.workspacejson.env]\nA = "b"\n` })
  expect(repo.wjson(["uninstall"]).stdout).toMatch(/Your own settings.*\n +env = \{ A = "b" \}\n/)
})

it("commits the whole runtime whatever kinds of file the project ignores", () => {
  const repo = installed(undefined, guardedRepo(RULES, { ".gitignore": "*.txt\n*.cjs\n" }))
  expect(repo.git("ls-files", "--others", "--exclude=cache", ".codex")).toBe("")
})

it("suggests a doctor command that runs from where it was typed, or says that the copy is damaged", () => {
  const repo = guardedRepo()
  const [command] = /node \S+ doctor/.exec(repo.wjson(["install"], { cwd: "src" }).stdout)
  const follow = () => repo.run("sh", ["-c", command], { cwd: "src" })
  expect(follow().code).toBe(0)
  repo.write({ ".codex/wjson/commands.cjs": "" })
  expect(follow()).toMatchObject({ code: 1, stderr: expect.stringMatching(/^wjson: .* is missing or damaged.*\n$/) })
})

describe("doctor", () => {
  const failures = (repo) => {
    const { code, stdout } = repo.wjson(["doctor", "--json"])
    const failed = JSON.parse(stdout).checks.filter(({ status }) => status === "fail")
    expect(code).toBe(failed.length > 0 ? 1 : 0)
    expect(failed.filter(({ remedy }) => !remedy)).toEqual([])
    return failed.map(({ name }) => name)
  }

  it("says that trust is unknown without codex", () => {
    expect(installed(["--with-hook", "--resident"]).wjson(["doctor"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/the server denied a sample edit[\s\S]*trust is unknown/),
    })
  })

  it.each([
    ["a damaged hook", { ".codex/wjson/hook.cjs": "exports.main = () => process.exit()" }, ["runtime", "hook"]],
    ["a missing server", { ".codex/wjson/server.cjs": null }, ["runtime", "server"]],
    ["a broken artifact", { [ARTIFACT]: "{" }, ["artifact"]],
    ["a rule for a file that is gone", { [A]: null }, ["artifact"]],
    ["no install", { ".codex": null }, ["config", "runtime", "server"]],
    ["default_permissions", { "../home/.codex/config.toml": 'default_permissions = ":workspace"' }, ["permissions"]],
    ["an unusable state folder", { "../home/.local": "" }, ["state"]],
  ])("finds %s", (_, files, names) =>
    expect(failures(installed(["--with-hook", "--with-worktrees"]).write(files))).toEqual(names),
  )

  it.each([
    ["git", "git version 2.30.9", "git 2.30.9"],
    ["node", "v18.20.5", "Node 18.20.5"],
    ["node", "v22.2.0", "Node 22.2.0"],
  ])("names a %s that says %s", (program, version, named) => {
    const repo = installed([])
    const real = repo.run("sh", ["-c", `command -v ${program}`]).stdout.trim()
    repo.write({
      [`../old/${program}`]: `#!/bin/sh\n[ "$1" = --version ] && exec echo ${version}\nexec ${real} "$@"\n`,
    })
    Fs.chmodSync(repo.path(`../old/${program}`), 0o755)
    expect(repo.wjson(["doctor"], { env: { PATH: `${repo.path("../old")}:${repo.env.PATH}` } })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`FAIL    ${program}: ${named}`),
    })
  })

  it("accepts a permissions profile that opens the worktree root", () => {
    const profile = (root) => ({
      "../home/.codex/config.toml": `default_permissions = "team"\n[permissions.team.workspace_roots]\n"${root}" = true`,
    })
    const repo = installed(["--with-worktrees"])
    expect(failures(repo.write(profile("../elsewhere")))).toEqual(["permissions"])
    expect(failures(repo.write(profile("../repo.worktrees")))).toEqual([])
  })

  it("notes a worktree that the grant misses, and an artifact that git ignores", () => {
    const repo = installed(["--with-worktrees"])
    repo.git("worktree", "add", "-q", "../repo.worktrees/w")
    expect(repo.wjson(["doctor"]).stdout).not.toMatch(/no writable root|it ignores/)
    repo.git("worktree", "add", "-q", "../other.worktrees/x")
    repo.write({ ".gitignore": ".agents\n" }).git("rm", "-q", "--cached", ARTIFACT)
    expect(repo.wjson(["doctor"]).stdout).toMatch(/no writable root covers \S+\/x,[\s\S]*it ignores .agents/)
  })

  it("finds both worktree traps", () => {
    const repo = guardedRepo()
    repo.git("worktree", "add", "-q", "../w")
    expect(repo.at("../w").wjson(["install", "--with-hook"]).stdout).toContain("No hook is live yet")
    expect(failures(repo.at("../w"))).toEqual(["worktree"])
    repo.write({ "../w/.codex": null })
    expect(repo.wjson(["install", "--with-hook"]).code).toBe(1)
    expect(failures(repo)).toEqual(["worktree"])
  })
})

it("the plugin has the package's version", () => {
  const versionIn = (name) => JSON.parse(Fs.readFileSync(`${PROJECT}/${name}`, "utf8")).version
  expect(versionIn(".codex-plugin/plugin.json")).toBe(versionIn("package.json"))
})
