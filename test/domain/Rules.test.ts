import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import * as Normalize from "../../src/domain/artifact/Normalize.ts"
import * as Weakening from "../../src/domain/artifact/Weakening.ts"
import * as Diff from "../../src/domain/change/Diff.ts"
import * as Dates from "../../src/domain/json/Dates.ts"
import * as IfChange from "../../src/domain/rules/IfChange.ts"
import * as Needs from "../../src/domain/rules/kinds/Needs.ts"
import * as Listing from "../../src/domain/rules/Listing.ts"
import * as Pattern from "../../src/domain/rules/Pattern.ts"
import * as PatternIndex from "../../src/domain/rules/PatternIndex.ts"
import { forSeeds } from "../support/random.ts"

const parse = (text) => Result.getOrThrow(Normalize.parse(".agents/workspace.json", text))
const read = (manual) => parse(JSON.stringify({ manual }))

describe("a pattern", () => {
  it.each([
    ["db/", ["db/a.sql", "db/x/.keep"], ["db", "dbx/a.sql", "src/db/a.sql"]],
    ["db/*.sql", ["db/a.sql", "db/.a.sql"], ["db/x/a.sql", "db/a.sqlx"]],
    ["*.proto", ["a.proto", "x/y/a.proto"], ["a.proto/b"]],
    ["src/**/*.{ts,tsx}", ["src/a.ts", "src/x/y/a.tsx"], ["src/a.js", "a.ts"]],
    ["packages/*/", ["packages/a/b/c"], ["lib/a/b"]],
    ["db/[0-9]*.sql", ["db/1_a.sql"], ["db/a.sql"]],
    ["app/[id]/page.tsx", ["app/[id]/page.tsx"], ["app/i/page.tsx"]],
    ["app/(shop)/[...slug]/*.tsx", ["app/(shop)/[...slug]/a.tsx"], ["app/shop/s/a.tsx"]],
    ["c++/$a/@b/*.h", ["c++/$a/@b/x.h"], ["cc/$a/@b/x.h"]],
  ])("%s", (pattern, inside, outside) =>
    expect([...inside, ...outside].filter(Pattern.matcher(pattern))).toEqual(inside),
  )

  it.each(["!*.md", "/abs/*", "../*.md", "*a*a*a*a", "{a,a}".repeat(7), "a//"])(
    "%s is refused, with the cause",
    (pattern) =>
      expect(read({ needs: [{ path: pattern, partners: ["b"] }] }).problems()[0].message).toContain("matches nothing"),
  )

  it("fuzz: the index finds exactly the patterns that match", () =>
    forSeeds(200, ({ pick, some }) => {
      const path = (names) => [pick(names), ...some(3, () => pick(names))].join("/")
      const patterns = some(8, () => path(["a", "b", "*", "**", "{a,b}", "a*"]) + pick(["", "/"]))
      const key = path(["a", "b", "ab"])
      expect(PatternIndex.make(patterns.length, (at) => [patterns[at]])(key)).toEqual(
        patterns.flatMap((pattern, at) => (Pattern.matcher(pattern)(key) ? at : [])),
      )
    }))
})

it.each([
  ["ERR_* =", "ERR_A = 1", 2],
  ["a*b*a", "ab", undefined],
  ["a.c", "abc", undefined],
  ["kept", "other", undefined],
  ["gone", "other", undefined],
  ["gone", "\tgone ", undefined],
])("--if-added %s, for the added line %s, is at line %s", (text, line, expected) =>
  expect(Needs.addedLinesWith(text, Diff.between("kept\ngone\n", `kept\n${line}\n`))[0]?.line).toBe(expected),
)

it("ignores a rule whose condition cannot be read, which would otherwise fire on everything", () => {
  const { recorded, problems } = read({ needs: [{ path: "a", partners: "b", ifNew: "yes" }] })
  expect(recorded.needs("a")).toEqual([])
  expect(problems()).toHaveLength(2)
})

describe("weakening", () => {
  const rule = { path: "db/m/", partners: ["docs/"], ifAdded: "create table", evidence: "e" }
  const losses = (later, removed = []) =>
    Weakening.between(read({ needs: [rule] }), read({ needs: [{ ...rule, ...later }] }), (key) => removed.includes(key))

  it.each([
    { path: "db/m/*.sql" },
    { path: "other/" },
    { partners: ["**"] },
    { ifNew: true },
    { ifAdded: "create table x" },
    { evidence: [] },
  ])("is found in %j", (later) => expect(losses(later)).toHaveLength(1))

  it.each([
    { path: "db/" },
    { path: "db/m/**" },
    { partners: ["docs/a.md"] },
    { ifAdded: "create" },
    { ifAdded: null },
  ])("is not found in %j", (later) => expect(losses(later)).toEqual([]))

  it("is not found where a rule follows its folder", () => expect(losses({ path: "other/" }, ["db/m/**"])).toEqual([]))

  it("is found where a file is no longer generated, or mined findings are switched off", () =>
    expect(
      Weakening.between(
        read({ generatedFiles: [{ path: "gen/", command: "make" }], minedFindings: true }),
        read({}),
        () => false,
      ),
    ).toEqual(["gen/ is no longer recorded as generated", "mined findings were switched off"]))
})

