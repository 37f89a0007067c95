import { createRequire } from "node:module"
import { describe, expect, it } from "vitest"
import { A, ARTIFACT, artifact, B, C, CLI, emptyRepo, guardedRepo, RULES } from "../support/fixtures.ts"

const check = (repo, ...args) => repo.wjson(["check", ...args])
const failure = (cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) })
const onBranch = (repo = guardedRepo()) => {
  repo.git("switch", "-qc", "topic")
  return repo
}

it("judges paths from the current folder, with exit codes 0 and 2", () => {
  const repo = guardedRepo()
  expect(repo.wjson(["check", "a.ts"], { cwd: "src" })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("waive a.ts --partner b.ts"),
  })
  expect(check(repo, A, B).code).toBe(0)
  expect(check(repo, A, B, "--fail-on", "warn").code).toBe(2)
  expect(check(repo, "src\\a.ts").code).toBe(2)
  expect(check(repo, "src/typo.ts")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/No such file[\s\S]*not an approval/),
  })
})

it("exits 1 when it cannot judge", () => {
  const repo = guardedRepo()
  expect(check(repo, "--nope")).toMatchObject(failure("--nope"))
  expect(check(repo, "--staged", "--base", "main")).toMatchObject(failure("only one of"))
  expect(check(repo, "--base", "0".repeat(40))).toMatchObject(failure("first push"))
  expect(check(repo, "src")).toMatchObject(failure("is a folder"))
  expect(check(repo, "/elsewhere/a.ts")).toMatchObject(failure("No .agents/workspace.json"))
  expect(check(repo, "--base", "nope")).toMatchObject(failure("names no commit"))
  expect(check(repo, "--base=--output=x")).toMatchObject(failure("names no commit"))
  expect(check(repo.write({ [ARTIFACT]: "{\n!" }))).toMatchObject(failure("line 2"))
  expect(check(repo.write({ [ARTIFACT]: "{}" }))).toMatchObject(failure("not a workspace.json artifact"))
  expect(check(repo.write({ [ARTIFACT]: null }))).toMatchObject(failure("wjson init"))
  expect(check(repo.write({ ".git": null }))).toMatchObject(failure("not in a git repository"))
})

it("says when the current folder is gone", () => {
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$0" "$1" check'
  expect(guardedRepo().run("sh", ["-c", script, process.execPath, CLI])).toMatchObject(
    failure(/^wjson: The current folder no longer exists.*\n$/),
  )
})

it("says when git refuses a repository that another user owns", () => {
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }
  for (const command of [["check", "--base", "main"], ["mine"], ["init"]])
    expect(guardedRepo().wjson(command, { env })).toMatchObject(failure("another user owns.*safe.directory"))
})

it("judges the working tree and the index apart", () => {
  const repo = guardedRepo()
  const codes = () => [check(repo).code, repo.wjson(["check", "--staged"], { cwd: "src" }).code]
  expect(codes()).toEqual([0, 0])
  repo.write({ [A]: "x" })
  expect(codes()).toEqual([2, 0])
  repo.write({ [B]: "x" }).git("add", A)
  expect(codes()).toEqual([0, 2])
})

it("judges only a merge's own changes in the index", () => {
  const repo = onBranch()
  repo.commit("theirs", { [A]: "x" })
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "--no-commit", "topic")
  expect(check(repo, "--staged").code).toBe(0)
  repo.write({ [A]: "mine" }).git("add", A)
  expect(check(repo, "--staged").code).toBe(2)
})

it("sees a partner that changed inside a submodule", () => {
  const repo = guardedRepo({ ...RULES, coChangePatterns: [[A, `vendor/${C}`]] })
  repo.git("submodule", "add", "-q", guardedRepo().root, "vendor")
  repo.commit("vendor")
  expect(check(repo.write({ [A]: "x" })).code).toBe(2)
  expect(check(repo.write({ [`vendor/${C}`]: "x" })).code).toBe(0)
})

it("takes a submodule that has moved for a change to the partner in it", () => {
  const repo = guardedRepo({ ...RULES, coChangePatterns: [[A, `vendor/${C}`]] })
  repo.git("submodule", "add", "-q", guardedRepo().root, "vendor")
  repo.commit("vendor")
  onBranch(repo)
    .write({ [A]: "x" })
    .git("add", A)
  expect(check(repo, "--staged").code).toBe(2)
  repo.at("vendor").commit("partner", { [C]: "x" })
  expect(check(repo).code).toBe(0)
  expect(check(repo, "--staged").code).toBe(2)
  repo.git("commit", "-qm", "without the submodule")
  expect(check(repo, "--base", "main").code).toBe(2)
  repo.commit("with it")
  expect(check(repo, "--base", "main").code).toBe(0)
})

it("lets a partner outside a sparse checkout be waived, and does not call it dead", () => {
  const repo = guardedRepo({ ...RULES, coChangePatterns: [[A, "docs/a.md"]] }, { "docs/a.md": "" })
  repo.git("sparse-checkout", "set", "src", ".agents")
  repo.write({ [A]: "x" }).git("add", A)
  expect(check(repo, "--staged").code).toBe(2)
  expect(repo.wjson(["validate"]).code).toBe(0)
  expect(repo.wjson(["waive", A, "--partner", "docs/a.md", "--reason", "no change in behaviour"]).code).toBe(0)
  expect(check(repo, "--staged").code).toBe(0)
})

