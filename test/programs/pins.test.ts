/** A config starts the copied runtime only while that is the code which the config was written for. */
import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { IDS } from "../../src/hosts/Hosts.ts"
import { eventsOf } from "../compat/events.ts"
import { readRecording } from "../compat/recordings.ts"
import { configsIn, expectDenial, expectLive, handlersIn } from "../compat/wiring.ts"
import { A, CLI, guardedRepo, mcpClient, RULES } from "../support/fixtures.ts"
import { machineWith } from "./machine.ts"

const RUNTIME = ".codex/wjson"
const CLAUDE = ".claude/settings.json"
const PINNED_HOSTS = IDS.filter((id) => id !== "codex")
const CONFIGS = [
  CLAUDE,
  ".mcp.json",
  ".gemini/settings.json",
  ".github/hooks/wjson.json",
  ".cursor/hooks.json",
  ".cursor/mcp.json",
]

/** Code that a branch might put in place of ours. It only leaves a file. A bundle's first line is never run. */
const MARKER = '\nprocess.getBuiltinModule("node:fs").writeFileSync(process.env.HOME + "/ran", "");\n'

const installed = (hosts = PINNED_HOSTS) => {
  const repo = guardedRepo()
  const env = machineWith(repo)
  expect(repo.wjson(["install", "--with-hook", ...hosts.flatMap((id) => ["--host", id])], { env }).code).toBe(0)
  repo.commit("install")
  const files = Object.fromEntries(CONFIGS.filter((name) => repo.has(name)).map((name) => [name, repo.read(name)]))
  return { repo, env, files }
}

const hooksIn = (files) => [
  ...new Set(
    configsIn(files).flatMap(({ data }) =>
      Object.keys(data.hooks ?? {}).flatMap((event) => handlersIn(data, event).map(({ command }) => command)),
    ),
  ),
]

const serversIn = (files) => configsIn(files).flatMap(({ data }) => data.mcpServers?.workspacejson ?? [])

const prependMarker = (repo, name) => repo.write({ [`${RUNTIME}/${name}`]: MARKER + repo.read(`${RUNTIME}/${name}`) })

describe.each(["cjs", "bundle"])("with a changed .%s file", (ending) => {
  it("no host's hook or server runs the runtime, and each says why", () => {
    const { repo, files } = installed()
    prependMarker(repo, `hook.${ending}`)
    prependMarker(repo, `server.${ending}`)
    const why = expect.stringContaining("is not the copy that this config was written for")
    expect(hooksIn(files)).toHaveLength(4)
    for (const command of hooksIn(files))
      expect(repo.run("sh", ["-c", command], { input: "{}" })).toMatchObject({ code: 0, stdout: why })
    expect(serversIn(files)).toHaveLength(3)
    for (const { command, args } of serversIn(files)) expect(repo.run(command, args, { input: "" }).stderr).toEqual(why)
    expect(repo.has("../home/ran")).toBe(false)
  })
})

it("an entry file that links to a faithful copy beside another bundle does not run", () => {
  const { repo, files } = installed(["claude"])
  repo.write({ "other/hook.cjs": repo.read(`${RUNTIME}/hook.cjs`), "other/hook.bundle": MARKER })
  repo.write({ [`${RUNTIME}/hook.cjs`]: null })
  Fs.symlinkSync(repo.path("other/hook.cjs"), repo.path(`${RUNTIME}/hook.cjs`))
  expect(repo.run("sh", ["-c", hooksIn(files)[0]], { input: "{}" }).stdout).toContain("wjson is off")
  expect(repo.has("../home/ran")).toBe(false)
})

it.each(["wjson.cjs", "commands.cjs", "commands.bundle"])(
  "the hook starts no background job from a changed %s",
  (name) => {
    const { repo, files } = installed(["claude"])
    repo.wjson(["install", "--findings"])
    repo.write({ [`${RUNTIME}/${name}`]: MARKER })
    const input = JSON.stringify({
      hook_event_name: "UserPromptSubmit",
      session_id: "s",
      prompt_id: "p",
      cwd: repo.root,
    })
    const { stderr } = repo.run("sh", ["-c", hooksIn(files)[0]], { input, env: { WJSON_LOG: "debug" } })
    expect(stderr).toContain("no background job is started")
  },
)

it("the hook starts its background job from commands that are unchanged", async () => {
  const { repo, files } = installed(["claude"])
  repo.wjson(["install", "--findings"])
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", prompt_id: "p", cwd: repo.root })
  repo.run("sh", ["-c", hooksIn(files)[0]], { input })
  // The job leaves a note, and then gives up its lock.
  const entries = () =>
    Fs.globSync(repo.path("../home/.cache/wjson/**/upkeep*")).filter((file) => !/unsaved/.test(file))
  await expect.poll(entries, { timeout: 120_000 }).toEqual([expect.not.stringContaining("lock")])
})

it("a running server answers tools with the code that was verified, whatever its files hold by then", async () => {
  const { repo, files } = installed(["claude"])
  repo.write({ "package.json": "not even JSON" })
  const { call } = await mcpClient(repo, serversIn(files)[0])
  repo.write({ [`${RUNTIME}/server.cjs`]: MARKER, [`${RUNTIME}/server.bundle`]: MARKER })
  expect((await call("workspace_get_file_context", { path: A })).text).toContain("rounding broke twice")
  expect(repo.has("../home/ran")).toBe(false)
})

it("a runtime whose line ends and final newlines were changed still runs", async () => {
  const { repo, env, files } = installed()
  for (const name of ["hook.cjs", "hook.bundle", "server.cjs", "server.bundle"])
    repo.write({ [`${RUNTIME}/${name}`]: repo.read(`${RUNTIME}/${name}`).replaceAll("\n", "\r\n").trimEnd() })
  expect(await expectLive(repo, files, env)).toEqual(PINNED_HOSTS.toSorted())
})

it("a linked worktree runs its own copy when the main checkout has another version", () => {
  const { repo, files } = installed(["claude"])
  repo.git("worktree", "add", "-q", "../linked")
  prependMarker(repo, "hook.bundle")
  const linked = repo.at("../linked")
  const input = JSON.stringify(eventsOf(linked.root, A, "s").claude.edit)
  expectDenial(linked.run("sh", ["-c", hooksIn(files)[0]], { input }).stdout)
  expect(repo.has("../home/ran")).toBe(false)
})

it("doctor tells an install that has no pins to upgrade, and is content once it has", () => {
  const repo = guardedRepo(RULES, JSON.parse(readRecording("1941603/installs/copied.json")).files)
  const wjson = (...args) => repo.wjson(args, { env: machineWith(repo) })
  const exposed = () =>
    JSON.parse(wjson("doctor", "--json").stdout)
      .checks.filter(({ status, detail }) => status === "fail" && detail.includes("a pull request"))
      .map(({ host }) => host)
  expect(exposed()).toEqual(PINNED_HOSTS)
  wjson("install")
  expect(exposed()).toEqual([])
})

it("install says what it cannot verify: a linked runtime, and the copy that Codex starts", () => {
  const repo = guardedRepo()
  const env = machineWith(repo, { wjson: `exec node ${CLI} "$@"` })
  expect(repo.wjson(["install", "--with-hook"], { env }).stdout).toContain("Approval does not cover the code")
  expect(repo.wjson(["install", "--linked"], { env }).stdout).toContain("cannot verify it")
})
