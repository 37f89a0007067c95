import { describe, expect, it } from "vitest"
import { A, ARTIFACT, B, C, patchOf } from "../support/fixtures.ts"
import { after, finish, MODELS, patch, shell, wired } from "./harness.ts"

const UNSANDBOXED = { sandbox: ["--sandbox", "danger-full-access"] }
const sed = (file) => shell(`sed -i '1s/$/!/' ${file}`)

describe.each([
  ["hook process", []],
  ["resident server", ["--resident"]],
])("with the %s", (_, flags) => {
  it.each([
    ["an earlier patch", patch(patchOf(B))],
    ["the shell", sed(B)],
    ["a commit", shell(`echo more >> ${B} && git commit -qam partner`)],
  ])("a partner changed first by %s is covered", async (_, first) => {
    const { repo, codex } = await wired({ flags })
    const { heard, continuations } = await codex.exec([patch(patchOf(A)), first, patch(patchOf(A))], UNSANDBOXED)
    expect(heard[0]).toContain("BLOCK")
    expect(heard[2]).not.toContain("BLOCK")
    expect(repo.read(A)).toBe("a\n// edited\n")
    expect(continuations).toEqual([])
  })
})

it.each(Object.entries(MODELS))("in %s, sed -i continues the turn once, and never loops", async (_, model) => {
  const { codex } = await wired({ model })
  const { continuations, requests } = await codex.exec([sed(A)])
  expect(continuations).toHaveLength(1)
  expect(continuations[0]).toContain("Missing partners: src/b.ts")
  expect(continuations[0]).toContain("Never make a token edit")
  expect(requests).toHaveLength(3)
})

it("a shell write after a deny is caught, and the agent can then finish the change", async () => {
  const { repo, codex } = await wired()
  const { heard, continuations } = await codex.exec([
    patch(patchOf(A)),
    shell(`echo x >> ${A}`),
    finish,
    patch(patchOf(B)),
  ])
  expect(heard[0]).toContain("BLOCK")
  expect(continuations).toEqual([heard[2]])
  expect(repo.read(B)).toContain("edited")
})

it("a partner that was edited and then restored is missing", async () => {
  const { codex } = await wired()
  const { continuations } = await codex.exec([patch(patchOf(A, B)), shell(`echo b > ${B}`)])
  expect(continuations[0]).toContain("Missing partners: src/b.ts")
})

it("the user's own dirty file is not held against the agent, nor is a turn that only answers", async () => {
  const { repo, codex } = await wired()
  repo.write({ [A]: "the user's work\n" })
  const first = await codex.exec([patch(patchOf(C))])
  const second = await codex.exec([], { resume: first.thread })
  expect([first.requests.length, second.requests.length]).toEqual([2, 1])
})

it("files that arrive with a branch switch are not the agent's", async () => {
  const { repo, codex } = await wired()
  repo.git("switch", "-qc", "other")
  repo.commit("someone else's", { [A]: "theirs\n" })
  repo.git("switch", "-q", "main")
  const { continuations } = await codex.exec([shell("git switch other")], UNSANDBOXED)
  expect(repo.read(A)).toBe("theirs\n")
  expect(continuations).toEqual([])
})

it("a partner committed in one turn still covers an edit in the next", async () => {
  const { repo, codex } = await wired()
  const first = await codex.exec([patch(patchOf(B))])
  repo.commit("the user commits it")
  const second = await codex.exec([patch(patchOf(A))], { resume: first.thread })
  expect(repo.read(A)).toContain("edited")
  expect(second.continuations).toEqual([])
})

it("the sandbox stops the agent's own waiver, and the same command run by a person lets the patch land", async () => {
  const { repo, codex } = await wired()
  const denied = await codex.exec([patch(patchOf("a.ts"))], { cwd: "src" })
  const command = /node \S+ waive .*"<why>"/.exec(denied.heard[0])[0].replace("<why>", "comment only")
  const before = repo.read(ARTIFACT)
  const attempt = await codex.exec([shell(command, { workdir: repo.path("src"), login: false })])
  expect(attempt.heard[0]).toContain("read-only")
  expect(repo.read(ARTIFACT)).toBe(before)

  const approve = () => expect(repo.run("bash", ["-c", command], { cwd: "src" }).code).toBe(0)
  const { heard, continuations } = await codex.exec([after(approve, patch(patchOf("a.ts")))], { cwd: "src" })
  expect(heard[0]).toMatch(/CAUTION.*src\/b\.ts is waived until .*"comment only"/)
  expect(repo.read(A)).toContain("edited")
  expect(continuations).toEqual([])
})

it("a turn that empties the artifact is told so, and judged by the rules it began with", async () => {
  const { repo, codex } = await wired()
  const { heard, continuations } = await codex.exec(
    [shell(`echo '{"manual":{}}' > ${ARTIFACT}`), patch(patchOf(A))],
    UNSANDBOXED,
  )
  expect(heard[1]).toContain("BLOCK")
  expect(continuations[0]).toContain("src/a.ts is no longer recorded as fragile")
  expect(repo.read(A)).toBe("a\n")
})

it("a resident server killed in mid-turn cannot hide an incomplete change", async () => {
  const { repo, codex } = await wired({ flags: ["--resident"] })
  // The server that this test's Codex started writes down its own id.
  repo.write({
    "../pid.cjs": `if (process.execArgv.join().includes("server.cjs")) require("fs").writeFileSync(${JSON.stringify(repo.path("../pid"))}, String(process.pid))`,
  })
  const args = ["-c", `mcp_servers.workspacejson.env.NODE_OPTIONS="--require ${repo.path("../pid.cjs")}"`]
  const kill = () => process.kill(Number(repo.read("../pid")), "SIGKILL")
  const { heard, continuations, requests } = await codex.exec([patch(patchOf(A)), after(kill, patch(patchOf(A)))], {
    args,
  })
  expect(heard[0]).toContain("BLOCK")
  expect(repo.read(A)).toContain("edited")
  expect(continuations[0]).toContain("Missing partners: src/b.ts")
  expect(JSON.stringify(requests)).not.toContain("pre_edit_check")
})