it("names the work that it leaves out, where that explains the verdict", () => {
  const repo = onBranch().write({ [A]: "x", [B]: "x", [C]: "x" })
  expect(check(repo, "--base", "main").stdout).toContain(`Not committed, so not counted: ${A}, ${B}, ${C}.`)
  repo.git("add", A)
  expect(check(repo, "--staged").stdout).toContain(`Not staged, so not counted: ${B}.`)
  repo.git("add", B)
  expect(check(repo, "--staged").stdout).not.toContain("Not staged")
})

it("works before the first commit", () => {
  const repo = emptyRepo().write({ [ARTIFACT]: artifact(RULES), [A]: "", [B]: "" })
  repo.git("add", A)
  expect(check(repo).code).toBe(0)
  expect(check(repo, "--staged").code).toBe(2)
  expect(check(repo, "--base", "main")).toMatchObject(failure("no commits yet"))
})

it("passes a monorepo change outside every package that has rules, and says so", () => {
  const repo = emptyRepo()
  repo.commit("start", { [`pkg/${ARTIFACT}`]: artifact(RULES), [`pkg/${A}`]: "", [`pkg/${B}`]: "" })
  expect(check(repo.write({ "README.md": "" }))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Not judged"),
  })
  expect(check(repo.write({ [`pkg/${A}`]: "x" })).code).toBe(2)
})

describe("--base", () => {
  it.each([
    ["a rename", (repo) => repo.git("mv", A, "src/z.ts")],
    ["a deletion", (repo) => repo.git("rm", "-q", A)],
  ])("sees %s", (_, act) => {
    const repo = onBranch()
    act(repo)
    repo.commit("change")
    expect(check(repo, "--base", "main").code).toBe(2)
  })

  it("tells the reviewer of a rule that a rename strands, and not of one that follows it", () => {
    const repo = onBranch()
    repo.git("mv", A, "src/z.ts")
    repo.commit("rename", { [B]: "x" })
    expect(check(repo, "--base", "main").stdout).toMatch(/REVIEW: .*src\/a.ts is gone, so its rules no longer fire/)
    const annotations = check(repo, "--base", "main", "--format", "github").stdout
    expect(annotations).toMatch(/file=src\/z.ts,line=1,title=wjson fragile-file[\s\S]*src\/a.ts is now src\/z.ts/)
    repo.commit("follow", { [ARTIFACT]: repo.read(ARTIFACT).replaceAll(A, "src/z.ts") })
    expect(check(repo, "--base", "main")).toMatchObject({ code: 0, stdout: expect.not.stringContaining("REVIEW") })
    repo.commit("the rule now names the wrong file", { [A]: "a\n" })
    expect(check(repo, "--base", "main").stdout).toContain("no longer recorded as fragile")
  })

  it("takes any file name, and offers a waiver command that runs", () => {
    const [file, partner] = ["-dócs/it's a\n$(file).md", "docs/café.md"]
    const repo = onBranch(
      guardedRepo(
        { fragileFiles: [{ path: file, evidence: "e" }], coChangePatterns: [[file, partner]] },
        { [file]: "", [partner]: "" },
      ),
    )
    repo.commit("change", { [file]: "x" })
    const denied = check(repo, "--base", "main")
    expect(denied.code).toBe(2)
    const [command] = /node .* waive .*/.exec(denied.stdout)
    expect(repo.run("bash", ["-c", command])).toMatchObject(failure("Replace <why>"))
    expect(repo.run("bash", ["-c", command.replace("<why>", "only words")]).code).toBe(0)
    expect(check(repo, "--base", "main")).toMatchObject({
      code: 2,
      stdout: expect.stringContaining(`Not committed, so not counted: ${ARTIFACT}.`),
    })
    repo.commit("waive")
    expect(check(repo, "--base", "main")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("REVIEW: Waiver added on this branch"),
    })
  })

  it.each([
    ["empties the artifact", { [ARTIFACT]: "{}" }, "removed or made unusable"],
    ["deletes the artifact", { ".agents": null }, "removed or made unusable"],
    ["drops the rule", { [ARTIFACT]: artifact() }, "no longer recorded as fragile"],
    ["adds a nearer artifact", { [`src/${ARTIFACT}`]: artifact() }, "is new on this branch"],
  ])("still denies a branch that %s", (_, files, told) => {
    const repo = onBranch()
    repo.commit("change", { [A]: "x", ...files })
    expect(check(repo, "--base", "main")).toMatchObject({ code: 2, stdout: expect.stringContaining(told) })
  })

  it("judges the branch's own commits by the base's newest rules", () => {
    const repo = onBranch(guardedRepo({}))
    repo.commit("change", { [A]: "x" })
    repo.git("switch", "-q", "main")
    repo.commit("rules, and a partner edit of main's own", { [ARTIFACT]: artifact(RULES), [B]: "x" })
    repo.git("switch", "-q", "topic")
    expect(check(repo, "--base", "main")).toMatchObject({ code: 2, stdout: expect.not.stringContaining("REVIEW") })
  })

  it("fails a branch that breaks the artifact, and a shallow clone with no merge base", () => {
    const repo = onBranch()
    repo.commit("change", { [ARTIFACT]: "{" })
    expect(check(repo, "--base", "main")).toMatchObject(failure("malformed"))
    repo.git("clone", "-q", "--depth", "1", "--no-single-branch", `file://${repo.root}`, "../shallow")
    expect(check(repo.at("../shallow"), "--base", "origin/main")).toMatchObject(
      failure("no merge base.*fetch-depth: 0"),
    )
  })
})

