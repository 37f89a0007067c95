import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import * as Diff from "../../src/domain/change/Diff.ts"
import { editedLine } from "../../src/programs/cli/check/Annotations.ts"
import { inline } from "../../src/programs/cli/check/Markdown.ts"
import { BLOCKED, recipe, tryCommit, withRuntime } from "../gate/recipes.ts"
import {
  A,
  ARTIFACT,
  artifact,
  B,
  C,
  CLI,
  edit,
  editEvent,
  emptyRepo,
  guardedRepo,
  hook,
  mcpClient,
  PROJECT,
  patchOf,
  RULES,
} from "../support/fixtures.ts"

const check = (repo, ...args) => repo.wjson(["check", ...args])
const failure = (cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) })
const refused = (output = BLOCKED) => ({ code: 1, output: expect.stringMatching(output) })
const onBranch = (repo = guardedRepo()) => {
  repo.git("switch", "-qc", "topic")
  return repo
}
const numbered = (amount, edits = {}) =>
  Array.from({ length: amount }, (_, index) => edits[index + 1] ?? `line ${index + 1}\n`).join("")

describe("the manual's git hook", () => {
  const install = (repo) => repo.run("sh", ["-c", recipe("### With git alone")], { cwd: "src" }).code
  const hooked = () => {
    const repo = withRuntime()
    expect(install(repo)).toBe(0)
    return repo
  }

  it("stops a real commit, and replaces no hook", () => {
    const repo = hooked()
    const commit = (files) => repo.write(files).run("git", ["commit", "-am", "change"], { cwd: "src" })
    expect(commit({ [A]: "x" })).toMatchObject({ code: 1, stderr: expect.stringContaining("BLOCK") })
    expect(commit({ [B]: "x" }).code).toBe(0)
    expect(commit({ ".codex": null, [A]: "y" }).code).toBe(0)
    expect(install(repo.write({ ".git/hooks/pre-commit": "mine" }))).not.toBe(0)
    expect(repo.read(".git/hooks/pre-commit")).toBe("mine")
  })

  it("works beside a global core.hooksPath, whose hooks stay as they are and go on running", () => {
    const repo = withRuntime()
    const names = ["commit-msg", "pre-commit"]
    for (const name of names) {
      repo.write({ [`../home/hooks/${name}`]: `#!/bin/sh\necho ${name} >> ../ran\n` })
      Fs.chmodSync(repo.path(`../home/hooks/${name}`), 0o755)
    }
    repo.git("config", "--global", "core.hooksPath", "~/hooks")
    expect(install(repo)).toBe(0)
    expect(tryCommit(repo, { [A]: "x" })).toMatchObject(refused())
    expect(tryCommit(repo, { [B]: "x" }).code).toBe(0)
    expect(repo.read("../ran")).toBe("pre-commit\npre-commit\ncommit-msg\n")
    expect(Fs.readdirSync(repo.path("../home/hooks"))).toEqual(names)
    expect(repo.read("../home/hooks/pre-commit")).not.toContain("wjson")
  })

  it("lets an amend count the partner that its commit holds, and no other commit", () => {
    const repo = hooked()
    expect(tryCommit(repo, { [A]: "x", [B]: "x" }, { args: ["--date=1 hour ago"] }).code).toBe(0)
    expect(tryCommit(repo, { [A]: "y" })).toMatchObject(refused(/BLOCK[\s\S]*amend or a fixup/))
    expect(tryCommit(repo, {}, { args: ["--amend"] }).code).toBe(0)
    expect(tryCommit(repo, { [C]: "x" }, { args: ["--date=1 minute ago"] }).code).toBe(0)
    expect(tryCommit(repo, { [A]: "z" }, { args: ["--amend"] })).toMatchObject(refused())
  })

  it("offers a fixup a command that works, unless the partner's commit is merged", () => {
    const repo = hooked()
    tryCommit(repo, { [A]: "x", [B]: "x" })
    const both = repo.git("rev-parse", "--short", "HEAD")
    tryCommit(repo, { [C]: "x" })
    expect(tryCommit(repo, { [A]: "y" }).output).toContain(`git -c wjson.amends=${both} commit`)
    const fixup = (named) => repo.run("git", ["-c", `wjson.amends=${named}`, "commit", "--fixup", both])
    expect(fixup("nope").stderr).toContain("names no commit")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    expect(check(repo, "--staged").stdout).not.toContain("wjson.amends")
    expect(fixup(both).code).toBe(0)
  })
})

