import { describe, expect, it } from "vitest"
import * as Advice from "../../../src/domain/ranker/Advice.ts"
import * as Candidates from "../../../src/domain/ranker/Candidates.ts"
import * as Digest from "../../../src/domain/ranker/Digest.ts"
import { FLOORS } from "../../../src/domain/ranker/Floors.ts"
import * as Forest from "../../../src/domain/ranker/Forest.ts"
import model from "../../../src/domain/ranker/model.json" with { type: "json" }
import * as Ranking from "../../../src/domain/ranker/Ranking.ts"
import * as Sources from "../../../src/domain/ranker/Sources.ts"
import { append, busywork, project } from "./project.ts"

const codes = Array.from(
  { length: 41 },
  (_, index) => `ERR_${index.toString(26).replace(/\d/g, "Q$&").toUpperCase()}_KIND`,
)
const declare = (code) => `export const ${code} = "${code.toLowerCase()}"`
const [ERRORS, DOCS, TYPES] = ["src/errors.js", "docs/errors.md", "types/index.d.ts"]

/** The last `together` codes were each added to all three files by a commit of their own. */
const withErrorCodes = (together) => {
  const repo = project()
  const add = (some) => ({
    [ERRORS]: append(some.map(declare).join("\n")),
    [DOCS]: append(some.map((code) => `- \`${code}\``).join("\n")),
    [TYPES]: append(some.map((code) => `  | "${code}"`).join("\n")),
  })
  repo.commit("Start", add(codes.slice(0, codes.length - together)))
  for (const code of codes.slice(codes.length - together)) {
    repo.commit(`Add ${code}`, add([code]))
    repo.commit("Tidy", { [ERRORS]: append(`// after ${repo.commits.length}`) })
  }
  busywork(repo, 50)
  return repo
}

it("asks a changelog for its manifest only if it names a version", () => {
  const repo = project()
  for (let minor = 0; minor < 30; minor++) {
    repo.commit(`Release 1.${minor}.0`, {
      "CHANGELOG.md": append(`## 1.${minor}.0`),
      "package.json": `{ "version": "1.${minor}.0" }\n`,
    })
    busywork(repo, 2)
  }
  expect(repo.judge({ "CHANGELOG.md": append("## 1.30.0") }).missing).toHaveProperty(["package.json"])
  expect(repo.judge({ "CHANGELOG.md": append("- Mend a link") }).missing).toEqual({})
})

describe("a new member of a family", () => {
  it("needs every file that lists the family, and says what each lacks", () => {
    const { missing } = withErrorCodes(6).judge({ [ERRORS]: append(declare("ERR_WALNUT")) })
    expect(Object.keys(missing).sort()).toEqual([DOCS, TYPES])
    expect(missing[DOCS]).toBe(
      `docs/errors.md lists 41 of the 42 ERR_ names here, but not ERR_WALNUT (line 48); see ${codes[40]} on its line 41`,
    )
  })

  it("needs its docs even with no history of their own", () => {
    const { missing, leads } = withErrorCodes(0).judge({ [ERRORS]: append(declare("ERR_WALNUT")) })
    expect(missing).toHaveProperty([DOCS])
    expect({ ...missing, ...leads }).toHaveProperty([TYPES])
  })

  it("needs nothing once they all have it", () => {
    const whole = {
      [ERRORS]: append(declare("ERR_WALNUT")),
      [DOCS]: append("- `ERR_WALNUT`"),
      [TYPES]: append('  | "ERR_WALNUT"'),
    }
    expect(withErrorCodes(6).judge(whole).missing).toEqual({})
  })

  it("needs nothing at a budget of 0, though the leads remain", () => {
    const { missing, leads } = withErrorCodes(6).judge({ [ERRORS]: append(declare("ERR_WALNUT")) }, 0)
    expect([missing, Object.keys(leads).slice(0, 2).sort()]).toEqual([{}, [DOCS, TYPES]])
  })
})

