import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { ARTIFACT, conversation, editEvent, emptyRepo, guardedRepo, hook, mcpClient } from "../support/fixtures.ts"

const [CODE, DOC] = ["src/basket.ts", "docs/api.md"]
const [OLD, NEW] = ["export function listItems() {}\n", "export function itemsOf() {}\n"]
const FILES = { [CODE]: OLD, [DOC]: "# API\n\nCall `listItems` first.\n" }
const LEFTOVER = {
  path: DOC,
  line: 3,
  text: "Call `listItems` first.",
  why: `listItems was taken out of ${CODE}, and no product code has it now`,
}

/** A repository of one commit, with findings on. */
const shop = (files = {}) => guardedRepo({ minedFindings: true }, { ...FILES, ...files })
const renamed = (repo = shop()) => repo.write({ [CODE]: NEW })
const checked = (repo, ...args) => JSON.parse(repo.wjson(["check", "--format", "json", ...args]).stdout)

describe("check", () => {
  it("warns of a leftover in every mode, and never denies", () => {
    const repo = renamed()
    const expected = { action: "warn", leftovers: [LEFTOVER], assessments: [{ path: CODE, missingPartners: [DOC] }] }
    expect(checked(repo)).toMatchObject(expected)
    expect(checked(repo, CODE)).toMatchObject(expected)
    expect(repo.wjson(["check"]).code).toBe(0)
    expect(repo.wjson(["check", "--fail-on", "warn"]).code).toBe(2)
    repo.git("add", "--all")
    expect(checked(repo, "--staged")).toMatchObject(expected)
    repo.commit("rename")
    expect(checked(repo, "--base", "HEAD~")).toMatchObject(expected)
  })

  it("searches a touched file too, and does not call it missing", () => {
    const verdict = checked(renamed().write({ [DOC]: `${FILES[DOC]}More.\n` }))
    expect(verdict.leftovers).toEqual([LEFTOVER])
    expect(verdict.assessments.flatMap(({ missingPartners }) => missingPartners)).toEqual([])
  })

  it("shows it on its own line, in annotations and in SARIF", () => {
    const repo = renamed()
    const formatted = (format) => repo.wjson(["check", "--format", format]).stdout
    expect(formatted("github")).toContain(`::warning file=${DOC},line=3,title=wjson leftover::`)
    expect(JSON.parse(formatted("sarif")).runs[0].results.at(-1)).toMatchObject({
      ruleId: "leftover",
      locations: [{ physicalLocation: { artifactLocation: { uri: DOC }, region: { startLine: 3 } } }],
    })
    expect(formatted("markdown")).toContain(`${DOC}:3`)
  })

  it.each(["waive", "dismiss"])("honours %s", (command) => {
    const repo = renamed()
    expect(repo.wjson([command, CODE, "--partner", DOC, "--reason", "it is an old example"]).code).toBe(0)
    expect(checked(repo).leftovers).toEqual([])
  })

  it("finds none where findings are off", () => expect(checked(renamed(guardedRepo({}, FILES))).leftovers).toEqual([]))

  it("finds it in a shallow clone", () => {
    const repo = shop()
    repo.commit("more")
    repo.git("clone", "--quiet", "--depth", "1", `file://${repo.root}`, "../shallow")
    expect(checked(renamed(repo.at("../shallow"))).leftovers).toEqual([LEFTOVER])
  })

  it("finds it in a file with a BOM, CRLF and a Latin-1 byte", () => {
    const saved = Buffer.from(`\xef\xbb\xbf${FILES[DOC].replace("API", "Caf\xe9").replaceAll("\n", "\r\n")}`, "latin1")
    expect(checked(renamed(shop({ [DOC]: saved }))).leftovers).toEqual([LEFTOVER])
  })

  it("names a file that is too large to search", () => {
    const verdict = checked(renamed(shop({ "docs/huge.md": "word\n".repeat(2_000_000) })))
    expect(verdict.leftovers).toEqual([LEFTOVER])
    expect(verdict.unchecked).toEqual([expect.stringMatching(/larger than 8 MiB: docs\/huge.md/)])
  })
})

it("the tool judges the working tree when it is given no paths", async () => {
  const { call } = await mcpClient(renamed())
  const { data, text } = await call("workspace_assess_change")
  expect(data).toMatchObject({ action: "warn", leftovers: [LEFTOVER], unchecked: [] })
  expect(text).toContain(`${DOC}:3 "${LEFTOVER.text}"`)
})

