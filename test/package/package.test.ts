import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { CORPUS, corpusHistories, madeUp, replay } from "../../scripts/support/Histories.ts"
import { emptyRepo, PROJECT } from "../support/fixtures.ts"
import { copyOfProject, npm } from "./npm.ts"

const withHistory = () => {
  const repo = emptyRepo()
  replay(repo, CORPUS ? corpusHistories().find(({ name }) => name === "ripgrep") : madeUp(100, 600))
  return repo
}

const initThenCheck = (repo, wjson) => {
  expect(wjson("init")).toMatchObject({ code: 0, stdout: expect.stringMatching(/Mined [\s\S]*ok +hook/) })
  repo.commit("guard")
  const [partner, file] = Object.keys(JSON.parse(repo.read(".agents/workspace.json")).generated.wjson.files)
  wjson("record", file, "--reason", "r", "--note", "n", "--partner", partner)
  repo.write({ [file]: "changed" })
  expect(wjson("check")).toMatchObject({ code: 2, stdout: expect.stringContaining(partner) })
}

describe("outside the checkout, init and check work", () => {
  it("from a tarball that holds only what users need", () => {
    const repo = withHistory()
    const outside = repo.at("../outside")
    const [{ filename, files }] = Object.values(JSON.parse(npm(outside, "pack", PROJECT, "--json", "--ignore-scripts")))
    expect(
      files
        .map(({ path }) => path)
        .filter((path) => !path.startsWith("docs/"))
        .sort(),
    ).toEqual([
      ".agents/plugins/marketplace.json",
      ...["hooks", "marketplace", "plugin"].map((name) => `.claude-plugin/${name}.json`),
      ...["hooks", "mcp", "plugin"].map((name) => `.codex-plugin/${name}.json`),
      ...["hooks", "plugin"].map((name) => `.plugin/${name}.json`),
      "LICENSE",
      "README.md",
      ...[
        "LICENSES.txt",
        "commands.bundle",
        "commands.cjs",
        "hook.bundle",
        "hook.cjs",
        "paths.bundle",
        "paths.cjs",
        "report.html",
        "server.bundle",
        "server.cjs",
        "wjson.cjs",
      ].map((name) => `dist/${name}`),
      "gemini-extension.json",
      "hooks/hooks.json",
      "hooks/pre-edit-check.mjs",
      "package.json",
      "skills/act-on-history/SKILL.md",
    ])
    npm(outside, "install", "--global", "--prefix", outside.root, `./${filename}`)
    initThenCheck(repo, (...args) => repo.run(outside.path("bin/wjson"), args))
    expect(repo.run(outside.path("bin/wjson"), ["report"]).code).toBe(0)
  })

  it("from a git URL", { timeout: 1_000_000 }, () => {
    const repo = withHistory()
    const source = copyOfProject(repo.at("../source"))
    const outside = repo.at("../outside").write({ "package.json": {} })
    npm(outside, "install", "--allow-git=root", `git+file://${source.root}`)
    initThenCheck(repo, (...args) => repo.run(outside.path("node_modules/.bin/wjson"), args))
  })
})

it("ships the licence of every library that it bundles", () => {
  const notices = Fs.readFileSync(`${PROJECT}/dist/LICENSES.txt`, "utf8")
  for (const name of ["effect", "@modelcontextprotocol/sdk", "jsonc-parser", "smol-toml", "shlex", "d3-hierarchy"])
    expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n.`, "m"))
})