it.each([
  ["a line comment", append("// ERR_WALNUT may come later")],
  ["a block comment", append("/*\n * More may come.\n */")],
  ["a block comment with no stars", append("/*\n  More may come,\n  such as ERR_WALNUT.\n*/")],
  ["a trailing comment", (text) => text.replace("\n", " // the user's first\n")],
  ["a reworded comment", (text) => text.replace("// after", "// since")],
  ["white space", (text) => text.replaceAll(" = ", "  =  ")],
  ["line endings", (text) => text.replaceAll("\n", "\r\n")],
])("says nothing after %s", (_, edit) => {
  expect(withErrorCodes(20).judge({ [ERRORS]: edit })).toEqual({ missing: {}, leads: {} })
})

it("finds prose that still has a renamed identifier, however it is spelt there", () => {
  const repo = project()
  repo.commit("Start", {
    "src/retry.js": "export const defaults = {\n  retryBackoffMillis: 200,\n}\n",
    "docs/tuning.md": "# Tuning\n\nRaise `retry-backoff-millis` on a slow link.\n",
    "CHANGELOG.md": "- Added retryBackoffMillis.\n",
  })
  busywork(repo, 59)
  expect(
    repo.judge({ "src/retry.js": (text) => text.replace("retryBackoffMillis", "retryDelayMillis") }).missing,
  ).toEqual({
    "docs/tuning.md": "docs/tuning.md:3 says retry-backoff-millis, and this change removed retryBackoffMillis",
  })
})

it("sends a new test to the makefile that the others went into", () => {
  const repo = project()
  for (let index = 0; index < 69; index++)
    repo.commit(`Test ${index}`, { [`test/case${index}.c`]: "int main() {}\n", Makefile: append(`TESTS += ${index}`) })
  busywork(repo, 20)
  expect(repo.judge({ "test/walnut.c": "int main() {}\n" }).missing).toEqual({
    Makefile: 'changed in 69 of the last 69 commits that added test/*.c, such as 0000068 "Test 68"',
  })
  expect(repo.judge({ "test/case3.c": append("int more;") }).missing).toEqual({})
})

it("quotes a folder whose name reads as words", () => {
  const repo = project()
  for (let index = 0; index < 9; index++)
    repo.commit("Add", {
      [`run make/case${index}.c`]: "x\n",
      Makefile: append(`${index}`),
      "all.md": append(`case${index}`),
    })
  const reasons = Object.values(repo.judge({ "run make/walnut.c": "x\n" }).missing)
  expect(reasons).toEqual(Array(2).fill(expect.stringContaining('"run make/*.c"')))
})

it("is never silent on a near-certain pair", () => {
  const repo = project()
  for (let index = 0; index < 36; index++) {
    const output = index % 7 === 6 ? {} : { "out/table.c": append(`row(${index});`) }
    repo.commit(`ReplayStep ${index}`, { "tools/generate.py": append(`emit(${index})`), ...output })
    busywork(repo, 1)
  }
  expect(repo.judge({ "tools/generate.py": append("emit(99)") }).missing).toEqual({
    "out/table.c": 'together in 31 of its last 36 commits, such as 0000070 "ReplayStep 35"',
  })
})

it.each([
  ["say so", (version) => `Release ${version}`],
  ["do not say so", () => "Ship it"],
])("asks for the manifest only when the version changes, where releases %s", (_, subjectOf) => {
  const repo = project()
  const release = (version) => ({
    "src/cli.js": (text) => `const VERSION = "${version}"\n${text.slice(text.indexOf("\n") + 1)}`,
    "package.json": `{\n  "version": "${version}"\n}\n`,
  })
  for (let minor = 0; minor < 30; minor++) {
    repo.commit(subjectOf(`1.${minor}.0`), release(`1.${minor}.0`))
    busywork(repo, 1)
  }
  expect(repo.judge({ "src/cli.js": append("if (!input) exit(1)") }).missing).toEqual({})
  expect(repo.judge({ "src/cli.js": release("1.30.0")["src/cli.js"] }).missing).toHaveProperty(["package.json"])
})

