import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { A, ARTIFACT, artifact, B, C, CLI, edit, emptyRepo, guardedRepo, RULES, started } from "../support/fixtures.ts"

const manualOf = (repo) => JSON.parse(repo.read(ARTIFACT)).manual

describe("record", () => {
  it("creates the artifact, with a triple that verifies", () => {
    const repo = emptyRepo()
    repo.commit("Revert rounding", { "src/[id] a.ts": "", [B]: "" })
    const ran = repo.wjson(
      ["record", "[id] a.ts", "--reason", "why", "--partner", "b.ts", "--commit", "HEAD", "--note", "paged at night"],
      { cwd: "src" },
    )
    expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining("is denied") })
    expect(repo.wjson(["check", "src/[id] a.ts", "--verify"])).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/VERIFIED[\s\S]*Revert rounding" \[reproduced\]/),
    })
    expect(repo.wjson(["validate"]).stdout).toContain("0 errors, 0 warnings")
  })

  it("cites a merge that brought the change in", () => {
    const repo = guardedRepo({})
    repo.git("switch", "-qc", "fix")
    repo.commit("fix", { [A]: "x" })
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "fix")
    const citing = (file) => repo.wjson(["record", file, "--reason", "broke", "--commit", "HEAD"]).code
    expect(citing(A)).toBe(0)
    expect(citing(B)).toBe(1)
    expect(repo.wjson(["check", A, "--verify"]).stdout).toContain("tier VERIFIED")
  })

  it("says when the new group also binds an evidenced partner", () => {
    const { stdout } = guardedRepo().wjson(["record", C, "--reason", "mirrors a", "--partner", A])
    expect(stdout).toContain(`a change to ${A} without ${C} is denied`)
  })

  it("adds to an entry without losing any of it, and does nothing the second time", () => {
    const repo = guardedRepo({
      fragileFiles: [{ path: A, reason: "old", evidence: "lone", owner: "payments" }],
      coChangePatterns: [{ files: [B, A] }],
    })
    const record = () => repo.wjson(["record", A, "--reason", "new", "--note", "more", "--partner", B, "--partner", C])
    record()
    expect(manualOf(repo)).toEqual({
      fragileFiles: [{ path: A, reason: "old; new", evidence: ["lone", { claim: "more" }], owner: "payments" }],
      coChangePatterns: [{ files: [B, A] }, { files: [A, C] }],
    })
    const once = repo.read(ARTIFACT)
    record()
    expect(repo.read(ARTIFACT)).toBe(once)
  })

  it.each([
    [["typo.ts", "--reason", "r"], "does not exist"],
    [[A, "--reason", " "], "reason"],
    [[A, "--reason", "r", "--partner", A], "its own partner"],
    [[A, "--reason", "r", "--partner", "../outside"], "not a file under"],
    [[A, "--reason", "r", "--commit", "nope"], "names no commit"],
    [[A, "--reason", "r", "--commit", "HEAD"], "does not change"],
  ])("refuses %j", (args, cause) => {
    const repo = guardedRepo()
    repo.commit("elsewhere", { [C]: "x" })
    expect(repo.wjson(["record", ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) })
    expect(repo.git("status", "--porcelain")).toBe("")
  })

  it.each(['{"projects": {}}', '{"manual": {', '{"manual": {"fragileFiles": {}}}'])("leaves %s as it is", (text) => {
    const repo = guardedRepo(RULES, { [ARTIFACT]: text })
    expect(repo.wjson(["record", A, "--reason", "r"]).code).toBe(1)
    expect(repo.git("status", "--porcelain")).toBe("")
  })

  it("loses nothing when many run at once", async () => {
    const names = Array.from({ length: 10 }, (_, index) => `f${index}`)
    const repo = emptyRepo().write(Object.fromEntries(names.map((name) => [name, ""])))
    const runs = await Promise.all(names.map((name) => started(repo, [CLI, "record", name, "--reason", "r"]).done))
    expect(runs.map(({ code }) => code)).toEqual(names.map(() => 0))
    expect(
      manualOf(repo)
        .fragileFiles.map(({ path }) => path)
        .sort(),
    ).toEqual(names)
    expect(Fs.readdirSync(repo.path(".agents"))).toEqual(["workspace.json"])
  })
})