describe("the end of a first turn", () => {
  it("quotes the line once, and the journal says what came of it", () => {
    const repo = shop()
    const talk = conversation(repo)
    talk.prompt()
    renamed(repo)
    expect(talk.stop().text).toContain(`- ${DOC}:3 "${LEFTOVER.text}" (${LEFTOVER.why})`)
    expect(talk.stop(true).kind).toBe("silent")
    talk.prompt()
    repo.write({ [CODE]: `${NEW}// more\n` })
    expect(talk.stop().kind).toBe("silent")
    expect(JSON.parse(repo.wjson(["log", "--json"]).stdout).findings).toMatchObject([
      { file: CODE, partner: DOC, source: "leftover", outcome: "left" },
    ])
  })

  it("names a file once, though two edits left lines in it", () => {
    const repo = shop({ "src/tax.ts": "export const TAX_RATE = 1\n", [DOC]: `${FILES[DOC]}Set \`TAX_RATE\`.\n` })
    const talk = conversation(repo)
    talk.prompt()
    renamed(repo).write({ "src/tax.ts": "" })
    const { text } = talk.stop()
    expect(text).toContain('line 4 "Set `TAX_RATE`."')
    expect(text.split(DOC)).toHaveLength(2)
  })

  it("does not blame the agent for the user's rename in the same file", () => {
    const repo = renamed()
    const talk = conversation(repo)
    talk.prompt()
    repo.write({ [CODE]: `${NEW}export const more = 1\n` })
    expect(talk.stop().kind).toBe("silent")
  })
})

it("a hand edit of a file whose header says that it is generated draws advice that names its source", () => {
  const repo = shop({
    "api.pb.go": "// Code generated by protoc. DO NOT EDIT.\n// source: proto/api.proto\npackage api\n",
  })
  const patch = "*** Begin Patch\n*** Update File: api.pb.go\n@@\n+var x = 1\n*** End Patch"
  expect(hook(repo, editEvent(repo.root, patch))).toMatchObject({
    kind: "advice",
    text: expect.stringMatching(/generated by protoc.*source: proto\/api.proto.*change its source/),
  })
})

describe("audit", () => {
  const history = () => {
    const repo = emptyRepo()
    repo.commit("start", { ...FILES, "docs/guide.md": "See `listItems`.\n" })
    const commit = repo.commit("Rename listItems", { [CODE]: NEW })
    repo.commit("Mend the guide", { "docs/guide.md": "See `itemsOf`.\n" })
    return { repo, commit }
  }
  const audited = (repo, ...args) => JSON.parse(repo.wjson(["audit", "--json", ...args]).stdout).leftovers

  it("lists what is still there at HEAD, with its commit, and writes nothing", () => {
    const { repo, commit } = history()
    const files = () => Fs.readdirSync(repo.root, { recursive: true }).sort()
    const before = files()
    expect(audited(repo)).toEqual([{ ...LEFTOVER, commit }])
    expect(repo.wjson(["audit"], { cwd: "src" })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/"Rename listItems"[\s\S]*docs\/api.md:3 {2}Call `listItems` first/),
    })
    expect(files()).toEqual(before)
    expect(repo.has(ARTIFACT)).toBe(false)
  })

  it("reads only the commits after --since", () => {
    const { repo, commit } = history()
    expect(audited(repo, "--since", commit)).toEqual([])
  })

  it("leaves out a line that was written after the commit", () => {
    const { repo } = history()
    repo.commit("Later", { "docs/later.md": "Try `listItems`.\n" })
    expect(audited(repo).map(({ path }) => path)).toEqual([DOC])
  })

  it("takes a name for alive once a test that calls it has been edited since", () => {
    const repo = emptyRepo()
    repo.commit("start", { ...FILES, "test/a.test.ts": "listItems()\n" })
    repo.commit("Rename listItems", { [CODE]: NEW })
    expect(audited(repo)).toHaveLength(2)
    repo.commit("Test more", { "test/a.test.ts": "listItems()\nother()\n" })
    expect(audited(repo)).toEqual([])
  })

  it("exits 0 with no commit", () => expect(emptyRepo().wjson(["audit"]).code).toBe(0))

  it("refuses a revision that does not exist", () =>
    expect(history().repo.wjson(["audit", "--since", "nope"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("names no commit"),
    }))
})
