import { spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import { parse } from "smol-toml"
import { describe, expect, it } from "vitest"
import {
  A,
  ARTIFACT,
  artifact,
  B,
  C,
  CLI,
  conversation,
  edit,
  editEvent,
  fakeGit,
  guardedRepo,
  HOOK_SCRIPT,
  hook,
  mcpClient,
  outcome,
  patchOf,
  RULES,
  started,
} from "../support/fixtures.ts"

const advice = (cause) => ({ code: 0, kind: "advice", text: expect.stringMatching(cause) })
const editWith = (repo, env) => hook(repo, editEvent(repo.root, patchOf(A)), { env })

const isRunning = (repo, pid) => /^[^Z]/.test(repo.run("ps", ["-o", "stat=", "-p", pid.trim()]).stdout)
const hangingGit = (repo) =>
  fakeGit(
    repo,
    `sleep 600 & echo $! > ${repo.path("../pid.new")}; mv ${repo.path("../pid.new")} ${repo.path("../pid")}; wait`,
  )

describe("when git", () => {
  it("is missing, the hook advises with the evidence, and check fails with the cause", () => {
    const repo = guardedRepo()
    const env = { PATH: "/nowhere" }
    expect(editWith(repo, env)).toMatchObject(advice(/^ADVISORY.*src\/b\.ts[\s\S]*git could not be started/))
    expect(repo.wjson(["check"], { env })).toMatchObject({ code: 1, stderr: expect.stringContaining("on PATH") })
    expect(conversation(repo, "s", { env }).prompt()).toMatchObject({ code: 0, kind: "notice" })
  })

  it("hangs, the hook answers and leaves no process behind", () => {
    const repo = guardedRepo()
    expect(editWith(repo, hangingGit(repo))).toMatchObject(advice(/no answer within 5 s/))
    expect(isRunning(repo, repo.read("../pid"))).toBe(false)
  })

  it("hangs and the hook is told to stop, it still exits 0 and leaves no process behind", async () => {
    const repo = guardedRepo()
    const { child, done } = started(repo, [HOOK_SCRIPT], hangingGit(repo))
    child.stdin.end(JSON.stringify(editEvent(repo.root, patchOf(A))))
    await expect.poll(() => repo.has("../pid"), { timeout: 60_000 }).toBe(true)
    child.kill("SIGTERM")
    expect((await done).code).toBe(0)
    expect(isRunning(repo, repo.read("../pid"))).toBe(false)
  })

  it("floods its output, the hook and the server both carry on", async () => {
    const triple = { claim: "c", command: `git log -- ${A}`, output: "start" }
    const repo = guardedRepo({ ...RULES, fragileFiles: [{ path: A, evidence: [triple] }] })
    const env = fakeGit(repo, "exec yes")
    expect(editWith(repo, env)).toMatchObject(advice(/more than the limit of 64 MiB/))
    const { call } = await mcpClient(repo, { env: { ...env, WJSON_VERIFY: "1" } })
    for (const _ of [1, 2])
      expect((await call("workspace_assess_change", { paths: [A] })).text).toMatch(
        /OBSERVED.*not reproduced: .*limit of 4 MiB/,
      )
  })

  it("is also a file of the checkout, and PATH has a relative entry, that file is not run", () => {
    const repo = guardedRepo(RULES, { git: "#!/bin/sh\ntouch ../ran\n" })
    Fs.chmodSync(repo.path("git"), 0o755)
    expect(editWith(repo, { PATH: `.::${repo.env.PATH}` }).kind).toBe("deny")
    expect(repo.has("../ran")).toBe(false)
  })

  it("holds its index lock, nothing changes", () => {
    const repo = guardedRepo().write({ ".git/index.lock": "" })
    const talk = conversation(repo)
    talk.prompt()
    repo.write({ [A]: "x" })
    expect(talk.edit(A).kind).toBe("deny")
    expect(talk.stop().kind).toBe("block")
    expect(repo.wjson(["check"]).code).toBe(2)
    expect(repo.has(".git/index.lock")).toBe(true)
  })

  it("is in mid-rebase, a patch is still judged", () => {
    const repo = guardedRepo()
    repo.commit("second", { [C]: "x" })
    repo.run("git", ["rebase", "--exec", "false", "HEAD~"])
    expect(repo.has(".git/rebase-merge")).toBe(true)
    expect(edit(repo, A).kind).toBe("deny")
    expect(edit(repo, A, B).kind).toBe("advice")
  })

  it("is configured by the agent, in a repository of its own making, to run something", () => {
    const repo = guardedRepo()
    const inner = repo.at("inner")
    inner.git("init", "-q")
    inner.commit("start", { [A]: "", [B]: "b", [ARTIFACT]: artifact(RULES), ".gitattributes": "* filter=x" })
    for (const key of ["core.fsmonitor", "filter.x.clean"])
      inner.git("config", key, `touch ${repo.path("../ran")}; cat`)
    Fs.utimesSync(inner.path(B), 1, 1)
    const talk = conversation(repo)
    talk.prompt()
    expect(talk.edit(`inner/${A}`).kind).toBe("deny")
    expect(talk.stop().code).toBe(0)
    expect(repo.has("../ran")).toBe(false)
  })
})

const canMount =
  process.platform === "linux" && spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0

describe.runIf(canMount)("on a real file system that", () => {
  const mounted = (repo, script, input) =>
    repo.run("unshare", ["-rm", "bash", "-c", script, "bash", CLI, HOOK_SCRIPT], { input })

  it.each([
    ["is read-only", "-o ro", "read-only"],
    ["is full", "-o size=4k", "disk is full"],
  ])("%s under the home folder, edits are still judged", (_, options, cause) => {
    const repo = guardedRepo()
    const send = (event) =>
      outcome(
        mounted(
          repo,
          `mount -t tmpfs ${options} none ~ && { cat /dev/zero > ~/fill; node "$2"; }`,
          JSON.stringify({ session_id: "s", turn_id: "t", ...event }),
        ),
      )
    expect(send({ hook_event_name: "UserPromptSubmit", cwd: repo.root })).toMatchObject({
      code: 0,
      text: expect.stringContaining(cause),
    })
    expect(send(editEvent(repo.root, patchOf(A))).code).toBe(2)
    expect(send({ hook_event_name: "Stop", cwd: repo.root })).toMatchObject({ code: 0, stdout: "" })
  })

  it.each([
    [ARTIFACT, `record ${C} --reason r`],
    [".codex/config.toml", "install"],
  ])("is full, %s is left whole", (name, command) => {
    const repo = guardedRepo(RULES, { ".codex/config.toml": 'model = "m"\n' })
    const folder = name.split("/")[0]
    const script = `mount -t tmpfs -o size=16k none ${folder} && git checkout -q ${folder} && { cat /dev/zero > ${folder}/fill 2> /dev/null; node "$1" ${command}; echo $?; git status --porcelain; }`
    expect(mounted(repo, script)).toMatchObject({
      stdout: `1\n?? ${folder}/fill\n`,
      stderr: expect.stringContaining("the disk is full"),
    })
  })
})

it("an artifact that keeps being replaced is always read as one version or the other", async () => {
  const repo = guardedRepo()
  const versions = [1, 2].map((count) =>
    JSON.stringify(artifact({ fragileFiles: [A, B].slice(0, count), padding: "x".repeat(count * 300_000) })),
  )
  repo.write({ "../0": versions[0], "../1": versions[1], [ARTIFACT]: versions[0] })
  const swap = `for (let n = 0; n < 1e6; n++) { fs.copyFileSync("../" + n % 2, "../next"); fs.renameSync("../next", "${ARTIFACT}") }`
  const { call } = await mcpClient(repo)
  const { child, done } = started(repo, ["-e", swap])
  const totals = new Set()
  for (let calls = 0; calls < 200 || (totals.size < 2 && calls < 20_000); calls++)
    totals.add((await call("workspace_list_fragile_files")).data?.total)
  child.kill()
  await done
  expect(totals).toEqual(new Set([1, 2]))
})

describe("a rename that is refused because the file is in use, as on Windows", () => {
  const recordWith = (refusals) => {
    const repo = guardedRepo().write({
      "../busy.cjs": `const fs = require("fs"), { renameSync } = fs
        let left = ${refusals}
        fs.renameSync = (...args) => { if (left-- > 0) throw Object.assign(new Error("in use"), { code: "EPERM" }); renameSync(...args) }`,
    })
    const { code } = repo.wjson(["record", C, "--reason", "r"], { env: { NODE_OPTIONS: "--require ../busy.cjs" } })
    return [code, repo.git("status", "--porcelain")]
  }

  it("is tried again", () => expect(recordWith(3)).toEqual([0, `M ${ARTIFACT}`]))
  it("fails in the end, with nothing changed", () => expect(recordWith(Infinity)).toEqual([1, ""]))
})

describe("killed half-way through each write in turn", () => {
  const KILLER = `
    const fs = require("fs")
    let left = Number(process.env.KILL_AT)
    for (const name of ["writeFileSync", "renameSync", "rmSync"]) {
      const real = fs[name]
      fs[name] = (...args) => {
        if (left-- > 0) return real(...args)
        if (name === "writeFileSync") real(args[0], args[1].slice(0, args[1].length / 2))
        process.kill(process.pid, "SIGKILL")
      }
    }`

  const survives = (prepare, args, check) => {
    let kills = 0
    for (; ; kills++) {
      const repo = prepare().write({ "../killer.cjs": KILLER })
      if (repo.run("node", ["--require", "../killer.cjs", CLI, ...args], { env: { KILL_AT: `${kills}` } }).code === 0)
        break
      check(repo)
      expect(repo.wjson(args).code).toBe(0)
      expect(repo.git("status", "--porcelain", "-uall")).not.toMatch(/\.(tmp|lock)$/m)
    }
    expect(kills).toBeGreaterThan(2)
  }

  it.each([[["record", C, "--reason", "r"]], [["waive", A, "--partner", B, "--reason", "r"]], [["mine"]]])(
    "%j loses no rule, and can be run again",
    (args) => {
      survives(guardedRepo, args, (repo) =>
        expect(JSON.parse(repo.read(ARTIFACT)).manual.fragileFiles[0]).toEqual(RULES.fragileFiles[0]),
      )
    },
  )

  it("install and uninstall leave a valid config, whose hook has its runtime", () => {
    const configured = () => guardedRepo(RULES, { ".codex/config.toml": 'model = "m"\n' })
    const check = (repo) => {
      const { model, hooks } = parse(repo.read(".codex/config.toml"))
      expect(model).toBe("m")
      expect(hooks === undefined || repo.has(".codex/wjson/hook.cjs")).toBe(true)
    }
    const installed = () => {
      const repo = configured()
      repo.wjson(["install", "--with-hook"])
      return repo
    }
    survives(configured, ["install", "--with-hook"], check)
    survives(installed, ["uninstall"], check)
  })

  it("the hook's own state causes no crash and no false deny", () => {
    for (let kills = 0; kills < 6; kills++) {
      const repo = guardedRepo().write({ "../killer.cjs": KILLER })
      conversation(repo, "s", { env: { NODE_OPTIONS: "--require ../killer.cjs", KILL_AT: `${kills}` } }).prompt()
      const talk = conversation(repo, "s")
      talk.prompt()
      repo.write({ [B]: "x" })
      expect(talk.edit(A).kind).toBe("advice")
      expect(talk.stop().code).toBe(0)
    }
  })
})

describe("past a limit, under a memory cap, the refusal names it", () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=160" }

  it("for the artifact's size", () => {
    const repo = guardedRepo()
    Fs.truncateSync(repo.path(ARTIFACT), 2 ** 32)
    expect(editWith(repo, env)).toMatchObject(advice(/limit of 32 MiB/))
    expect(repo.wjson(["check", A], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("limit of 32 MiB"),
    })
  })

  it.each([
    ["closed", `{"manual":${"[".repeat(5e6)}${"]".repeat(5e6)}}`],
    ["left open", "[".repeat(1e7)],
  ])("for its nesting, %s", (_, text) => {
    expect(editWith(guardedRepo().write({ [ARTIFACT]: text }), env)).toMatchObject(advice(/limit of 64 levels/))
  })

  it("and a large file that is simply not JSON names its line", () => {
    expect(editWith(guardedRepo().write({ [ARTIFACT]: "not json\n".repeat(3e6) }), env)).toMatchObject(
      advice(/line 1, column 1/),
    )
  })

  it("for the event's size", () => {
    expect(outcome(guardedRepo().run("bash", ["-c", 'yes | node "$0"', HOOK_SCRIPT], { env }))).toMatchObject(
      advice(/limit of 32 MiB/),
    )
  })

  it("for the paths in a change", () => {
    const repo = guardedRepo()
    const patch = `*** Begin Patch\n${Array.from({ length: 100_001 }, (_, index) => `*** Delete File: f${index}\n`).join("")}*** End Patch`
    expect(hook(repo, editEvent(repo.root, patch), { env })).toMatchObject(advice(/limit of 100,000 paths/))
  })

  it("but a patch of very many lines is simply judged", () => {
    const repo = guardedRepo()
    const patch = `*** Begin Patch\n*** Update File: ${A}\n${"+\n".repeat(8e6)}+x\n*** End Patch`
    expect(hook(repo, editEvent(repo.root, patch), { env }).code).toBe(2)
  })
})
