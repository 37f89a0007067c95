import * as Fs from "node:fs"
import * as Path from "node:path"
import { expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { A, B, C, CLI, emptyRepo, guardedRepo, HOST_NODE, PROJECT, patchOf } from "../support/fixtures.ts"
import { code, codexFor, patch, shell, tool, wired } from "./harness.ts"

const ALL_UNTRUSTED = /hooks for (\w+, ){5}\w+ are untrusted/

/** Only the real root can. The root of an unprivileged user namespace is the only user in it. */
const canChangeOwner = () => Fs.readFileSync("/proc/self/uid_map", "utf8").trim().split(/\s+/)[2] !== "1"

const doctor = (repo, codex, cli = ".codex/wjson/wjson.cjs") => {
  const ran = repo.run(HOST_NODE, [cli, "doctor", "--json"], { env: codex.env })
  const failures = JSON.parse(ran.stdout).checks.filter(({ status }) => status === "fail" || status === "unknown")
  return { code: ran.code, failures: failures.map(({ detail }) => detail) }
}

it("a teammate's clone works from a subdirectory, under --strict-config, with nothing installed", async () => {
  const origin = guardedRepo(undefined, { "package.json": { type: "module" } })
  origin.wjson(["install", "--with-hook", "--with-worktrees"])
  origin.commit("install")
  origin.git("clone", "-q", ".", "../it's $a #1 clone")
  const clone = origin.at("../it's $a #1 clone")
  const codex = codexFor(clone)
  codex.trustProject()
  await codex.trustHooks()
  const steps = [
    patch(patchOf("a.ts")),
    shell("echo ran > made"),
    tool("workspace_get_cochange_partners", { path: "a.ts" }),
  ]
  const { heard } = await codex.exec(steps, { cwd: "src", args: ["--strict-config"] })
  expect(heard[0]).toContain("BLOCK")
  expect(heard[2]).toContain("src/b.ts")
  // The granted worktree root does not exist here, and the sandbox must not mind.
  expect(clone.read("src/made")).toBe("ran\n")
})

it("a resident config passes --strict-config, and its tool is hidden from the model", async () => {
  const { codex } = await wired({ flags: ["--resident"] })
  const { heard } = await codex.exec([patch(patchOf(A)), code("text(ALL_TOOLS.map((tool) => tool.name).join())")], {
    args: ["--strict-config"],
  })
  expect(heard[0]).toContain("BLOCK")
  expect(heard[1]).toContain("workspace_assess_change")
  expect(heard[1]).not.toContain("pre_edit_check")
})

it("the grant lets the sandbox write and commit in a sibling worktree, where edits are judged too", async () => {
  const { repo, codex } = await wired({ flags: ["--with-worktrees"] })
  repo.git("worktree", "add", "-q", "../repo.worktrees/w1")
  repo.write({ "../neighbour/file": "theirs\n" })
  const worktree = repo.at("../repo.worktrees/w1")
  const there = { workdir: worktree.root }
  const { heard, continuations } = await codex.exec([
    patch(patchOf(worktree.path(A))),
    shell(`echo more >> ${C}; echo more >> ${A}; echo mine > ../../neighbour/file`, there),
    shell("git add -A", there),
    shell("git commit -m work", there),
  ])
  expect(heard[0]).toContain("BLOCK")
  expect(worktree.git("show", "--name-only", "--format=%s")).toBe(`work\n\n${A}\n${C}`)
  expect(repo.read("../neighbour/file")).toBe("theirs\n")
  expect(continuations[0]).toContain(`Missing partners: ../repo.worktrees/w1/${B}`)
})

it("a session started in a linked worktree is guarded", async () => {
  const { repo, codex } = await wired()
  repo.git("worktree", "add", "-q", "../w1")
  const { heard } = await codex.exec([patch(patchOf(A))], { cwd: "../w1" })
  expect(heard[0]).toContain("BLOCK")
  expect(doctor(repo.at("../w1"), codex)).toEqual({ code: 0, failures: [] })
})

it("an edit in a submodule is judged by its own artifact, and a session there needs its own install", async () => {
  const { repo, codex } = await wired()
  repo.git("submodule", "add", "-q", guardedRepo().root, "vendor")
  repo.commit("vendor")
  const { heard } = await codex.exec([patch(patchOf(`vendor/${A}`))])
  expect(heard[0]).toContain(`Missing partners: vendor/${B}`)

  // To Codex, a session that starts in the submodule is in another project.
  const vendor = repo.at("vendor")
  expect(doctor(vendor, codex, repo.path(".codex/wjson/wjson.cjs")).code).toBe(1)
  vendor.wjson(["install", "--with-hook"])
  codex.trustProject(vendor.root)
  await codex.trustHooks(vendor.root)
  expect((await codex.exec([patch(patchOf(A))], { cwd: "vendor" })).heard[0]).toContain("BLOCK")
})

it("the rules allow git add and git commit, and nothing else", async () => {
  const { codex } = await wired({ flags: ["--with-worktrees"] })
  const decision = async (...command) =>
    JSON.parse(
      (await codex.cli(["execpolicy", "check", "--rules", ".codex/rules/wjson-worktrees.rules", "--", ...command]))
        .stdout,
    ).decision
  expect(await decision("git", "add", "-A")).toBe("allow")
  expect(await decision("git", "commit", "-m", "x")).toBe("allow")
  expect(await decision("git", "push")).toBeUndefined()
})

it("doctor follows trust from none, through the project, to the hooks, and notices an edited hook", async () => {
  const repo = guardedRepo()
  repo.wjson(["install", "--with-hook"])
  const codex = codexFor(repo)
  expect(doctor(repo, codex)).toEqual({ code: 1, failures: [expect.stringContaining("the project is not trusted")] })
  codex.trustProject()
  expect(doctor(repo, codex)).toEqual({
    code: 1,
    failures: [expect.stringMatching(ALL_UNTRUSTED)],
  })
  await codex.trustHooks()
  expect(doctor(repo, codex)).toEqual({ code: 0, failures: [] })
  repo.write({ ".codex/config.toml": repo.read(".codex/config.toml").replace("timeout = 10", "timeout = 11") })
  expect(doctor(repo, codex).failures).toContainEqual(expect.stringContaining("hook for UserPromptSubmit is modified"))
})

it("doctor knows project trust for an install with no hook", () => {
  const repo = guardedRepo()
  repo.wjson(["install"])
  const codex = codexFor(repo)
  expect(doctor(repo, codex).failures).toEqual([expect.stringContaining("the project is not trusted")])
  codex.trustProject()
  expect(doctor(repo, codex)).toEqual({ code: 0, failures: [] })
})

it("doctor finds hooks and a server that another setting switches off", async () => {
  const { repo, codex } = await wired({
    userConfig: 'mcp_servers.workspacejson = { command = "wjson", enabled = false }',
  })
  repo.write({ ".codex/config.toml": `${repo.read(".codex/config.toml")}\n[features]\nhooks = false\n` })
  expect(doctor(repo, codex).failures).toEqual([
    expect.stringContaining("features.hooks = false"),
    expect.stringContaining("inherits enabled"),
  ])
})

it("doctor's remedy makes the hooks live in a worktree of a bare repository", async () => {
  const origin = guardedRepo()
  origin.git("clone", "-q", "--bare", ".", "../p/.bare")
  const top = origin.write({ "../p/.git": "gitdir: ./.bare\n" }).at("../p")
  top.git("worktree", "add", "-q", "main")
  const repo = top.at("main")
  expect(repo.wjson(["install", "--with-hook"]).stdout).toContain("No hook is live yet")
  const codex = codexFor(repo)
  codex.trustProject()
  expect(doctor(repo, codex).failures).toEqual([expect.stringContaining(`hooks from ${top.root}, which has none`)])
  expect(top.wjson(["install", "--with-hook"]).code).toBe(0)
  await codex.trustHooks()
  expect(doctor(repo, codex)).toEqual({ code: 0, failures: [] })
  expect((await codex.exec([patch(patchOf(A))])).heard[0]).toContain("BLOCK")
})

it("uninstall knows our entries after Codex has rewritten the file", async () => {
  const repo = guardedRepo()
  repo.wjson(["install", "--with-hook"])
  const rewriter = { ...codexFor(repo).env, CODEX_HOME: repo.at("../other-home").root }
  repo.write({ "../other-home/config.toml": repo.read(".codex/config.toml") })
  expect(repo.run("codex", ["mcp", "add", "theirs", "--", "true"], { env: rewriter }).code).toBe(0)
  repo.write({ ".codex/config.toml": repo.read("../other-home/config.toml") })
  expect(repo.wjson(["install", "--with-hook"]).stdout).toContain("nothing changed")
  repo.wjson(["uninstall"])
  expect(repo.read(".codex/config.toml").trim()).toBe('[mcp_servers.theirs]\ncommand = "true"')
})

it("the packed plugin finds the user's project, and says nothing twice beside a project install", async () => {
  const repo = guardedRepo()
  const packed = repo.run("npm", ["pack", PROJECT, "--ignore-scripts", "--silent", "--pack-destination", ".."])
  repo.run("tar", ["xzf", packed.stdout.trim()], { cwd: ".." })
  const codex = codexFor(repo, { plugins: true })
  expect((await codex.cli(["plugin", "marketplace", "add", repo.path("../package")])).code).toBe(0)
  expect((await codex.cli(["plugin", "add", "workspace-json@wjson"])).code).toBe(0)
  codex.trustProject()
  expect(repo.wjson(["doctor"], { env: codex.env }).stdout).toMatch(ALL_UNTRUSTED)
  await codex.trustHooks()
  expect(repo.wjson(["doctor"], { env: codex.env }).code).toBe(0)

  const steps = [patch(patchOf("a.ts")), shell("echo x >> a.ts"), tool("workspace_get_file_context", { path: "a.ts" })]
  const alone = await codex.exec(steps, { cwd: "src" })
  expect(alone.heard[0]).toContain("BLOCK")
  expect(alone.heard[2]).toContain("rounding broke twice")
  expect(JSON.stringify(alone.requests[0])).toContain("act-on-history")

  repo.git("checkout", "--", A)
  repo.wjson(["install"])
  const beside = repo.wjson(["doctor"], { env: codex.env }).stdout
  expect(beside).toMatch(/plugin's hooks for .* are trusted/)
  expect(beside).not.toContain("no edit is checked")
  repo.wjson(["install", "--with-hook"])
  expect(await codex.trustHooks()).toHaveLength(12)
  const both = await codex.exec(steps, { cwd: "src" })
  const blocks = ({ heard }) => heard.map((told) => told.split("BLOCK [").length - 1)
  expect(blocks(both)).toEqual(blocks(alone))
  expect(both.continuations).toHaveLength(1)
})

it("setup guards an untrusted repository, grants no trust, and is removed", async () => {
  const repo = guardedRepo()
  const codex = codexFor(repo, { plugins: true })
  const wjson = (...args) => repo.wjson(args, { env: codex.env })
  const config = () => repo.read(`${codex.env.CODEX_HOME}/config.toml`)
  const before = config()
  expect(wjson("setup", "--host", "codex").code).toBe(0)
  expect(config().slice(before.length)).not.toContain(repo.env.HOME)
  expect(doctor(repo, codex, CLI).failures).toEqual([expect.stringMatching(ALL_UNTRUSTED)])
  await codex.trustHooks()
  // An upgrade replaces the runtime, and the approval outlasts it.
  repo.write({ [`${repo.env.HOME}/.local/share/wjson/runtime/hook.cjs`]: "" })
  expect(wjson("setup", "--host", "codex").stdout).toContain("updated ~/.local/share/wjson/runtime")
  expect(doctor(repo, codex, CLI)).toEqual({ code: 0, failures: [] })

  const steps = [patch(patchOf("a.ts")), shell("echo x >> a.ts"), tool("workspace_get_file_context", { path: "a.ts" })]
  const { heard, continuations } = await codex.exec(steps, { cwd: "src", args: ["--strict-config"] })
  expect(heard[0]).toContain("BLOCK")
  expect(heard[2]).toContain("rounding broke")
  expect(continuations.length).toBe(1)
  expect(repo.git("status", "--porcelain", "--ignored")).toEqual(`M ${A}`)
  expect(wjson("doctor").stdout).toContain("Codex last ran the hook here")

  repo.git("checkout", "--", A)
  codex.env.WJSON_OFF = "1"
  expect((await codex.exec([patch(patchOf(A))])).heard.join()).not.toContain("BLOCK")

  expect(wjson("setup", "--remove").code).toBe(0)
  expect((await codex.ask("hooks/list", { cwds: [repo.root] })).data[0].hooks).toEqual([])
  // Approvals of hooks in a config file are the user's own lines, and stay.
  expect(config().slice(0, before.length)).toBe(before)
})

it.each([[[]], [["--resident"]]])("beside setup, a project install with %j says nothing twice", async (flags) => {
  const { repo, codex } = await wired({ flags, plugins: true })
  const run = async () => {
    repo.git("checkout", "--", ".")
    const { heard } = await codex.exec([patch(patchOf(A)), patch(patchOf(A, B, C)), shell(`git checkout ${B}`)])
    return heard.map((told) => told.match(/(BLOCK|CAUTION|WARN)\w* \[/gi)?.length ?? 0)
  }
  const alone = await run()
  repo.wjson(["setup", "--host", "codex"], { env: codex.env })
  expect(await codex.trustHooks()).toHaveLength(12)
  expect(alone[0]).toBeGreaterThan(0)
  expect(await run()).toEqual(alone)
})

it("a linked install beside the user's hooks.json is live, and Codex has no complaint", async () => {
  const hooks = { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } }
  const repo = guardedRepo(undefined, { ".codex/hooks.json": hooks, ".gitignore": "node_modules\n" })
  Fs.cpSync(Path.dirname(CLI), repo.path("node_modules/workspacejson-codex/dist"), { recursive: true })
  const { codex } = await wired({ repo, flags: ["--linked"] })
  const steps = [patch(patchOf("a.ts")), tool("workspace_get_cochange_partners", { path: "a.ts" })]
  const { heard, stdout } = await codex.exec(steps, { cwd: "src" })
  expect(heard[0]).toContain("BLOCK")
  expect(heard[1]).toContain(B)
  expect(stdout).not.toContain('"type":"error"')
  expect(doctor(repo, codex, CLI)).toEqual({ code: 0, failures: [] })
})

it("after setup, a repository with no artifact is guarded by its history in the first turn, and gains no file", async () => {
  const repo = emptyRepo()
  const others = Array.from({ length: 60 }, (_, index) => `src/other${index}.ts`)
  const commit = (...paths) => ({ changes: paths.map((path) => ["M", path]) })
  const round = (index) => [commit(A, B, C), ...[0, 1, 2, 3].map((step) => commit(others[(4 * index + step) % 60]))]
  replay(repo, { base: [A, B, C, ...others], steps: Array.from({ length: 40 }, (_, index) => round(index)).flat() })
  const codex = codexFor(repo, { plugins: true })
  repo.wjson(["setup", "--host", "codex"], { env: codex.env })
  await codex.trustHooks()
  const { continuations } = await codex.exec([shell(`echo x >> ${A}; echo x >> ${B}`)])
  expect(continuations).toEqual([expect.stringContaining(C)])
  expect(repo.git("status", "--porcelain", "--ignored")).toBe(`M ${A}\n M ${B}`)
})

it.runIf(canChangeOwner())("the resident check reads the git config that XDG_CONFIG_HOME locates", async () => {
  const { repo, codex } = await wired({ flags: ["--resident"] })
  repo.write({ "../xdg/git/config": `[safe]\ndirectory = ${repo.root}\n` })
  codex.env.XDG_CONFIG_HOME = repo.path("../xdg")
  // Git refuses a repository that belongs to someone else, unless its config names it.
  const OTHER_USER = 1
  Fs.chownSync(repo.path(".git"), OTHER_USER, OTHER_USER)
  // Once the partner has been touched, only git can say that it is unchanged.
  const { heard } = await codex.exec([shell(`touch ${B} && echo touched`), patch(patchOf(A))])
  expect(heard[0]).toContain("touched")
  expect(heard[1]).toContain("Command blocked by PreToolUse hook: BLOCK")
})
