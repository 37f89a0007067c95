import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { A, B, emptyRepo, guardedRepo, PROJECT } from "../support/fixtures.ts"
import { BLOCKED, recipe, tryCommit, withRuntime } from "./recipes.ts"

const PRE_COMMIT = process.env.WJSON_PRE_COMMIT ?? "pre-commit"
const tool = (name) => `${PROJECT}/test/gate/tools/node_modules/.bin/${name}`
const RUNTIME = "node .codex/wjson/wjson.cjs"

const FROM_CACHE = { npm_config_prefer_offline: "true", npm_config_audit: "false" }

const succeeds = (ran) => expect(ran.code, ran.stdout + ran.stderr).toBe(0)

const INSTALLERS = {
  "pre-commit": (repo, options) => succeeds(repo.run(PRE_COMMIT, ["install"], options)),
  lefthook: (repo) => succeeds(repo.run(tool("lefthook"), ["install"])),
  husky: (repo) => succeeds(repo.run(tool("husky"), [])),
}

const managed = (manager, files) => {
  const repo = withRuntime(files)
  INSTALLERS[manager](repo)
  return repo
}

const refused = (output = BLOCKED) => ({ code: 1, output: expect.stringMatching(output) })

describe("the manual's recipe", () => {
  it.each([
    ["pre-commit", "pre-commit", { ".pre-commit-config.yaml": recipe("Or use the repository's runtime") }],
    ["lefthook", "lefthook", { "lefthook.yml": recipe("**lefthook**") }],
    ["husky", "husky", { ".husky/pre-commit": recipe("**husky**") }],
    [
      "lint-staged",
      "husky",
      { ".husky/pre-commit": tool("lint-staged"), ".lintstagedrc.json": recipe("**lint-staged**") },
    ],
  ])("for %s stops a change until it is whole", (name, manager, files) => {
    const repo = managed(manager, files)
    expect(tryCommit(repo, { [A]: "x" })).toMatchObject(refused())
    expect(tryCommit(repo, { [B]: "x" })).toMatchObject({ code: 0 })

    const fixup = { args: ["--fixup", "HEAD"] }
    const [, setting] = /git -c (wjson\.amends=\w+) commit/.exec(tryCommit(repo, { [A]: "y" }, fixup).output)
    succeeds(repo.run("git", ["-c", setting, "commit", "--all", ...fixup.args]))

    if (name !== "lint-staged") expect(tryCommit(repo, { [A]: null })).toMatchObject(refused())
  })
})

describe.each(["check --staged", "check"])("%s, with names appended in batches", (command) => {
  // pre-commit shares the names among its workers, and lefthook splits a command line that is too long.
  const padding = (amount, length) =>
    Object.fromEntries(Array.from({ length: amount }, (_, index) => [`src/a${"x".repeat(length)}${index}.ts`, ""]))
  const counted = `sh -c 'echo >> ../batches; exec ${RUNTIME} ${command} -- "$@"' sh`
  const hook = { id: "wjson", name: "wjson", language: "system", entry: counted }

  it.each([
    ["pre-commit", "pre-commit", { ".pre-commit-config.yaml": { repos: [{ repo: "local", hooks: [hook] }] } }, 600],
    [
      "lefthook",
      "lefthook",
      { "lefthook.yml": { "pre-commit": { commands: { wjson: { run: `${counted} {staged_files}` } } } } },
      600,
    ],
    [
      "lint-staged",
      "husky",
      { ".husky/pre-commit": `${tool("lint-staged")} --max-arg-length 100`, ".lintstagedrc.json": { "*": counted } },
      1,
    ],
  ])("by %s, judges the whole commit", (_, manager, files, others) => {
    const repo = managed(manager, files)
    expect(tryCommit(repo, { [A]: "x" })).toMatchObject(refused())
    repo.write({ "../batches": "" })
    expect(tryCommit(repo, { ...padding(others, 240), [B]: "x" })).toMatchObject({ code: 0 })
    expect(repo.read("../batches").length).toBeGreaterThan(1)
  })
})

it("pre-commit builds the hook from a git URL of this repository", { timeout: 1_000_000 }, () => {
  const source = emptyRepo("source")
  for (const name of source.git("-C", PROJECT, "ls-files", "-z", "-co", "--exclude-standard").split("\0")) {
    if (name !== "" && Fs.existsSync(`${PROJECT}/${name}`)) Fs.cpSync(`${PROJECT}/${name}`, source.path(name))
  }
  const config = recipe("**pre-commit**")
    .replace("<wjson's git URL>", `file://${source.root}`)
    .replace("<commit>", `"${source.commit("source")}"`)
  const repo = guardedRepo(undefined, { ".pre-commit-config.yaml": config })
  const home = { PRE_COMMIT_HOME: repo.path("../pre-commit") }
  // npm keeps the user's own registry settings and cache; the commits run in the clean environment.
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD)/.test(name))
  const env = { ...Object.fromEntries(own), ...home, ...FROM_CACHE, PATH: repo.env.PATH }
  succeeds(repo.run(PRE_COMMIT, ["install", "--install-hooks"], { env, timeout: 900_000 }))

  const { code, output } = tryCommit(repo, { [A]: "x" }, { env: home })
  expect({ code, output }).toMatchObject(refused())
  const [waive] = /node .* waive .*/.exec(output)
  succeeds(repo.run("sh", ["-c", waive.replace("<why>", "only a comment")]))
  expect(tryCommit(repo, {}, { env: home })).toMatchObject({ code: 0, output: expect.stringContaining("is waived") })
})
