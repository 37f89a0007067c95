/** A repository's own tools, with their default configs, object to nothing that `wjson init` adds. */
import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { newRepository, PROJECT, temporaryFolder } from "../../scripts/support/Scratch.ts"

const TOOLS = Path.join(import.meta.dirname, "tools")
const RUNTIME = ".codex/wjson"

const parent = temporaryFolder()
const [repo, usingBiome] = ["plain", "biome"].map((name) => newRepository(parent, name))
let added = []

const initialise = (folder, files) => {
  replay(folder, madeUp(60, 600))
  folder.commit("Configure", files)
  expect(folder.wjson(["init"]).code).toBe(0)
  folder.git("add", "--all")
  return folder.git("diff", "--cached", "--name-only").split("\n")
}

beforeAll(() => {
  if (!Fs.existsSync(Path.join(TOOLS, "node_modules"))) execFileSync("npm", ["ci"], { cwd: TOOLS })
  added = initialise(repo, { "package.json": { name: "host", version: "1.0.0" } })
  expect(added).toEqual(expect.arrayContaining([".agents/workspace.json", `${RUNTIME}/hook.cjs`]))
  // Prettier indents JSON with spaces and Biome with tabs, so the artifact follows the one that has a config.
  expect(initialise(usingBiome, { "biome.json": "{}\n" })).toEqual(added)
}, 900_000)
afterAll(() => Fs.rmSync(parent, { recursive: true }))

/** Runs a tool on the Node of the tests, which may be newer than the product's, and gives its output if it passes. */
const passes = (folder, tool, ...args) => {
  const { code, stdout, stderr } = folder.run(process.execPath, [Path.resolve(TOOLS, "node_modules", tool), ...args])
  expect(code, (stdout + stderr).slice(0, 3_000)).toBe(0)
  return stdout + stderr
}
const topFolders = () => [...new Set(added.map((name) => name.split("/")[0]))]

describe("ESLint", () => {
  const load = (name) => `require(${JSON.stringify(Path.join(TOOLS, "node_modules", name))})`
  const recommended = `${load("@eslint/js")}.configs.recommended`

  it.each([
    ["its recommended rules", recommended],
    ["those and Node's globals", `${recommended}, { languageOptions: { globals: ${load("globals")}.node } }`],
    ["no rule for these files", "{}"],
  ])("passes with %s, without a warning", (_, config) => {
    repo.write({ "../eslint.config.cjs": `module.exports = [${config}]` })
    const args = ["-c", "../eslint.config.cjs", "--max-warnings=0", "--format=json", RUNTIME]
    expect(passes(repo, "eslint/bin/eslint.js", ...args)).toContain("hook.cjs")
  })
})

it("Prettier passes, and on the runtime in any style", () => {
  const check = (...args) => passes(repo, "prettier/bin/prettier.cjs", "--check", ...args)
  check(...topFolders())
  check("--no-semi", "--single-quote", "--use-tabs", RUNTIME)
})

it("Biome passes, without a warning", () => {
  const biome = Path.join(PROJECT, "node_modules/@biomejs/biome/bin/biome")
  expect(passes(usingBiome, biome, "check", "--error-on-warnings", ...topFolders())).toMatch(/Checked [1-9]/)
})

it("git finds no fault in the white space", () =>
  expect(repo.run("git", ["diff", "--cached", "--check"])).toMatchObject({ code: 0, stdout: "" }))

it("GitHub's attribute marks every file of the runtime as generated", () => {
  const files = added.filter((name) => name.startsWith(RUNTIME))
  expect(repo.git("check-attr", "linguist-generated", "--", ...files).split("\n")).toEqual(
    files.map((name) => `${name}: linguist-generated: set`),
  )
})

it("npm leaves the runtime out of the project's package", () => {
  const { stdout } = repo.run("npm", ["pack", "--dry-run", "--json", "--offline", "--no-update-notifier"])
  const packed = Object.values(JSON.parse(stdout))[0].files.map(({ path }) => path)
  expect(packed).toContain("package.json")
  expect(packed.filter((name) => name.startsWith(RUNTIME))).toEqual([])
})
