import { describe, expect, it } from "vitest"
import { A, ARTIFACT, B, conversation, editEvent, guardedRepo, hook, mcpClient } from "../support/fixtures.ts"

const evidence = "it broke the release"
const FILES = { "db/1.sql": "1\n", "schema.sql": "s\n", "docs/errors.md": "d\n", "gen/api.ts": "g\n" }
const repoWith = (manual, files = {}) => guardedRepo(manual, { ...FILES, ...files })
const patch = (repo, ...lines) =>
  hook(repo, editEvent(repo.root, ["*** Begin Patch", ...lines, "*** End Patch"].join("\n")))
const checked = (repo, ...args) => JSON.parse(repo.wjson(["check", "--format", "json", ...args]).stdout)
const missing = (repo, ...args) => checked(repo, ...args).assessments.flatMap(({ missingPartners }) => missingPartners)
const manualOf = (repo) => JSON.parse(repo.read(ARTIFACT)).manual

describe("a one-way rule", () => {
  it("denies one way, and is met by any file of its partner folder, changed earlier or new", () => {
    const repo = repoWith({ needs: [{ path: "src/*.ts", partners: ["docs/"], evidence }] })
    const talk = conversation(repo)
    talk.prompt()
    expect(talk.edit(A).kind).toBe("deny")
    expect(talk.edit("docs/errors.md").kind).toBe("silent")
    repo.write({ "docs/new/page.md": "x" })
    expect(talk.edit(A).kind).toBe("silent")
  })

  it("gives one verdict in every mode of check, and in the tools", async () => {
    const needs = [
      { path: "db/", partners: ["schema.sql"], ifNew: true, evidence },
      { path: "src/", partners: ["docs/*.md"], ifAdded: "ERR_* =" },
    ]
    const files = { "db/1.sql": "edited\n", "db/2.sql": "new\n", [A]: "ERR_A = 1\n", [B]: "throw ERR_A\n" }
    const repo = repoWith({ needs }).write(files)
    const expected = { "db/1.sql": "none", "db/2.sql": "deny", [A]: "warn", [B]: "none" }
    const actions = ({ assessments }) => Object.fromEntries(assessments.map(({ path, action }) => [path, action]))
    expect(actions(checked(repo))).toEqual(expected)
    expect(actions(checked(repo, ...Object.keys(files)))).toEqual(expected)
    const { call } = await mcpClient(repo)
    expect(actions((await call("workspace_assess_change", { paths: Object.keys(files) })).data)).toEqual(expected)
    repo.git("add", "--all")
    expect(actions(checked(repo, "--staged"))).toEqual(expected)
    repo.commit("work")
    expect(actions(checked(repo, "--base", "HEAD~"))).toEqual(expected)
  })

  it("with --if-new lets the file be made, and denies a turn that ends without the partner", () => {
    const repo = repoWith({ needs: [{ path: "db/", partners: ["schema.sql"], ifNew: true, evidence }] })
    const talk = conversation(repo)
    talk.prompt()
    expect(patch(repo, "*** Add File: db/2.sql", "+x")).toMatchObject({
      kind: "advice",
      text: expect.stringContaining("schema.sql"),
    })
    repo.write({ "db/2.sql": "x", "db/3.sql": "x" })
    const { kind, text } = talk.stop()
    expect(kind).toBe("block")
    expect(text).toMatch(/BLOCK.*db\/2\.sql, like 1 more file,[\s\S]*waive db\/ --partner schema\.sql/)
  })

  it("with --if-added denies only the edit that adds the text", () => {
    const repo = repoWith({ needs: [{ path: A, partners: ["docs/"], ifAdded: "ERR_", evidence }] })
    const adding = (line) => patch(repo, `*** Update File: ${A}`, "@@", " a", `+${line}`).kind
    expect(adding("ERR_A")).toBe("deny")
    expect(adding("// a comment")).toBe("silent")
  })

  it("with --if-added takes no line of a moved file for an added one", () => {
    const repo = repoWith(
      { needs: [{ path: "src/", partners: ["docs/"], ifAdded: "ERR_", evidence }] },
      { [A]: "ERR_A\n" },
    )
    expect(missing(repo.write({ [A]: null, "src/codes.ts": "ERR_A\n" }))).toEqual([])
    expect(missing(repo.write({ "src/codes.ts": "ERR_A\nERR_B\n" }))).toEqual(["docs/"])
  })

  it("is met by an earlier edit inside a submodule", () => {
    const repo = repoWith({ needs: [{ path: A, partners: ["vendor/src/"], evidence }] })
    repo.git("submodule", "add", "-q", guardedRepo({}).root, "vendor")
    repo.commit("add it")
    const talk = conversation(repo)
    expect(talk.edit(A).kind).toBe("deny")
    repo.write({ [`vendor/${B}`]: "edited" })
    expect(talk.edit(A).kind).toBe("silent")
  })

  it("gives its reason once, so that its evidence still fits in the message", () => {
    const partners = Array.from({ length: 12 }, (_, index) => `part${index}/`)
    const { text } = conversation(
      repoWith({ needs: [{ path: A, partners, reason: "why ".repeat(55), evidence }] }),
    ).edit(A)
    expect(text.split("why ".repeat(55))).toHaveLength(2)
    expect(text).toContain(`part11/ (by the same rule). Evidence: "${evidence}"`)
  })

  it("asks nothing of a folder that git ignores", () => {
    const repo = repoWith({ needs: [{ path: A, partners: ["dist/", "docs/"], evidence }] }, { ".gitignore": "dist\n" })
    expect(missing(repo, A)).toEqual(["docs/"])
  })

  it("is recorded and waived from a subfolder, and cites a commit in a form that verifies", () => {
    const repo = repoWith({})
    const record = () => repo.wjson(["record", "*.ts", "--needs", "../docs", "--commit", "HEAD"], { cwd: "src" })
    expect(record().code).toBe(0)
    expect(record().code, "the second time").toBe(0)
    expect(manualOf(repo).needs).toMatchObject([{ path: "src/**/*.ts", partners: ["docs/"], evidence: [{}] }])
    expect(checked(repo, B, "--verify").assessments).toMatchObject([{ action: "deny", tier: "VERIFIED" }])
    repo.wjson(["waive", "b.ts", "--partner", "../docs/", "--reason", "private"], { cwd: "src" })
    expect(manualOf(repo).waivers).toMatchObject([{ path: B, partner: "docs/**" }])
    expect(missing(repo, A, B)).toEqual(["docs/"])
  })

  it.each([
    [[A, B, "--needs", "docs/"], "Put a glob in quotes"],
    [[A, "--if-new", "--reason", "r"], "go with --needs"],
    [[A, "--needs", "src/"], "could never fire"],
    [[A, "--needs", "typo.md"], "does not exist"],
    [[A, "--needs", B, "--partner", B], "only one of"],
    [["src/", "--reason", "r"], "--needs"],
  ])("is refused for %j", (args, cause) => {
    const repo = repoWith({})
    expect(repo.wjson(["record", ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) })
    expect(manualOf(repo)).toEqual({})
  })
})

