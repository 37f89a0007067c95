import * as Path from "node:path"
import { expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { ARTIFACT, emptyRepo, PROJECT } from "../support/fixtures.ts"

const PATHS = ["a.ts", "b.ts", `${"deep/".repeat(14)}c.ts`, "文档/一个很长很长很长很长很长很长的名字.ts"]
const steps = (count, paths = PATHS) =>
  Array.from({ length: count }, (_, index) => ({
    kind: index % 4 === 0 ? "revert" : "other",
    changes: paths.slice(0, 2 + (index % 3)).map((path) => ["M", path]),
  }))

const mined = (files = {}) => {
  const repo = emptyRepo()
  replay(repo, { base: PATHS, steps: steps(80) })
  expect(repo.write(files).wjson(["mine"]).code).toBe(0)
  return repo
}

const biome = (repo, ...flags) =>
  repo.run(Path.join(PROJECT, "node_modules/.bin/biome"), ["format", ...flags, ARTIFACT]).code
const PRETTIERS_DEFAULTS = ["--indent-style=space"]

it.each([
  ["Prettier's defaults", {}, PRETTIERS_DEFAULTS],
  ["Biome's defaults", { "biome.json": {} }, []],
  ["a Biome config", { "biome.json": { formatter: { indentStyle: "space", indentWidth: 4, lineWidth: 100 } } }, []],
])("writes a new artifact that passes %s", (_, files, flags) => expect(biome(mined(files), ...flags)).toBe(0))

it("keeps a formatter's layout, with no new history and with more", () => {
  const repo = mined()
  const flags = ["--line-width=110", "--line-ending=crlf"]
  biome(repo, "--write", ...flags)
  const formatted = repo.read(ARTIFACT)
  repo.commit("the artifact")
  expect(repo.wjson(["mine"]).stdout).toContain("up to date")
  expect(repo.read(ARTIFACT)).toEqual(formatted)
  replay(repo, { base: [], steps: steps(3) })
  expect(repo.wjson(["mine"]).stdout).toContain("Wrote")
  expect(biome(repo, ...flags)).toBe(0)
})

/** Two branches that each mined more history and changed the rules as given, in mid-merge. */
const conflicted = (ours, theirs) => {
  const repo = mined({ [ARTIFACT]: { manual: { first: 0, a: 0, b: 0, c: 0, last: 0 } } })
  repo.commit("the artifact")
  repo.git("branch", "other")
  for (const [branch, rule, path] of [
    ["other", theirs, "a.ts"],
    ["main", ours, "b.ts"],
  ]) {
    repo.git("switch", "-q", branch)
    repo.commit("work", { [path]: branch, [`${branch}.ts`]: branch })
    repo.write({ [ARTIFACT]: repo.read(ARTIFACT).replace(`"${rule}": 0`, `"${rule}": "${branch}"`) }).wjson(["mine"])
    repo.commit("refresh")
  }
  expect(repo.run("git", ["-c", "merge.conflictStyle=diff3", "merge", "other"]).code).toBe(1)
  return repo
}

it("regenerates through a conflict in generated, and keeps both sides' rules", () => {
  const repo = conflicted("first", "last")
  expect(repo.wjson(["mine"]).code).toBe(0)
  expect(JSON.parse(repo.read(ARTIFACT)).manual).toMatchObject({ first: "main", last: "other" })
})

it("refuses a conflict that reaches the rules", () => {
  const repo = conflicted("first", "first")
  const text = repo.read(ARTIFACT)
  expect(repo.wjson(["mine"])).toMatchObject({ code: 1, stderr: expect.stringContaining('not only in "generated"') })
  expect(repo.read(ARTIFACT)).toBe(text)
})

it("says when the standard's generator has dropped the mined data", () => {
  const repo = mined()
  const artifact = JSON.parse(repo.read(ARTIFACT))
  const generated = { ...artifact.generated, by: { name: "@workspacejson/cli", version: "0.5.2" }, wjson: undefined }
  repo.write({ [ARTIFACT]: { ...artifact, generated } })
  expect(repo.wjson(["validate"]).stdout).toContain("drops wjson's mined data")
})