describe("the manual's CI jobs", () => {
  const stepsOf = (heading, marker) => recipe(heading).match(new RegExp(`(?<=^ +- ${marker})(?!if:|uses:).*`, "gm"))
  const [github, gitlab] = [stepsOf("### GitHub Actions", "run: "), stepsOf("### GitLab", "")]

  it("judge each kind of event with the base's runtime, despite export-ignore, and name no path on the runner", () => {
    const origin = withRuntime({ ".gitattributes": "/.codex export-ignore\n" })
    origin.git("clone", "-q", ".", "../runner/app")
    const [repo, base] = [onBranch(origin.at("../runner/app")), origin.git("rev-parse", "HEAD")]
    const RUNNER_TEMP = repo.at("../temp").root
    const run = (steps, event) =>
      repo.run("bash", ["-ec", steps.join("\n")], { env: { CI: "true", RUNNER_TEMP, TMPDIR: RUNNER_TEMP, ...event } })
    repo.commit("change", { [A]: "x", ".codex/wjson/wjson.cjs": "" })
    for (const [steps, event] of [
      [github, { GITHUB_BASE_REF: "main", BASE: "" }],
      [github, { GITHUB_BASE_REF: "", BASE: base }],
      [gitlab, { CI_DEFAULT_BRANCH: "main", CI_COMMIT_BRANCH: "topic", CI_COMMIT_BEFORE_SHA: "0".repeat(40) }],
      [gitlab, { CI_DEFAULT_BRANCH: "other", CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" }],
      [gitlab, { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main", CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base }],
      [gitlab, { CI_DEFAULT_BRANCH: "main", CI_COMMIT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: base }],
    ]) {
      const { code, stdout } = run(steps, event)
      expect(code).toBe(2)
      expect(stdout).toContain(`node .codex/wjson/wjson.cjs waive ${A}`)
    }
    expect(repo.git("status", "--short")).toBe("")
    repo.commit("partner", { [B]: "x" })
    expect(run(github, { GITHUB_BASE_REF: "main" }).code).toBe(0)
  })

  it("create no merge request pipeline on GitLab, which would stand in for the project's own", () => {
    const rules = recipe("### GitLab").match(/(?<=^ +- if: ).*/gm)
    expect(rules).toHaveLength(2)
    // GitLab sets this variable only in a branch pipeline.
    for (const rule of rules) expect(rule).toMatch(/^\$CI_COMMIT_BRANCH &&|&& \$CI_COMMIT_BRANCH ==/)
  })
})

describe("names that a hook manager appends", () => {
  it("do not narrow the index or a branch, and may be anything", () => {
    const repo = onBranch().write({ [A]: "x", [C]: "x" })
    repo.git("add", "--all")
    expect(check(repo, "--staged", C).code).toBe(2)
    repo.commit("change", { [B]: "x" })
    expect(check(repo, "--base", "main", "--", A, "src", "-x")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Named, but not changed in the branch, so not counted: src, -x."),
    })
  })

  it("are one batch of the staged files during a commit, and the whole change otherwise", () => {
    const repo = guardedRepo().write({ [A]: "x", [B]: "x" })
    repo.git("add", "--all")
    expect(repo.wjson(["check", A], { env: { GIT_INDEX_FILE: ".git/index" } }).code).toBe(0)
    expect(repo.wjson(["check", A], { env: { GIT_INDEX_FILE: "../no-such-index" } }).code).toBe(2)
    expect(check(repo, A)).toMatchObject({ code: 2, stdout: expect.stringContaining(`check --staged: ${B}.`) })
  })
})

describe("an artifact that the hook could not read", () => {
  const text = JSON.stringify(artifact({ ...RULES, note: "café" }))
  const BROKEN = [
    ["Latin-1", Buffer.from(text, "latin1"), "unreadable.*not UTF-8"],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "unreadable.*not UTF-8"],
    ["cut short", text.slice(0, -1), "malformed"],
  ]

  it.each([...BROKEN, ["too large", text + " ".repeat(2 ** 25), "unreadable.*limit of 32 MiB"]])(
    "fails the commit and the branch that bring it: %s",
    (_, content, cause) => {
      const repo = onBranch()
      repo.write({ [ARTIFACT]: content }).git("add", "--all")
      expect(edit(repo, A).text).toMatch(new RegExp(cause))
      repo.write({ [ARTIFACT]: text })
      expect(check(repo, "--staged")).toMatchObject(failure(cause))
      repo.git("commit", "-qm", "break")
      expect(check(repo, "--base", "main")).toMatchObject(failure(cause))
    },
  )

  it.each(BROKEN)("on the base fails every branch but the one that repairs it: %s", (_, content, cause) => {
    const repo = onBranch(guardedRepo(RULES, { [ARTIFACT]: content }))
    repo.commit("unrelated", { [C]: "x" })
    expect(check(repo, "--base", "main")).toMatchObject(failure(new RegExp(`(?=.*${cause}).* on "main"`)))
    repo.commit("repair", { [ARTIFACT]: text })
    expect(check(repo, "--base", "main")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Review the repair"),
    })
    repo.commit("the repaired rules apply", { [A]: "x" })
    expect(check(repo, "--base", "main").code).toBe(2)
  })

  it("fails a branch that breaks it through a link", () => {
    const repo = guardedRepo(RULES, { "rules.json": text })
    Fs.symlinkSync("../rules.json", repo.write({ [ARTIFACT]: null }).path(ARTIFACT))
    repo.commit("link")
    onBranch(repo).commit("break", { "rules.json": BROKEN[0][1] })
    expect(check(repo, "--base", "main")).toMatchObject(failure("unreadable on this branch"))
  })

  it("does not fail a branch that began while it was broken, once the base has repaired it", () => {
    const repo = guardedRepo(RULES, { [ARTIFACT]: "{" })
    repo.git("branch", "topic")
    repo.commit("repair", { [ARTIFACT]: text })
    repo.git("switch", "-q", "topic")
    repo.commit("change", { [A]: "x" })
    expect(check(repo, "--base", "main").code).toBe(2)
  })
})

it("--staged says when its rules differ from the staged ones, line ends aside", () => {
  const repo = guardedRepo().write({ [A]: "x" })
  repo.git("add", A)
  const told = (content) => check(repo.write({ [ARTIFACT]: content }), "--staged")
  expect(told(repo.read(ARTIFACT).replaceAll("\n", "\r\n")).stdout).not.toContain("differ")
  expect(told(artifact())).toMatchObject({ code: 0, stdout: expect.stringContaining(`staged ones: ${ARTIFACT}.`) })
  repo.git("add", ARTIFACT)
  expect(check(repo, "--staged").stdout).not.toContain("differ")
})

describe("an annotation", () => {
  it.each([
    ["an edit", { 30: "new\n" }, 30],
    ["an addition after a removal", { 5: "", 30: "new\n" }, 29],
    ["a removal", { 30: "" }, 30],
    ["a removal at the end", { 40: "" }, 39],
    ["no edit", {}, undefined],
  ])("for %s is on the diff", (_, edits, line) =>
    expect(editedLine(Diff.between(numbered(40), numbered(40, edits)))).toBe(line),
  )

  it("points at the edit, at the line that set a rule off, and at an added waiver or dismissal", () => {
    const manual = { ...RULES, needs: [{ path: C, partners: ["README.md"], ifAdded: "ERR_*" }] }
    const repo = onBranch(guardedRepo(manual, { [A]: numbered(40), [C]: numbered(40), "README.md": "" }))
    const excuses = {
      waivers: [{ path: B, partner: A, reason: "for now", expires: "2999-01-01" }],
      dismissals: [{ path: B, partner: C, reason: "chance" }],
    }
    repo.commit("change", {
      [A]: numbered(40, { 30: "new\n" }),
      [C]: numbered(40, { 2: "new\n", 20: "ERR_WALNUT\n" }),
      [ARTIFACT]: artifact({ ...manual, ...excuses }),
    })
    const lineOf = (text) => repo.read(ARTIFACT).split(text)[0].split("\n").length
    const places = [
      ["added-waiver", ARTIFACT, lineOf("for now")],
      ["added-dismissal", ARTIFACT, lineOf("chance")],
      ["missing-partner", A, 30],
      ["missing-partner", C, 20],
    ]
    const formatted = (format) => check(repo, "--base", "main", "--format", format).stdout
    const results = JSON.parse(formatted("sarif")).runs[0].results.map(
      ({ ruleId, locations: [{ physicalLocation }] }) => [
        ruleId,
        physicalLocation.artifactLocation.uri,
        physicalLocation.region.startLine,
      ],
    )
    expect(results).toEqual(places)
    expect(formatted("github").match(/file=.*?(?=::)/g)).toEqual(
      places.map(([rule, path, line]) => `file=${path},line=${line},title=wjson ${rule}`),
    )
    expect(JSON.parse(formatted("json")).ruleChanges).toMatchObject([{ artifact: ARTIFACT, ...excuses, waivers: [{}] }])
    expect(formatted("markdown")).toMatch(/For the reviewer\n\n- Waiver added.*\n- Dismissal added.*`"chance"`/)
  })
})

it.each([
  ["src/a.ts is fragile (recorded): 1,200 of 3%.", "`src/a.ts` is fragile (recorded): 1,200 of 3%."],
  ['says: "ask @team about `x`".', 'says: `` "ask @team about `x`" ``.'],
  ["__init__ (#12) <b> www.a.example", "`__init__` (`#12`) `<b>` `www.a.example`"],
])("Markdown keeps %s as text", (sentence, written) => expect(inline(sentence)).toBe(written))

describe("a command in a message", () => {
  const withWjsonIn = (repo, folder) => {
    Fs.symlinkSync(CLI, repo.at(folder).path("wjson"))
    return { PATH: `${repo.path(folder)}:${repo.env.PATH}` }
  }
  const program = (text) => /(wjson|node \S+) waive/.exec(text)?.[1]
  const OWN = expect.stringMatching(/^node .*\/dist\/wjson\.cjs$/)

  it("is wjson where that is on PATH, for check, the hook and the tools", async () => {
    const repo = guardedRepo()
    const env = withWjsonIn(repo, "../bin")
    const { call } = await mcpClient(repo, { env })
    const said = [
      repo.wjson(["check", A], { env }).stdout,
      hook(repo, editEvent(repo.root, patchOf(A)), { env }).text,
      (await call("workspace_assess_change", { paths: [A] })).text,
    ]
    expect(said.map(program)).toEqual(["wjson", "wjson", "wjson"])
  })

  it.each(["../npm/_npx/1a/node_modules/.bin", "../pre-commit/repo1/node_env-system/bin"])(
    "is the speaking runtime where only %s has wjson",
    (folder) => {
      const repo = guardedRepo()
      expect(program(repo.wjson(["check", A], { env: withWjsonIn(repo, folder) }).stdout)).toEqual(OWN)
    },
  )

  it("uses only the checkout for a reader on another machine", () => {
    const repo = guardedRepo()
    const inCi = () => repo.wjson(["check", "a.ts"], { cwd: "src", env: { CI: "true" } }).stdout
    expect(inCi()).toContain(` wjson waive ${A} --partner ${B}`)
    const linked = `node_modules/${JSON.parse(Fs.readFileSync(`${PROJECT}/package.json`, "utf8")).name}/dist/wjson.cjs`
    expect(program(check(repo.write({ [linked]: "" }), A, "--format", "sarif").stdout)).toBe(`node ${linked}`)
  })

  it("is the speaking runtime in the notes of check and the tools, but not in quoted text", async () => {
    const fragileFiles = [{ path: A, reason: "run wjson validate first" }]
    const repo = guardedRepo({ fragileFiles, coChangePatterns: [{ files: [A, "src/gone.ts"] }] })
    const { call } = await mcpClient(repo)
    const answer = await call("workspace_assess_change", { paths: [A] })
    for (const said of [check(repo, A).stdout, answer.text]) {
      expect(said).toMatch(/src\/gone\.ts\. See node \S+wjson\.cjs validate\./)
      expect(said).toContain('"run wjson validate first"')
    }
  })

  it("is the speaking runtime in a tool's error", async () => {
    const { call } = await mcpClient(emptyRepo())
    const { text } = await call("workspace_list_fragile_files", {})
    expect(text).toMatch(/Create one with node \S+wjson\.cjs init or node \S+wjson\.cjs record\./)
  })
})