it("lists everything that names a file, and an expired waiver as no permission", () => {
  const { recorded } = read({
    needs: [{ path: "src/", partners: ["docs/"], ifNew: true, reason: "why" }],
    generatedFiles: [{ path: "*.md", command: "make" }],
    waivers: [{ path: "src/a", partner: "docs/**", reason: "once", expires: "2020-01-01" }],
    dismissals: [
      { path: "x", partner: "docs/a.md", reason: "chance" },
      { path: "x", partner: "y", reason: "chance" },
    ],
  })
  expect(Listing.about(recorded, "docs/a.md", Date.parse("2021-01-01")).map(Listing.sentence)).toEqual([
    'A new file in src/ needs docs/: "why".',
    '"*.md" is generated by "make".',
    'For src/a, "docs/**" is required again, since its waiver expired on 2020-01-01: "once".',
    'The mined pair of x and docs/a.md is dismissed: "chance".',
  ])
})

describe("IfChange comments", () => {
  const OPEN = "LINT.IfChange"
  const CLOSE = "LINT.ThenChange"
  const targets = (text) => IfChange.blocksIn("a.md", text).map(({ label, targets }) => [label, ...targets])

  it.each([
    [`// ${OPEN}\nx\n// ${CLOSE}(a.h)`, [[undefined, "a.h"]]],
    [`\`\`\`py\n# ${OPEN}\n# ${CLOSE}(a)\n\`\`\`\n<!-- ${OPEN} -->\n<!-- ${CLOSE}(b) -->`, [[undefined, "b"]]],
    [`- An example:\n  ~~~~\n  ~~~\n  # ${OPEN}\n  # ${CLOSE}(a)\n  ~~~~`, []],
    [`# ${OPEN}(ids)\r\n# ${CLOSE}(//a:ids, 'b#x')\r\n`, [["ids", "//a:ids", "b#x"]]],
    [`<!-- ${OPEN} -->\n<!-- ${CLOSE}(/app/(shop)/a.md) -->`, [[undefined, "/app/(shop)/a.md"]]],
    [`// ${OPEN}\n// ${CLOSE}(\n//   //a/b.cc:x,\n//   c.cc\n// )`, [[undefined, "//a/b.cc:x", "c.cc"]]],
    [
      `/* ${OPEN}(outer) */\n-- ${OPEN}(inner)\n-- ${CLOSE}(i)\n/* ${CLOSE}(o) */`,
      [
        ["inner", "i"],
        ["outer", "o"],
      ],
    ],
    [`Write ${OPEN} here\nand ${CLOSE}(a) there`, []],
    [`// ${CLOSE}(a)\n// ${OPEN}`, []],
  ])("are read in %j", (text, expected) => expect(targets(text)).toEqual(expected))

  const before = ["top", `// ${OPEN}`, "one", "two", `// ${CLOSE}(a)`, "end"]
  it.each([
    ["a changed line", before.with(3, "2"), 4],
    ["a line added first", before.toSpliced(2, 0, "zero"), 3],
    ["a line added last", before.toSpliced(4, 0, "three"), 5],
    ["a removed line", before.toSpliced(2, 1), 3],
    ["a line added above", before.toSpliced(1, 0, "new"), undefined],
    ["a line added below", before.toSpliced(5, 0, "new"), undefined],
    ["a new label", before.with(1, `// ${OPEN}(x)`), undefined],
    ["a new target", before.with(4, `// ${CLOSE}(a, b)`), undefined],
  ])("place %s", (_, after, line) => {
    const [block] = IfChange.blocksIn("a.c", before.join("\n"))
    expect(IfChange.editsIn(block, Diff.between(before.join("\n"), after.join("\n")))[0]?.line).toBe(line)
  })

  it.each([
    ["b.h", "src/b.h", undefined],
    ["../b.h#ids", "b.h", "ids"],
    ["//lib/b.h:ids", "lib/b.h", "ids"],
    ["/b.h", "b.h", undefined],
    [":other", "src/a.h", "other"],
  ])("lead from src/a.h by %s", (typed, key, label) =>
    expect(IfChange.readings("src/a.h", typed, ".")[0]).toEqual({ key, label }),
  )
})

describe("values as people type them", () => {
  it.each([
    ...["2030/01/31", "2030.1.31", "31 January 2030", "Jan 31st, 2030", "31-Jan-2030", "31/01/2030", "1/31/2030"].map(
      (typed) => [typed, "2030-01-31"],
    ),
    ["2030-01-31T10:00:00", "2030-01-31T10:00:00Z"],
    ["2030-01-31 9:30 +0900", "2030-01-31T09:30+09:00"],
  ])("%s is %s", (typed, iso) => expect(Result.getOrThrow(Dates.read(typed))).toBe(iso))

  it.each([
    ["01/02/2030", "ambiguous"],
    ["2030-02-30", "no such day"],
    ["31 Smarch 2030", "no such day"],
    ["01/31/30", "four-digit year"],
  ])("%s is refused: %s", (expires, cause) =>
    expect(read({ waivers: [{ path: "a", partner: "b", reason: "r", expires }] }).problems()[0].message).toContain(
      cause,
    ),
  )

  it("a number or a flag may be in quotes", () => {
    const { recorded, problems } = read({ fragileFiles: [{ path: "a", score: " 0.9" }], minedFindings: "true" })
    expect(recorded.fragility("a").score).toBe(0.9)
    expect(recorded.wantsMined).toBe(true)
    expect(problems()).toEqual([])
  })
})

it.each([
  '{"manual": {"fragileFiles": [{"path": "a"}], "fragileFiles": [{"path": "b"}]}}',
  '{"manual": {"fragileFiles": [{"path": "a"}]}, /* theirs */ "manual": {"fragileFiles": [{"path": "b"},]}}',
])("a repeated section loses no rule, and is reported: %#", (text) => {
  const { recorded, problems } = parse(text)
  expect([...recorded.all().fragile.keys()]).toEqual(["a", "b"])
  expect(problems()).toMatchObject([{ severity: "error", message: expect.stringContaining("is given twice") }])
})