it("works from the artifact's history where there is no index", () => {
  const ages = Array.from({ length: 20 }, (_, age) => age)
  const stored = (path) =>
    path === "a.c" ? { sizes: ages.map(() => 2), partners: new Map([["b.c", ages]]) } : undefined
  const digests = Digest.allOf([{ path: "a.c", status: "modified", hunks: undefined, after: undefined }])
  const draft = Advice.draft(Sources.prepare(digests, undefined, stored), { budgetPercent: 3, isWhole: true })
  expect(draft.check(() => undefined)).toMatchObject([
    { partner: "b.c", why: "together in 20 of its last 20 commits (when last mined, large commits aside)" },
  ])
})

it.each([2, 3, 4])("names all of %i partners that usually change with a file", (count) => {
  const repo = project()
  const partners = ["docs/api.md", "types/api.d.ts", "client/calls.js", "server/routes.js"].slice(0, count)
  for (let index = 0; index < 8; index++) {
    const edits = ["src/api.js", ...partners].map((path) => [path, append(`call${index}(${index})`)])
    repo.commit(`ReplayStep ${index}`, Object.fromEntries(edits))
    busywork(repo, 7)
  }
  const { missing } = repo.judge({ "src/api.js": append("callWalnut(input)") })
  expect(Object.keys(missing).sort()).toEqual(partners.toSorted())
})

it("judges a diff with no name on its changed lines as it does a list of paths", () => {
  const repo = project()
  repo.commit("Start", { "data/rates.csv": "currency\n1\n" })
  expect(repo.prepare({ "data/rates.csv": append("2048") }).hasDiff).toBe(false)
  expect(repo.prepare({ "data/rates.csv": append("euro") }).hasDiff).toBe(true)
})

describe("the model", () => {
  it("was trained on the features that the product computes, which the floors also name", () => {
    const [candidate] = Candidates.gather(withErrorCodes(1).prepare({ [ERRORS]: append("run()") }), [])
    const columns = Candidates.columnsOf(candidate)
    expect(columns.join(" ")).toBe(model.columns)
    expect(new Set(columns).size).toBe(columns.length)
    expect(columns).toEqual(
      expect.arrayContaining(FLOORS.flatMap(({ least, most }) => Object.keys({ ...least, ...most }))),
    )
    expect(Candidates.vectorOf(candidate).every(Number.isFinite)).toBe(true)
  })

  it.each(["withDiff", "withoutDiff"])(
    "never asks more as the budget grows, on either side of the floors (%s)",
    (modelKind) => {
      for (const budgets of [
        [0, 0.1, 0.3, 1, 1.9],
        [2, 2.5, 3, 4, 50],
      ]) {
        const thresholds = budgets.map((budget) => Ranking.thresholdFor(budget, modelKind))
        expect(thresholds).toEqual(thresholds.toSorted((left, right) => right - left))
        expect(new Set(thresholds).size).toBe(budgets.length)
      }
    },
  )

  it("sums one leaf of each tree", () => {
    const base64 = (array) => Buffer.from(array.buffer).toString("base64")
    const forest = Forest.unpack({
      nodes: base64(Uint8Array.of(0, 2, 0, 0, 1, 2, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0)),
      values: base64(Float32Array.of(0.5, 1, 3, 2, 4, 5, 10, 20)),
    })
    expect(
      [
        [0.5, 9],
        [1, 3],
        [1, 4],
      ].map(forest),
    ).toEqual([21, 12, 14])
  })
})

it("asks more of a finding that may deny than of one that warns", () => {
  const repo = withErrorCodes(20)
  const levels = [0, 0.1, 0.3, 1, 3, 6, 10, 20, 50, 300].map(
    (budget) => repo.advise({ [ERRORS]: append("if (input) run(input)") }, budget)[0].level,
  )
  expect([...new Set(levels)]).toEqual(["lead", "missing", "may deny"])
})
