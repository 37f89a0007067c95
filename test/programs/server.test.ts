import * as Fs from "node:fs"
import { pathToFileURL } from "node:url"
import { describe, expect, it } from "vitest"
import { TOOLS } from "../../src/programs/server/ToolList.ts"
import {
  A,
  ARTIFACT,
  artifact,
  B,
  C,
  edit,
  emptyRepo,
  guardedRepo,
  hook,
  mcpClient,
  patchOf,
  RULES,
} from "../support/fixtures.ts"

const [CONTEXT, PARTNERS, FRAGILE, ASSESS] = [
  "get_file_context",
  "get_cochange_partners",
  "list_fragile_files",
  "assess_change",
].map((name) => `workspace_${name}`)

it("lists four read-only tools, each named in the line that the model sees", async () => {
  const { client, tools } = await mcpClient(guardedRepo())
  const [firstLine] = client.getInstructions().split("\n")
  expect(firstLine.length).toBeLessThanOrEqual(250)
  expect(tools.map(({ name }) => name)).toEqual(TOOLS.map(({ name }) => name))
  for (const { name, annotations, outputSchema } of tools) {
    expect(firstLine).toContain(name)
    expect(annotations.readOnlyHint).toBe(true)
    expect(outputSchema.type).toBe("object")
  }
  expect(tools.at(-1).inputSchema.properties.paths).toMatchObject({ minItems: 1, maxItems: 200 })
})

it("answers with the original's fields, in text that stands alone", async () => {
  const manual = {
    fragileFiles: [C, { ...RULES.fragileFiles[0], score: 0.9 }],
    coChangePatterns: [{ files: [A, B, "gone"], strength: 0.8 }],
  }
  const { call } = await mcpClient(
    guardedRepo(manual, {
      [ARTIFACT]: artifact(manual, { fileIndex: { [A]: {} }, frameworkManifest: [{ name: "next", version: "15" }] }),
    }),
  )
  const context = await call(CONTEXT, { path: `./${A}`, extra: "accepted" })
  expect(context.data).toMatchObject({
    path: `./${A}`,
    fragile: true,
    fragility: {
      tier: "OBSERVED",
      source: "recorded",
      reason: "rounding broke twice",
      score: 0.9,
      evidence: [{ claim: "reverted in March" }],
    },
    coChangePartners: [B],
    indexed: true,
    workspaceVersion: "0.4",
  })
  expect(context.text).toMatch(
    /rounding broke twice[\s\S]*reverted in March[\s\S]*src\/b\.ts \(recorded: strength 0\.8\)/,
  )
  expect(context.data.guidance).not.toContain("BLOCK")
  expect((await call(CONTEXT, { path: "new.ts" })).data).toMatchObject({
    fragile: false,
    fragility: null,
    guidance: expect.stringContaining("absence of evidence"),
  })
  expect((await call(PARTNERS, { path: B })).data).toMatchObject({ path: B, partners: [A], count: 1 })
  expect((await call(FRAGILE, { limit: 1 })).data).toMatchObject({
    count: 1,
    total: 2,
    framework: { next: "15" },
    files: [{ path: A, score: 0.9 }],
  })
  expect((await call(ASSESS, { paths: [C, A] })).data).toMatchObject({
    action: "deny",
    assessments: [
      { path: C, tier: "ASSERTED", action: "annotate" },
      { path: A, missingPartners: [B], action: "deny" },
    ],
  })
})

it.each([
  [[A], "deny"],
  [[A, B], "warn"],
  [[B], "warn"],
  [[C], "none"],
])("the hook, the tool and check agree that %j is %s", async (paths, action) => {
  const repo = guardedRepo()
  const { data, text } = await (await mcpClient(repo)).call(ASSESS, { paths })
  const checked = JSON.parse(repo.wjson(["check", ...paths, "--format", "json"]).stdout)
  const hooked = edit(repo, ...paths)
  expect(data.action).toEqual(action)
  expect(checked.action).toEqual(action)
  expect({ deny: "deny", advice: "warn", silent: "none" }[hooked.kind]).toEqual(action)
  expect(checked.assessments).toEqual(data.assessments)
  if (action !== "none") expect(hooked.text).toContain(data.assessments[0].message)
  expect(text + hooked.text).not.toMatch(/\bsafe|\ballow/i)
})