describe("a generated file", () => {
  const generatedFiles = [{ path: "gen/", command: "touch ran", evidence }]

  it("stops the edit tool with the command, which is never run, until it is waived", () => {
    const repo = repoWith({ generatedFiles })
    const talk = conversation(repo)
    talk.prompt()
    expect(talk.edit("gen/api.ts")).toMatchObject({ kind: "deny", text: expect.stringContaining('run "touch ran"') })
    expect(patch(repo, "*** Delete File: gen/api.ts").kind).toBe("silent")
    repo.write({ "gen/api.ts": "regenerated" })
    expect(talk.stop().kind).toBe("silent")
    expect(checked(repo).action).toBe("none")
    expect(repo.has("ran"), "the generator was run").toBe(false)
    repo.wjson(["waive", "gen/api.ts", "--reason", "the generator is broken"])
    expect(talk.edit("gen/api.ts").kind).toBe("silent")
  })

  it("as a partner, does not hold up the edit of its source, and is to be regenerated", () => {
    const repo = repoWith({ generatedFiles, needs: [{ path: A, partners: ["gen/api.ts"], evidence }] })
    expect(conversation(repo).edit(A).kind).toBe("advice")
    expect(repo.wjson(["check", A])).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('do not edit it: run "touch ran"'),
    })
  })
})