describe("artifact text stays text", () => {
  const name = "a,b:c%.ts"
  const reason = "100%\n::error::forged [link](x) {0} \x1b[31m\u202e"
  const hostile = () =>
    guardedRepo(
      { fragileFiles: [{ path: name, reason, evidence: "e" }], coChangePatterns: [[name, C]] },
      { [name]: "" },
    )
  const formatted = (format) => {
    const { code, stdout } = check(hostile(), name, "--format", format)
    expect(code).toBe(2)
    expect(stdout).not.toContain("\x1b")
    expect(stdout).not.toContain("\u202e")
    return stdout
  }

  it("in text and JSON", () => {
    expect(formatted("text")).not.toMatch(/^\s*::/m)
    expect(JSON.parse(formatted("json")).assessments[0].reason).toBe(reason)
  })

  it("in GitHub annotations", () => {
    expect(formatted("github").match(/^::.*/gm)).toEqual([
      expect.stringMatching(/^::error file=a%2Cb%3Ac%25\.ts,title=wjson missing-partner::BLOCK.*100%25/),
    ])
  })

  it("in Markdown", () => {
    const outsideCode = formatted("markdown").replace(/(`+).*?\1/g, "")
    expect(outsideCode).toContain("**BLOCK [tier OBSERVED]:**")
    expect(outsideCode).not.toMatch(/forged|link|%|<why>/)
  })

  it("in SARIF, which its published schema accepts", () => {
    const fromSarif = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"))
    const validate = new (fromSarif("ajv"))({ schemaId: "auto", validateSchema: false }).compile({
      ...fromSarif("./schemas/sarif-2.1.0-rtm.5.json"),
      $schema: undefined,
    })
    const log = JSON.parse(formatted("sarif"))
    const isValid = validate(log)
    expect(validate.errors).toBeNull()
    expect(isValid).toBe(true)
    expect(validate({ ...log, runs: [{}] })).toBe(false)
    for (const rule of log.runs[0].tool.driver.rules)
      expect(rule).toMatchObject({ fullDescription: { text: expect.any(String) }, help: { text: expect.any(String) } })
    expect(log.runs[0].results).toMatchObject([
      { level: "error", message: { text: expect.stringContaining("\\[link\\](x) {{0}}") } },
    ])
  })
})

it("gives a slow reader all of a large result, and keeps its exit code if the reader leaves", () => {
  const names = Array.from({ length: 3_000 }, (_, index) => `file-${index}`)
  const piped = (reader) =>
    guardedRepo().run("bash", [
      "-c",
      `set -o pipefail; node "$0" check --format json "$@" | ${reader}`,
      CLI,
      A,
      ...names,
    ])
  // Reading a few bytes at a time keeps the pipe full.
  expect(JSON.parse(piped("dd bs=16").stdout).assessments).toHaveLength(3_001)
  expect(piped("head -c 1")).toEqual({ code: 2, stdout: "{", stderr: "" })
})

it("takes a flag's value that starts with a dash, and otherwise gives one message", () => {
  const repo = guardedRepo()
  expect(repo.wjson(["waive", A, "--partner", B, "--reason", "-1 regress"]).code).toBe(0)
  expect(check(repo, A).stdout).toContain('"-1 regress"')
  expect(check(repo, "--base", "--nope")).toMatchObject(failure(/^wjson: --base needs a value.*\nSee .*\n$/))
  expect(check(repo, "-xyz")).toMatchObject(failure(/^wjson: Unrecognized flag.*\nSee .*\n$/))
})

it("names the sparse checkout that hides the artifact", () => {
  const repo = guardedRepo()
  repo.git("sparse-checkout", "set", "src")
  for (const args of [[A], [], ["--staged"]])
    expect(check(repo, ...args)).toMatchObject(failure(/sparse checkout leaves it out.*sparse-checkout add \.agents\n/))
})

it("offers the nearest name for a path that does not exist, but not for one that was deleted", () => {
  const repo = guardedRepo(RULES, { "src/checkout.ts": "", "lib/checkout.ts": "" })
  expect(check(repo, "src/chekout.ts").stdout).toContain("nearest name to src/chekout.ts is src/checkout.ts.")
  expect(check(repo.write({ "src/checkout.ts": null }), "src/checkout.ts").stdout).not.toMatch(/No such|nearest/)
})
