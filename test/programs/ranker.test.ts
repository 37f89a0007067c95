import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import {
  ARTIFACT,
  artifact,
  conversation,
  editEvent,
  emptyRepo,
  fakeGit,
  hook,
  mcpClient,
} from "../support/fixtures.ts"

const [ERRORS, DOCS] = ["src/errors.js", "docs/errors.md"]
const codes = Array.from({ length: 41 }, (_, index) => `ERR_KIND${index}`)
const declare = (code) => `export const ${code} = "${code}"\n`
const WHY =
  "docs/errors.md lists 41 of the 42 ERR_ names here, but not ERR_WALNUT (line 42); see ERR_KIND40 on its line 41"
const CACHE = "../home/.cache/wjson/repositories"

/** 64 commits of a pair, then a list of error codes and its docs. */
const project = (files = {}) => {
  const repo = emptyRepo()
  const changes = [
    ["M", "a.c"],
    ["M", "b.c"],
  ]
  replay(repo, { base: ["a.c", "b.c"], steps: Array.from({ length: 64 }, () => ({ changes })) })
  repo.commit("errors", {
    [ERRORS]: codes.map(declare).join(""),
    [DOCS]: codes.map((code) => `- ${code}\n`).join(""),
    ...files,
  })
  return repo
}
const mined = (repo = project()) => {
  expect(repo.wjson(["mine"]).code).toBe(0)
  repo.commit("mine")
  return repo
}
const addCode = (repo) => repo.write({ [ERRORS]: repo.read(ERRORS) + declare("ERR_WALNUT") })
const check = (repo, args = [], options = {}) => {
  const { stdout } = repo.wjson(["check", "--format", "json", ...args], options)
  const { assessments, leads } = JSON.parse(stdout)
  return { missing: assessments.flatMap(({ missingPartners }) => missingPartners), leads, stdout }
}
const cacheFiles = (repo) =>
  Fs.readdirSync(repo.path(CACHE), { recursive: true })
    .filter((name) => name.includes("ranker"))
    .map((name) => repo.path(`${CACHE}/${name}`))
const propose = (repo, line, options) =>
  hook(repo, editEvent(repo.root, `*** Begin Patch\n*** Update File: ${ERRORS}\n@@\n+${line}\n*** End Patch`), options)

it("names the docs of a new error code by every route", () => {
  const repo = mined()
  const git = { env: fakeGit(repo, `touch ${repo.path("../spawned")}; exit 1`) }
  expect(propose(repo, declare("ERR_WALNUT").trim(), git).text).toContain(WHY)
  expect([propose(repo, "// ERR_WALNUT is next", git).kind, repo.has("../spawned")]).toEqual(["silent", false])

  const talk = conversation(repo)
  repo.wjson(["mine", "--background"])
  talk.prompt()
  addCode(repo)
  expect(talk.stop().text).toContain(WHY)
  expect(repo.wjson(["check"]).stdout).toContain(WHY)
  const { missing, leads } = check(repo)
  expect(missing).toEqual([DOCS])
  expect(check(repo, [ERRORS])).toMatchObject({ missing, leads })
  repo.git("add", "--all")
  expect(check(repo, ["--staged"])).toMatchObject({ missing, leads })
  repo.commit("walnut")
  expect(check(repo, ["--base", "HEAD~1"])).toMatchObject({ missing, leads })
})

it("answers in the server as a process would, before and after the index is replaced", async () => {
  const repo = mined()
  const { call } = await mcpClient(repo)
  const command = "*** Begin Patch\n*** Update File: a.c\n@@\n+more\n*** End Patch"
  const asked = async () => {
    const { text } = await call("pre_edit_check", { cwd: repo.root, tool_input: { command } })
    expect(JSON.parse(text)).toEqual(hook(repo, editEvent(repo.root, command)).json)
    return text
  }
  const before = await asked()
  expect(await asked()).toBe(before)
  for (let round = 0; round < 3; round++)
    repo.commit("work", { "a.c": `a ${round}\n`, [round === 0 ? "0.c" : "b.c"]: `b ${round}\n` })
  mined(repo)
  expect(await asked()).not.toBe(before)
})