it("dismiss silences a mined pair in both directions, and a branch's reviewer is told", () => {
  const coChange = [{ files: [A, B], support: 9, occurrences: 9 }]
  const repo = repoWith(
    {},
    { [ARTIFACT]: { manual: {}, generated: { specVersion: "0.4", basisRevision: "a".repeat(40), coChange } } },
  )
  expect(missing(repo, B)).toEqual([A])
  repo.wjson(["dismiss", A, "--partner", B, "--reason", "chance"])
  expect(missing(repo, B)).toEqual([])
  repo.commit("dismiss", { [A]: "x" })
  expect(repo.wjson(["check", "--base", "HEAD~", "--fail-on", "warn"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/REVIEW.*chance/),
  })
})

it("IfChange comments warn wherever mined findings are on, down to the labelled block", () => {
  const block = (label, body, target) => `// LINT.IfChange(${label})\n${body}\n// LINT.ThenChange(${target})\n`
  const files = { [A]: block("ids", "1", "b.ts:ids, //schema.sql"), [B]: `top\n${block("ids", "1", "a.ts#ids")}` }
  const repo = repoWith({ fragileFiles: [{ path: A, evidence }] }, files).write({ [A]: files[A].replace("1", "2") })
  expect(missing(repo)).toEqual([])
  repo.write({ [ARTIFACT]: { manual: { ...manualOf(repo), minedFindings: true } } })
  expect(checked(repo).action).toBe("warn")
  expect(missing(repo)).toEqual([B, "schema.sql"])
  expect(missing(repo.write({ [B]: files[B].replace("top", "new"), "schema.sql": "x" }))).toEqual([B])
  expect(missing(repo.write({ [B]: files[B].replace("1", "2") }))).toEqual([])
})

it("validate and check name a renamed file's new path, and --fix follows it", () => {
  const entries = (a, b, db) => ({
    fragileFiles: [{ path: a, reason: A }],
    coChangePatterns: { [a]: [b] },
    needs: [{ path: `${db}/*.sql`, partners: [b] }],
    waivers: [{ path: a, partner: b, reason: "r", expires: "2999-01-01" }],
  })
  const repo = repoWith(entries(A, B, "db"))
  for (const [from, to] of [
    [A, "src/between.ts"],
    ["src/between.ts", "src/z.ts"],
    ["db", "database"],
  ]) {
    repo.git("mv", from, to)
    repo.commit("move")
  }
  repo.write({ [B]: null, "lib/moved.ts": "b\n" })
  expect(repo.wjson(["validate"])).toMatchObject({ code: 1, stdout: expect.stringContaining('renamed to "src/z.ts"') })
  expect(repo.wjson(["check", "src/z.ts"]).stdout).toContain(`${A} is now src/z.ts`)
  expect(repo.wjson(["validate", "--fix"]).code).toBe(0)
  expect(manualOf(repo)).toEqual(entries("src/z.ts", "lib/moved.ts", "database"))
})

it("a glob that matches nothing is reported, as an error unless its files are yet to be made", () => {
  const { code, stdout } = repoWith({ needs: [{ path: "sql/*.sql", partners: [".changeset/*.md"] }] }).wjson([
    "validate",
  ])
  expect(code).toBe(1)
  expect(stdout).toMatch(/error: .*"sql\/\*\.sql" .*matches no file[\s\S]*warning: .*changeset.*matches no file/)
})

it("takes a listed file that was deleted for no new one", () => {
  const repo = guardedRepo({}, { "db/old.sql": "", "schema.sql": "" })
  repo.wjson(["record", "db/", "--needs", "schema.sql", "--if-new", "--note", "broke once"])
  repo.commit("drop", { "db/old.sql": null })
  expect(repo.wjson(["check", "db/old.sql"]).code).toBe(0)
  expect(repo.wjson(["check", "db/planned.sql"]).code).toBe(2)
})