describe("waive", () => {
  const waive = (repo, ...more) => repo.wjson(["waive", A, "--partner", B, "--reason", "comment only", ...more])
  const daysLeft = (repo) =>
    manualOf(repo).waivers.map(({ expires }) => Math.round((Date.parse(expires) - Date.now()) / 86_400_000))

  it("turns the deny into a warning that cites it, for 7 days unless told otherwise", () => {
    const repo = guardedRepo()
    waive(repo)
    expect(edit(repo, A)).toMatchObject({
      code: 0,
      text: expect.stringMatching(/^CAUTION.*src\/b\.ts is waived until \d{4}-\d\d-\d\d: "comment only"/),
    })
    expect(daysLeft(repo)).toEqual([7])
    waive(repo, "--days", "30")
    expect(daysLeft(repo)).toEqual([30])
    expect(waive(repo, "--days", "0").code).toBe(1)
  })

  it("keeps every other byte, the mode and a link", () => {
    const before =
      `\uFEFF// ours\n${JSON.stringify(artifact(RULES), null, "\t").replace('"coChangePatterns"', '/* why */ "coChangePatterns"')}`.replaceAll(
        "\n",
        "\r\n",
      )
    const repo = guardedRepo().write({ [ARTIFACT]: null, "real.json": before })
    Fs.symlinkSync("../real.json", repo.path(ARTIFACT))
    Fs.chmodSync(repo.path("real.json"), 0o640)
    waive(repo)
    expect(repo.read("real.json")).toMatch(/,\r\n\t\t"waivers": \[\r\n\t\t\t\{\r\n/)
    expect(repo.read("real.json").replace(/,\r\n\t\t"waivers": \[[^\]]*\]/, "")).toBe(before)
    expect(Fs.statSync(repo.path("real.json")).mode & 0o777).toBe(0o640)
  })
})

describe("validate", () => {
  it("lists every problem with its line, pointer and remedy", () => {
    const text = [
      '{ "manual": {',
      '"fragileFiles": [],',
      '"fragileFiles": [',
      '{"path": "src/gone.ts"},',
      '{"path": "src/*.ts"},',
      '{"path": "src\\\\a.ts", "evidence": [{"claim": "c", "command": "git push", "output": "pushed"}]}],',
      `"waivers": [{"path": "${A}", "partner": "${B}", "reason": "r", "expires": "2020-01-01"}]`,
      '}, "generated": {}, "agents": {}, "health": {} }',
    ].join("\n")
    const { code, stdout } = guardedRepo(RULES, { [ARTIFACT]: text }).wjson(["validate"])
    expect(code).toBe(1)
    expect(stdout.match(/^\S+:\d+:\d+: .*(?=\n {2}\S)/gm)).toEqual(
      [
        /:3:17: error: \/manual\/fragileFiles is given twice/,
        /:4:1: error: \/manual\/fragileFiles\/0 "src\/gone\.ts" is a dead path/,
        /:5:1: error: .*patterns are not supported/,
        /:6:1: warning: .*is read as "src\/a\.ts"/,
        /:6:\d+: warning: .*can never be verified/,
        /:7:13: warning: .*expired on 2020-01-01/,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
  })

  it("says why a name that looks right is dead, and check says that it skipped it", () => {
    const repo = guardedRepo(
      { ...RULES, coChangePatterns: [{ files: [A, "café.md".normalize("NFD")] }] },
      { "café.md": "" },
    )
    expect(repo.wjson(["validate"]).stdout).toContain("how an accent is encoded")
    expect(repo.wjson(["check", A])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("do not exist were skipped"),
    })
  })

  it("names nested artifacts, and fails for a broken one", () => {
    const repo = guardedRepo(RULES, { [`pkg/${ARTIFACT}`]: artifact() })
    expect(repo.wjson(["validate"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`pkg/${ARTIFACT} (judges the files under its own folder)`),
    })
    expect(repo.write({ [`pkg/${ARTIFACT}`]: "{" }).wjson(["validate"]).code).toBe(1)
  })
})