it("answers the same with a cache that is behind, damaged, absent or unwritable", () => {
  const repo = mined()
  repo.commit("move", { "docs/codes.md": repo.read(DOCS), [DOCS]: null, "a.c": "new\n" })
  addCode(repo).write({ "a.c": "newer\n" })
  const behind = check(repo)
  expect(behind.missing.sort()).toEqual(["b.c", "docs/codes.md"])
  for (const file of cacheFiles(repo)) Fs.writeFileSync(file, Fs.readFileSync(file).fill(0xfe, 20))
  expect(propose(repo, "run()")).toMatchObject({ code: 0, kind: "silent" })
  expect(check(repo).stdout).toBe(behind.stdout)
  expect(propose(repo, declare("ERR_PECAN").trim()).text).toContain("docs/codes.md lists 41 of the 43")
  Fs.rmSync(repo.path(CACHE), { recursive: true })
  expect(check(repo).stdout).toBe(behind.stdout)
  expect(check(repo, [], { env: { XDG_CACHE_HOME: repo.path("a.c") } }).stdout).toBe(behind.stdout)
})

it.each([
  ["builds the index of a small repository", 0, "block"],
  ["does not wait for that of a large one", 501, "notice"],
])("the end of a turn %s", (_, files, kind) => {
  const repo = mined(project(Object.fromEntries(Array.from({ length: files }, (_, index) => [`more/${index}`, ""]))))
  const talk = conversation(repo)
  // With the background job's work done, the prompt starts none.
  repo.wjson(["mine", "--background"])
  talk.prompt()
  for (const file of cacheFiles(repo)) Fs.rmSync(file)
  addCode(repo)
  expect(talk.stop().kind).toBe(kind)
})

it.each([
  ["denies by an index that is a little behind", 1, true],
  ["only warns by a stale index, however fresh the artifact is", 401, false],
])("the end of a turn %s", (_, commitsSince, isDenied) => {
  const manual = { fragileFiles: [{ path: "a.c", reason: "r", evidence: [{ claim: "It broke twice" }] }] }
  const manyFiles = Object.fromEntries(Array.from({ length: 501 }, (_, index) => [`more/${index}`, ""]))
  const repo = mined(project({ ...manyFiles, [ARTIFACT]: { manual } }))
  const oldIndexes = cacheFiles(repo)
  replay(repo, { base: [], steps: Array.from({ length: commitsSince }, () => ({ changes: [["M", "more/0"]] })) })
  mined(repo).wjson(["mine", "--background"])
  const talk = conversation(repo)
  talk.prompt()
  for (const file of cacheFiles(repo)) if (!oldIndexes.includes(file)) Fs.rmSync(file)
  repo.write({ "a.c": "changed\n" })
  const { text } = talk.stop()
  expect(text).toContain("b.c")
  expect(text.includes("BLOCK [tier")).toBe(isDenied)
})

it("tells the user of a cache that cannot be written, or that could not take the index", () => {
  const repo = mined()
  const env = { XDG_CACHE_HOME: repo.path("a.c") }
  expect(conversation(repo, "first", { env }).prompt().text).toContain("is full or cannot be written")

  repo.wjson(["check", "a.c"])
  for (const file of cacheFiles(repo)) {
    Fs.rmSync(file)
    Fs.mkdirSync(`${file}/in-the-way`, { recursive: true })
  }
  repo.wjson(["mine", "--background"])
  expect(conversation(repo, "second").prompt().text).toContain("is full or cannot be written")
})

it("gives the artifact's history to an edit that finds no index, and builds none for it", () => {
  const repo = mined()
  Fs.rmSync(repo.path(CACHE), { recursive: true })
  const patch = "*** Begin Patch\n*** Update File: a.c\n@@\n+run();\n*** End Patch"
  expect(hook(repo, editEvent(repo.root, patch)).text).toContain("b.c: together in 50 of the last 50 commits of a.c")
  expect(repo.has(CACHE)).toBe(false)
})

it.each([
  ["shallow", ["--depth", "1"]],
  ["blobless and sparse", ["--filter=blob:none", "--sparse"]],
])("works in a %s clone, and fetches nothing", (_, flags) => {
  const origin = mined(project({ "vendor/unfetched.c": "left out\n" }))
  origin.git("config", "uploadpack.allowFilter", "true")
  origin.git("clone", "-q", ...flags, `file://${origin.root}`, "../clone")
  const repo = origin.at("../clone")
  if (flags.includes("--sparse")) repo.git("sparse-checkout", "set", "src", "docs", ".agents")
  const objects = repo.git("count-objects", "-v")
  addCode(repo).write({ "a.c": "changed\n" })
  expect([check(repo, ["a.c"]).missing, check(repo, [ERRORS]).missing]).toEqual([["b.c"], [DOCS]])
  if (flags.includes("--sparse")) expect(JSON.parse(repo.wjson(["backtest", "--json"]).stdout).caught.count).toBe(12)
  expect(repo.git("count-objects", "-v")).toBe(objects)
})

