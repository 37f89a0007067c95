import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import * as Normalize from "../../src/domain/artifact/Normalize.ts"
import { fragileFiles, fragilityOf, partnersOf } from "../../src/domain/artifact/Workspace.ts"
import { A, ARTIFACT, artifact, B, C, RULES } from "../support/fixtures.ts"
import { forSeeds } from "../support/random.ts"

const parse = (value) => Normalize.parse(ARTIFACT, typeof value === "string" ? value : JSON.stringify(value, null, 2))
const read = (value) => Result.getOrThrow(parse(value))
const meaning = (workspace) => ({
  fragility: { ...fragilityOf(workspace, A), key: undefined },
  partners: partnersOf(workspace, A).map(({ key }) => key),
})
const errorsAt = (workspace) =>
  workspace
    .problems()
    .filter(({ severity }) => severity === "error")
    .map(({ at }) => at.join("/"))

const clean = JSON.stringify(artifact(RULES), null, 2)
const [entry] = RULES.fragileFiles

describe("these all mean what the clean file means", () => {
  it.each([
    ["a BOM", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["comments", `// ours\n${clean.replace('"manual"', '/* "x" */ "manual"')}`],
    ["trailing commas", clean.replace(/(["}\]])\n/g, "$1,\n")],
    ["a bare duplicate first", artifact({ ...RULES, fragileFiles: [A, entry] })],
    [
      "a whole duplicate",
      artifact({
        fragileFiles: [entry, entry],
        coChangePatterns: [
          [A, B],
          [B, A],
        ],
      }),
    ],
    [
      "the other field names",
      artifact({
        ...RULES,
        fragileFiles: [{ file: A, description: entry.reason, evidence: [{ claim: entry.evidence[0] }] }],
      }),
    ],
    ["a lone string of evidence", artifact({ ...RULES, fragileFiles: [{ ...entry, evidence: entry.evidence[0] }] })],
    ["the map form", artifact({ ...RULES, coChangePatterns: { [B]: [A, C] } })],
    [
      "typed paths",
      artifact({ fragileFiles: [{ ...entry, path: "src\\a.ts" }], coChangePatterns: [[`./${A}`, ".\\src\\b.ts"]] }),
    ],
    ["a stray files key", artifact({ ...RULES, fragileFiles: [{ ...entry, files: [C] }] })],
    ["junk beside it", artifact({ fragileFiles: [null, 7, {}, entry], coChangePatterns: [{ a: 1 }, [A, B, 3]] })],
    ["a generated section of the wrong kind", { manual: RULES, generated: [] }],
    ["a __proto__ key", clean.replace('"manual": {', '"manual": { "__proto__": {"waivers": 1}, /**/')],
  ])("%s", (_, variant) => expect(meaning(read(variant))).toEqual(meaning(read(clean))))

  it("which is this", () => {
    expect(meaning(read(clean))).toEqual({
      fragility: { origin: "recorded", reason: "rounding broke twice", evidence: [{ claim: "reverted in March" }] },
      partners: [B],
    })
    expect(read(clean).problems()).toEqual([])
  })
})

it.each([
  [artifact({ fragileFiles: { [A]: "why" } }), "manual/fragileFiles"],
  [artifact({ fragilefiles: [A] }), "manual/fragilefiles"],
  [{ manual: {}, fragileFiles: [A] }, "fragileFiles"],
  [artifact({ fragileFiles: ["src/"] }), "manual/fragileFiles/0"],
  [artifact({ fragileFiles: [`x/../${A}`] }), "manual/fragileFiles/0"],
  [artifact({ coChangePatterns: [{ a: A, b: B }] }), "manual/coChangePatterns/0"],
  [
    artifact({ coChangePatterns: [Array.from({ length: 10_001 }, (_, index) => `f${index}`)] }),
    "manual/coChangePatterns/0",
  ],
  [artifact({ fragileFiles: [{ path: C, evidence: [{ command: "git log" }] }] }), "manual/fragileFiles/0/evidence/0"],
  [artifact({ fragileFiles: [{ path: C, score: "high" }] }), "manual/fragileFiles/0/score"],
  [artifact({}, { fileIndex: { "./a": {} } }), "generated/fileIndex/./a"],
])("an unusable part is reported where it stands: %#", (value, at) => {
  expect(errorsAt(read(value))).toEqual([at])
  expect(fragilityOf(read(value), A)).toBeUndefined()
})

it.each([
  ["", "the file is empty"],
  ['{\n"manual": {\n<<<<<<< HEAD\n', "line 3, column 1: found an unresolved merge conflict"],
  ['{"manual": {“a”: 1}}', "line 1, column 13: found a quote mark"],
  ['{"manual": {"fragileFiles": ["src\\a.ts"]}}', "a lone backslash"],
  ['{"manual": {}', "the end of the file"],
  [`{"manual": ${"[".repeat(65)}${"]".repeat(65)}}`, "limit of 64 levels"],
  [`//\n${"[".repeat(200_000)}`, "limit of 64 levels"],
])("a malformed file names its cause: %#", (text, cause) => {
  expect(parse(text).failure).toMatchObject({ _tag: "ArtifactMalformed", detail: expect.stringContaining(cause) })
})

it.each([[{}], [[]], [{ version: 2, projects: {} }], [{ generated: "2026-01-01", agents: [] }], [null]])(
  "%j is another tool's file",
  (value) => {
    expect(parse(value).failure._tag).toBe("ArtifactForeign")
  },
)

describe("another producer's statistics", () => {
  const pair = (partner, support, more) => ({ files: [partner, A], support, occurrences: 20, ...more })
  const fragile = { changeCount: 30, revertCount: 4, revertRate: 0.1, fragilityScore: 0.8 }
  const generated = {
    basisRevision: "a".repeat(40),
    coChange: [pair(C, 6), pair(B, 18), pair("lock", 20, { generated: true }), pair("never", 0)],
    fragility: [
      { ...fragile, file: A, excluded: false },
      { ...fragile, file: "lock", excluded: true },
    ],
  }

  it("are listed with their counts, and only strong pairs that are not tooling predict", () => {
    const workspace = read(artifact({}, generated))
    expect(partnersOf(workspace, A).map(({ key }) => key)).toEqual(["lock", B, C])
    expect(workspace.mined.predict([A])).toMatchObject([
      { partner: B, counts: "together in 18 of the 20 commits that touched either" },
    ])
    expect(fragileFiles(workspace)).toEqual([
      [A, { origin: "imported", reason: "4 reverts in 30 changes", score: 0.8, evidence: [] }],
    ])
  })

  it.each([
    [{ ...artifact(RULES, generated), version: "0.3" }],
    [artifact(RULES, { ...generated, specVersion: "9.0" })],
  ])("are unused if the version is in doubt: %#", (value) => {
    expect(partnersOf(read(value), A)).toMatchObject([{ key: B, origin: "recorded" }])
    expect(errorsAt(read(value))).toEqual(["generated/specVersion"])
  })
})

it("reads the older shapes of the index, the frameworks and the version", () => {
  const workspace = read({
    schemaVersion: "0.3",
    generated: { fileIndex: [A, { path: B }], frameworkManifest: [{ framework: "next", version: "15" }] },
  })
  expect(workspace.version).toBe("0.3")
  expect([...workspace.index()]).toEqual([A, B])
  expect(workspace.frameworks()).toEqual({ next: "15" })
  expect(read({ generated: { frameworkManifest: { runtime: "node", nested: {} } } }).frameworks()).toEqual({
    runtime: "node",
  })
})

it("fuzz: any JSON is read without a throw, and a look-up agrees with the full inventory", () => {
  const names = [
    "path",
    "file",
    "files",
    "evidence",
    "claim",
    "reason",
    "score",
    "partner",
    "expires",
    "support",
    "occurrences",
    "__proto__",
    A,
  ]
  forSeeds(1500, ({ pick, some, below }) => {
    const junk = (depth) =>
      [
        () => pick([A, B, `./${C}`, "", " ", "..", "2030-01-01", 0, 3, -1.5, true, null]),
        () => some(3, () => junk(depth - 1)),
        () => Object.fromEntries(some(4, () => [pick(names), junk(depth - 1)])),
      ][depth === 0 ? 0 : below(3)]()
    const ours = {
      version: 1,
      run: { commits: 1, budgetPerMille: 50, excluded: [], calibration: { threshold: 0, replayed: 1, alarms: 0 } },
      files: junk(3),
      fragile: junk(2),
      shapes: junk(2),
    }
    const by = { name: pick(["workspacejson-codex", "other"]) }
    const workspace = read({
      manual: { fragileFiles: junk(4), coChangePatterns: junk(3), waivers: junk(2), excludeFromMining: junk(1) },
      generated: {
        by,
        wjson: ours,
        coChange: junk(3),
        fragility: junk(2),
        fileIndex: junk(2),
        frameworkManifest: junk(2),
      },
    })
    const { fragile, groups } = workspace.recorded.all()
    expect(() => [
      workspace.problems(),
      workspace.frameworks(),
      workspace.mined.predict([A, B]),
      fragileFiles(workspace),
    ]).not.toThrow()
    for (const key of [A, B, C]) {
      expect(workspace.recorded.fragility(key)).toEqual(fragile.get(key))
      expect([...new Set(workspace.recorded.groups(key))]).toEqual(groups.filter(({ files }) => files.includes(key)))
    }
  })
})

it("fuzz: damaged text is read, or refused with a line", () => {
  forSeeds(1500, ({ pick, below }) => {
    const at = below(clean.length)
    const { failure } = parse(
      clean.slice(0, at) +
        pick(["", '"', "/*", "//", "\\", "\0", "}", "[", ",", "\ud800"]) +
        clean.slice(at + below(20)),
    )
    if (failure?._tag === "ArtifactMalformed") expect(failure.detail).toMatch(/^line \d+/)
    else expect([undefined, "ArtifactForeign"]).toContain(failure?._tag)
  })
})

it("fuzz: the nesting limit falls at exactly 64 levels", () => {
  forSeeds(300, ({ pick, some, below }) => {
    const levels = 60 + below(9)
    const wrap = (inner) => {
      const members = [...some(pick([1, 25]), () => pick([1, "]]}", '"[', "/*"])), inner]
      return pick([members, { ...members }])
    }
    const notes = Array.from({ length: levels - 1 }).reduce(wrap, 0)
    expect(parse({ manual: {}, notes }).failure?.detail).toEqual(
      levels > 64 ? expect.stringContaining("limit of 64 levels") : undefined,
    )
  })
})

it("names a string with too many escapes to scan", () => {
  expect(parse({ manual: {}, notes: "\n".repeat(15e6) }).failure.detail).toMatch(/millions of backslashes/)
})
