/** Files and failures that once turned a refusal into a pass. */
import { describe, expect, it } from "vitest"
import { A, B, conversation, edit, fakeGit, guardedRepo, mcpClient, RULES } from "../support/fixtures.ts"

const evidence = "it broke"
const IF_ADDED = { needs: [{ path: "src/", partners: ["README.md"], ifAdded: "ERR_* =", evidence }] }
const block = (value) => `# LINT.IfChange\nRED = ${value}\n# LINT.ThenChange(README.md)\n`
const exitOf = (repo, ...args) => repo.wjson(["check", ...args]).code
const failingAt = (repo, subcommand) =>
  fakeGit(
    repo,
    `case " $* " in *" ${subcommand} "*) echo "fatal: broken" >&2; exit 128;; esac; PATH=\${PATH#*:} exec git "$@"`,
  )

describe.each([
  ["Latin-1", (text) => Buffer.from(`// caf\xe9\n${text}`, "latin1")],
  ["UTF-16", (text) => Buffer.from(`\ufeff\n${text}`, "utf16le")],
  ["over 1 MiB", (text) => `${"filler\n".repeat(200_000)}${text}`],
])("a file that is %s is judged", (_, saved) => {
  it("by --if-added, new or edited", () => {
    const repo = guardedRepo(IF_ADDED, { "README.md": "", [B]: saved("ERR_OLD = 1\n") })
    expect(exitOf(repo.write({ [B]: saved("ERR_OLD = 1\nother\n") }))).toBe(0)
    expect(exitOf(repo.write({ [B]: saved("ERR_OLD = 1\nERR_NEW = 2\n") }))).toBe(2)
    repo.git("checkout", ".")
    expect(exitOf(repo.write({ "src/new.c": saved("ERR_NEW = 2\n") }))).toBe(2)
    repo.git("add", "--all")
    expect(exitOf(repo, "--staged")).toBe(2)
  })

  it("by its comments", () => {
    const repo = guardedRepo({ minedFindings: true }, { "README.md": "", "f.py": saved(block(1)) })
    expect(exitOf(repo.write({ "f.py": saved(block(2)) }), "--fail-on", "warn")).toBe(2)
  })
})

it("an edit of one Latin-1 letter is an edit", () => {
  const repo = guardedRepo(RULES, { [A]: Buffer.from("caf\xe9\n", "latin1") })
  expect(exitOf(repo.write({ [A]: Buffer.from("caf\xe8\n", "latin1") }))).toBe(2)
})

it("a large diff elsewhere switches no comment off", () => {
  const data = (text) => Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`data/${index}.csv`, text]))
  const repo = guardedRepo({ minedFindings: true }, { "README.md": "", "f.py": block(1), ...data("0\n") })
  repo.write({ "f.py": block(2), ...data(`${"1".repeat(99)}\n`.repeat(9_000)) })
  expect(repo.wjson(["check"]).stdout).toContain("LINT.IfChange block")
})

it("a 17 MB partner that is unchanged is missing", () => {
  const repo = guardedRepo(RULES, { [B]: "x".repeat(17_000_000) })
  expect(edit(repo, A).kind).toBe("deny")
  expect(exitOf(repo.write({ [A]: "edited\n" }))).toBe(2)
})

it("a partner that a sparse checkout leaves out is missing", () => {
  const repo = guardedRepo({ needs: [{ path: A, partners: ["docs/a.md"], evidence }] }, { "docs/a.md": "a\n" })
  repo.git("sparse-checkout", "set", "src", ".agents")
  expect(edit(repo, A).kind).toBe("deny")
  expect(exitOf(repo.write({ [A]: "edited\n" }))).toBe(2)
})

describe("what could not be checked", () => {
  const edited = () => guardedRepo({ minedFindings: true }).write({ [A]: "edited\n" })

  it("fails check only if it could have changed the exit code", () => {
    const repo = edited()
    const env = failingAt(repo, "--batch-check")
    // Mining finds the fragile files, so its failure could hide a deny. Once it is done, only leftovers are lost.
    expect(repo.wjson(["check"], { env })).toMatchObject({ code: 1, stdout: expect.stringContaining("could be mined") })
    repo.wjson(["check"])
    const lenient = repo.wjson(["check", "--format", "json"], { env })
    expect(lenient.code).toBe(0)
    expect(JSON.parse(lenient.stdout).unchecked).toContainEqual(expect.stringMatching(/Leftovers could not.*broken/))
    const strict = repo.wjson(["check", "--fail-on", "warn"], { env })
    expect(strict).toMatchObject({ code: 1, stdout: expect.stringContaining("UNCHECKED:") })
    expect(strict.stdout).not.toContain("no rule objects")
  })

  it("is in the tool's answer", async () => {
    const repo = edited()
    const { call } = await mcpClient(repo, { env: failingAt(repo, "--batch-check") })
    const { data, text } = await call("workspace_assess_change")
    expect(data.unchecked).not.toEqual([])
    expect(text).toContain(data.unchecked[0])
  })

  it("is told once at the end of a turn", () => {
    const repo = guardedRepo(IF_ADDED, { "README.md": "" })
    const talk = conversation(repo, "s", { env: failingAt(repo, "--patch") })
    talk.prompt()
    repo.commit("work", { [A]: "ERR_A = 1\n" })
    expect(talk.stop()).toMatchObject({ kind: "notice", text: expect.stringMatching(/unavailable.*broken/) })
  })
})