it("learns the project from Codex, and takes a cwd for another worktree", async () => {
  const repo = guardedRepo()
  repo.git("worktree", "add", "-q", "../w")
  repo.write({ [`../w/${ARTIFACT}`]: artifact({ fragileFiles: [C] }) })
  const { call } = await mcpClient(repo, { cwd: "../home" })
  const inSrc = { "codex/sandbox-state-meta": { sandboxCwd: pathToFileURL(repo.path("src")).href } }
  const isFragile = async (input, meta) => (await call(CONTEXT, input, meta)).data.fragile
  expect(await isFragile({ path: "a.ts" }, inSrc)).toBe(true)
  expect(await isFragile({ path: A }, { "x-codex-turn-metadata": { workspaces: { [repo.root]: {} } } })).toBe(true)
  expect(await isFragile({ path: A, cwd: "../../w" }, inSrc)).toBe(false)
  expect(await isFragile({ path: C, cwd: repo.path("../w") })).toBe(true)
  expect(await call(CONTEXT, { path: `/elsewhere/${A}` }, inSrc)).toMatchObject({ isError: true })
})

it("finds a package's files however a model names them, and says which it could not find", async () => {
  const repo = emptyRepo()
  repo.commit("start", { [`pkg/${ARTIFACT}`]: artifact(RULES), [`pkg/${A}`]: "", [`pkg/${B}`]: "" })
  const { call } = await mcpClient(repo, { cwd: "pkg" })
  const assess = async (...paths) => (await call("workspace_assess_change", { paths })).data
  for (const name of [A, `pkg/${A}`, "src\\a.ts"]) expect((await assess(name)).action).toBe("deny")
  expect(hook(repo, `pkg/${A}`, { args: ["--paths-stdin"], cwd: "pkg" }).code).toBe(2)
  expect((await assess("src", "src/typo.ts")).notes).toEqual([
    "No such file, so taken as new or deleted: src/typo.ts.",
    "Folders are not judged, so name the files in them: src.",
  ])
  expect((await call("workspace_list_fragile_files", { cwd: repo.root })).text).toMatch(/as cwd: \S+\/pkg\.$/)
})

it("says in every tool, and in both forms, that a path does not exist, and offers the nearest name", async () => {
  const { call } = await mcpClient(guardedRepo(RULES, { "server/checkout.ts": "" }))
  const path = "server/chekout.ts"
  for (const [name, input, nearest] of [
    [CONTEXT, { path }, "server/checkout.ts"],
    [PARTNERS, { path }, "server/checkout.ts"],
    [ASSESS, { paths: [path] }, "server/checkout.ts"],
    [FRAGILE, { cwd: "sever" }, "server"],
  ]) {
    const { data, text } = await call(name, input)
    for (const shown of [text, data.notes.join("\n")])
      expect(shown).toMatch(new RegExp(`No such (file|folder)[\\s\\S]*nearest name .*is ${nearest}\\.`))
  }
  expect((await call(CONTEXT, { path })).data).toMatchObject({ exists: false, nearest: "server/checkout.ts" })
  expect((await call(CONTEXT, { path: A })).data).toMatchObject({ exists: true, notes: [] })
})

it("tells of one-way rules, generators and dismissals, in both forms", async () => {
  const manual = {
    needs: [{ path: "db/", partners: [B], ifNew: true, evidence: ["broke once"] }],
    generatedFiles: [{ path: C, command: "make c" }],
    dismissals: [{ path: A, partner: B, reason: "chance" }],
  }
  const { call } = await mcpClient(guardedRepo(manual))
  for (const [path, told] of [
    ["db/2.sql", `A new file in db/ needs ${B}`],
    [C, `${C} is generated by "make c"`],
    [A, "is dismissed"],
  ]) {
    for (const { data, text } of [await call(CONTEXT, { path }), await call(PARTNERS, { path })]) {
      expect(text).toContain(told)
      expect(data.rules[0]).toContain(told)
      expect(text).not.toContain("absence of evidence")
    }
  }
  expect((await call(ASSESS, { paths: ["db/2.sql"] })).data).toMatchObject({ assessments: [{ missingPartners: [B] }] })
})

