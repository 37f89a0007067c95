import { describe, expect, it } from "vitest"
import { declares } from "../../../src/domain/ranker/reasons/TextSearch.ts"
import { append, busywork, project } from "./project.ts"

const lines = (count, make) => Array.from({ length: count }, (_, index) => `${make(index)}\n`).join("")
const reasons = (repo, files) => repo.advise(files).map(({ why }) => why)

describe("no name is said to be removed", () => {
  const SOURCE = "src/errors.js"
  const withLongFile = () => {
    const repo = project()
    const filler = (word) => lines(1_000, (index) => `const ${word}${index} = ${index}`)
    repo.commit("Start", {
      [SOURCE]: filler("early") + lines(12, (index) => `export const ERR_KIND${index} = 1`) + filler("late"),
      "docs/errors.md": lines(12, (index) => `- ERR_KIND${index}`),
    })
    return repo
  }

  it("by a re-indent or a pure move, which draw nothing", () => {
    const repo = withLongFile()
    expect(repo.advise({ [SOURCE]: (text) => text.replace(/^/gm, "  ") })).toEqual([])
    expect(repo.advise({ [SOURCE]: null, "src/codes.js": repo.texts.get(SOURCE) })).toEqual([])
  })

  it.each([
    ["a rewrite of every line", (text) => text.replaceAll("\n", ";\n")],
    ["joining all lines into one", (text) => text.replaceAll("\n", ";")],
  ])("by %s", (_, edit) => {
    expect(reasons(withLongFile(), { [SOURCE]: edit }).join()).not.toContain("removed")
  })

  it("unless it is, even in the middle of a re-indent or a move", () => {
    const repo = withLongFile()
    const edited = repo.texts.get(SOURCE).replace(/.*ERR_KIND3.*\n/, "")
    const why = "docs/errors.md:4 still says ERR_KIND3, which this change removed"
    expect(reasons(repo, { [SOURCE]: edited.replace(/^/gm, "  ") })).toEqual([why])
    expect(reasons(repo, { [SOURCE]: null, "src/codes.js": edited })).toEqual([why])
  })
})

describe("a count of commits", () => {
  const paired = (subjectOf, extraOf) => {
    const repo = project()
    for (let index = 0; index < 20; index++)
      repo.commit(subjectOf(index), { "util.js": append(`const version = "1.2.3"; f${index}()`), ...extraOf(index) })
    return repo.judge({ "util.js": append("g()") })
  }
  const guide = { "guide.txt": append("more") }

  it("includes those with a manifest, or with a version in their subject", () => {
    const withManifest = paired(
      () => "Add",
      (index) => (index < 10 ? guide : { "package.json": append("more") }),
    )
    expect({ ...withManifest.missing, ...withManifest.leads }["guide.txt"]).toMatch(
      /together in 10 of \w+ last 20 commits/,
    )
    const { missing, leads } = paired(
      (index) => (index % 2 ? "Fix a crash on 18.2.0" : "Add"),
      (index) => (index % 2 ? {} : guide),
    )
    expect({ ...missing, ...leads }["guide.txt"]).toMatch(/together in 10 of \w+ last 20 commits/)
  })

  it("says so when it leaves out a large one", () => {
    const many = Object.fromEntries(Array.from({ length: 31 }, (_, index) => [`data/${index}`, "x"]))
    const { missing } = paired(
      () => "Add",
      (index) => (index === 9 ? many : guide),
    )
    expect(missing["guide.txt"]).toContain("together in 19 of its last 19 commits (large commits aside), such")
  })
})

describe("a coincidence is no lead", () => {
  it("when two files share an ordinary word", () => {
    const repo = project()
    repo.commit("Start", { "src/open.js": "start(browser)\n", "docs/tips.md": "Any browser will do.\n" })
    expect(repo.advise({ "src/open.js": "start(browser, 2)\n" })).toEqual([])
    expect(repo.advise({ "src/open.js": "start()\n" })).toEqual([])
  })

  it.each([
    [2, 6, []],
    [4, 6, ["b.c"]],
  ])("when they were together in %i of %i commits: %j", (together, outOf, expected) => {
    const repo = project()
    for (let index = 0; index < outOf; index++)
      repo.commit("ReplayStep", { "a.c": append("f();"), ...(index < together && { "b.c": append("g();") }) })
    busywork(repo, 60)
    expect(repo.advise({ "a.c": append("h();") }).map(({ partner }) => partner)).toEqual(expected)
  })
})

it.each([
  ["export async function loadAll(path) {", true],
  ["func (s *Server) loadAll(addr string) error {", true],
  ["static struct node *loadAll(void);", true],
  ["  public List<Row> loadAll() {", true],
  ["loadAll(rows)", false],
  ["  return loadAll(rows)", false],
  ["const rows = loadAll(path)", false],
  ["const loadAll *next = first;", false],
  ["// function loadAll", false],
])("%j declares loadAll: %s", (line, expected) => {
  expect(declares(line, "loadAll")).toBe(expected)
})