it("goes by the artifact's history in a treeless clone", () => {
  const origin = mined()
  origin.git("config", "uploadpack.allowFilter", "true")
  origin.git("clone", "-q", "--filter=tree:0", `file://${origin.root}`, "../clone")
  expect(check(origin.at("../clone").write({ "a.c": "changed\n" })).missing).toEqual(["b.c"])
})

it.each(["ls-tree", "--no-walk=unsorted", "--is-shallow-repository"])("does not pass when git %s fails", (word) => {
  const repo = addCode(mined())
  Fs.rmSync(repo.path(CACHE), { recursive: true })
  const env = fakeGit(repo, `case " $* " in *" ${word} "*) exit 128;; esac\nPATH=${repo.env.PATH} exec git "$@"`)
  expect(repo.wjson(["check", "--fail-on", "warn"], { env }).code).toBe(1)
})

it("says nothing where only rules are recorded", () => {
  expect(check(addCode(project({ [ARTIFACT]: artifact() })))).toMatchObject({ missing: [], leads: [] })
})

it("says to regenerate a generated partner", () => {
  const repo = addCode(mined(project({ ".gitattributes": "docs/*.md linguist-generated\n" })))
  expect(repo.wjson(["check"]).stdout).toContain(`${WHY} (mined; it is generated, so do not edit it: regenerate it`)
})

it("counts a family in the partner as it now is, and dates what an edit is told of history", () => {
  const repo = mined()
  const indexed = repo.git("rev-parse", "--short=7", "HEAD~")
  repo.commit("move to the wiki", { [DOCS]: "ERR_KIND1 and the others are on the wiki\n", "a.c": "alone\n" })
  expect(propose(repo, declare("ERR_WALNUT").trim()).text).toMatch(/docs\/errors.md: named like/)
  const patch = "*** Begin Patch\n*** Update File: a.c\n@@\n+run();\n*** End Patch"
  expect(hook(repo, editEvent(repo.root, patch)).text).toContain(`the last 50 commits of a.c (as of ${indexed})`)
})

it("finds nothing missing after a move that changes no line", () => {
  const repo = mined()
  repo.git("mv", ERRORS, "src/codes.js")
  expect(check(repo)).toMatchObject({ missing: [], leads: [] })
})

describe("a change that always came with a new migration", () => {
  const MODEL = "shop/models.py"
  const FOLDER = "shop/migrations/"
  const withNewField = () => {
    const repo = project({ [MODEL]: "" })
    const addField = (name) => repo.write({ [MODEL]: `${repo.read(MODEL)}${name} = Field()\n` })
    for (let index = 10; index < 20; index++)
      addField(`field_${index}`).commit("store", { [`${FOLDER}00${index}_add.py`]: `${index}` })
    mined(repo)
    return { repo, addField }
  }

  it("needs one, and an edit of an old one will not do", () => {
    const { repo, addField } = withNewField()
    expect(check(addField("gift_note")).missing).toEqual([FOLDER])
    expect(check(repo.write({ [`${FOLDER}0019_add.py`]: "edited" })).missing).toEqual([FOLDER])
    expect(check(repo.write({ [`${FOLDER}0020_add.py`]: "new" })).missing).toEqual([])
  })

  it.each([["waive"], ["dismiss"]])("is excused by %s", (command) => {
    const { repo, addField } = withNewField()
    expect(repo.wjson([command, MODEL, "--partner", FOLDER, "--reason", "no column"]).code).toBe(0)
    expect(check(addField("gift_note"))).toMatchObject({ missing: [], leads: [] })
  })

  it("continues each turn that adds none, whatever earlier work added", () => {
    const { repo, addField } = withNewField()
    const talk = conversation(repo)
    repo.wjson(["mine", "--background"])
    talk.prompt()
    addField("gift_note")
    expect(talk.stop().text).toContain("a new file was added there in 10 of its last 11 commits")
    repo.write({ [`${FOLDER}0020_add.py`]: "new" })
    const next = conversation(repo, "second")
    next.prompt()
    addField("gift_wrap")
    expect(next.stop().text).toContain(FOLDER)
  })
})