it("tells absent, foreign, malformed and unreadable apart, and keeps serving", async () => {
  const repo = emptyRepo()
  const { call } = await mcpClient(repo)
  const failure = (cause) => ({ isError: true, text: expect.stringContaining(cause) })
  expect(await call(FRAGILE)).toMatchObject(failure("No .agents/workspace.json"))
  for (const [content, cause] of [
    ["{}", "not a workspace.json artifact"],
    ["{\n!", "line 2"],
    [Buffer.from([0xff]), "unreadable"],
  ]) {
    repo.write({ [ARTIFACT]: content })
    expect(await call(ASSESS, { paths: [A] })).toMatchObject(failure(cause))
  }
  for (const [name, input] of [
    [CONTEXT, { path: "" }],
    [ASSESS, { paths: [] }],
    [FRAGILE, { limit: 501 }],
  ])
    expect(await call(name, input)).toMatchObject(failure("Invalid input"))
  await expect(call("nope")).rejects.toThrow("Unknown tool")
  repo.write({ [ARTIFACT]: artifact(RULES) })
  expect((await call(FRAGILE)).data.total).toBe(1)
})

it("sees an artifact replaced by one of the same size and time", async () => {
  const repo = guardedRepo()
  const { call } = await mcpClient(repo)
  Fs.utimesSync(repo.path(ARTIFACT), 1, 1)
  await call(FRAGILE)
  Fs.utimesSync(repo.write({ [ARTIFACT]: repo.read(ARTIFACT).replace("twice", "again") }).path(ARTIFACT), 1, 1)
  expect((await call(FRAGILE)).text).toContain("broke again")
})

it("verifies for the tools, and never for the resident check", async () => {
  const repo = guardedRepo({
    ...RULES,
    fragileFiles: [{ path: A, evidence: [{ claim: "c", command: `git log --format=%s -- ${A}`, output: "start" }] }],
  })
  const { call } = await mcpClient(repo, { env: { WJSON_VERIFY: "1" } })
  expect((await call(CONTEXT, { path: A })).data.fragility).toMatchObject({
    tier: "VERIFIED",
    evidence: [{ verification: { status: "reproduced" } }],
  })
  const check = (name) => call("pre_edit_check", { cwd: repo.root, tool_input: { command: patchOf(name) } })
  expect(JSON.parse((await check(A)).text)).toEqual(edit(repo, A).json)
  expect((await check(C)).content).toEqual([])
})

describe("a large answer", () => {
  const names = Array.from({ length: 1_500 }, (_, index) => `packages/some/long/path/file-${index}.ts`)
  const large = () =>
    guardedRepo(
      {
        fragileFiles: [
          { path: A, reason: "\x1b".repeat(50_000), evidence: names },
          ...names.slice(1_000).map((path) => ({ path, reason: "r".repeat(300) })),
        ],
        coChangePatterns: [[A, ...names]],
      },
      Object.fromEntries(names.map((name) => [name, ""])),
    )

  it("stays within 12,000 characters, keeps the deny, and counts what it left out", async () => {
    const { call } = await mcpClient(large())
    const answers = [
      await call(CONTEXT, { path: A }),
      await call(PARTNERS, { path: A }),
      await call(FRAGILE, { limit: 500 }),
      await call(ASSESS, { paths: [...names.slice(0, 199), A] }),
    ]
    for (const { text, data } of answers) {
      expect(Math.max(text.length, JSON.stringify(data).length)).toBeLessThanOrEqual(12_000)
      expect(data).toMatchObject({ truncated: true, characterLimit: 12_000 })
      expect(text).toMatch(/list items left out/)
      expect(text).not.toContain("\x1b")
    }
    const [, partners, fragile, assessed] = answers.map(({ data }) => data)
    expect(partners.count).toEqual(partners.partners.length)
    expect(partners.total).toBe(1_500)
    expect(partners.omitted).toEqual(1_500 - partners.count)
    expect(fragile.count).toEqual(fragile.files.length)
    expect(fragile.total).toBe(501)
    expect(assessed).toMatchObject({ action: "deny", total: 200 })
    expect(assessed.assessments[0]).toMatchObject({
      path: A,
      action: "deny",
      missingPartnersTotal: 1_301,
      coChangePartnersTotal: 1_500,
    })
  })
})
