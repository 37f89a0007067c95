/** The settings that `install` writes for a team, and what `install`, `setup` and `doctor` say of them. */
import { describe, expect, it } from "vitest"
import { A, ARTIFACT, B, emptyRepo, guardedRepo } from "../support/fixtures.ts"
import { machineWith } from "./machine.ts"

const withNoAgent = (repo) => {
  const env = machineWith(repo)
  return { repo, wjson: (...args) => repo.wjson(args, { env }) }
}

const withNoArtifact = (files = {}) => {
  const repo = emptyRepo()
  repo.commit("start", { [A]: "a\n", [B]: "b\n", ...files })
  return withNoAgent(repo)
}

const checkNamed = (wjson, name) => JSON.parse(wjson("doctor", "--json").stdout).checks.find((it) => it.name === name)

describe.each([
  ["--second-look", "secondLook", "The second look is on."],
  ["--findings", "minedFindings", "History is mined on this machine"],
])("install %s", (flag, setting, effect) => {
  it("creates the artifact with that setting alone, which is enough for install and doctor", () => {
    const { repo, wjson } = withNoArtifact()
    const { code, stdout } = wjson("install", "--with-hook", flag)
    expect(code).toBe(0)
    expect(stdout).toContain(`created ${ARTIFACT}: "${setting}": true`)
    expect(stdout).not.toMatch(/no rules|no hook/)
    expect(JSON.parse(repo.read(ARTIFACT)).manual).toEqual({ [setting]: true })
    expect(wjson("validate").code).toBe(0)
    expect(checkNamed(wjson, "artifact")).toMatchObject({ status: "ok", detail: expect.stringContaining(effect) })
    expect(wjson("install", flag).stdout).toContain("nothing changed")
  })

  it("changes no other byte of an artifact that had it off", () => {
    const { repo, wjson } = withNoAgent(guardedRepo({ [setting]: false }))
    const before = `\uFEFF${repo.read(ARTIFACT).replaceAll("  ", "\t").replaceAll("\n", "\r\n")}`
    repo.write({ [ARTIFACT]: before })
    expect(wjson("install", "--with-hook", flag).stdout).toContain(`updated ${ARTIFACT}`)
    expect(repo.read(ARTIFACT)).toBe(before.replace("false", "true"))
  })

  it("says, in a dry run too, that git ignores the artifact and that no hook is installed", () => {
    const { repo, wjson } = withNoArtifact({ ".gitignore": ".agents/\n" })
    const planned = wjson("install", flag, "--dry-run").stdout
    expect(planned).toContain(`would create ${ARTIFACT}: "${setting}": true`)
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("")
    for (const stdout of [planned, wjson("install", flag).stdout]) {
      expect(stdout).toContain(`it ignores ${ARTIFACT}`)
      expect(stdout).toContain("no hook is installed to")
    }
  })

  it("writes nothing beside an artifact that cannot be read", () => {
    const { repo, wjson } = withNoArtifact({ [ARTIFACT]: "{ broken" })
    expect(wjson("install", "--with-hook", flag)).toMatchObject({ code: 1, stderr: expect.stringContaining(ARTIFACT) })
    expect(repo.git("status", "--porcelain")).toBe("")
  })
})

it.each([
  [["--needs", B], "1 one-way rule."],
  [["--generated-by", "make"], "1 generated file."],
  [["--reason", "r", "--partner", B], "1 fragile file, 1 group."],
])("install and doctor count a rule recorded with %j", (flags, detail) => {
  const { wjson } = withNoArtifact()
  wjson("record", A, ...flags)
  expect(wjson("install", "--with-hook").stdout).toContain(`artifact: ${detail}`)
  expect(checkNamed(wjson, "artifact")).toMatchObject({ status: "ok", detail: expect.stringContaining(detail) })
})

it("an artifact with neither a rule nor a setting draws a note", () => {
  expect(withNoAgent(guardedRepo({})).wjson("install", "--with-hook").stdout).toContain("it holds no rules")
})

describe("the second look's git setting", () => {
  it.each([
    [undefined, /second look is on: once about 30 changed lines.*one more round.*\n.*--global wjson.secondLook never/],
    ["always", /on for every turn.*one more round.*\n.*--global wjson.secondLook never/],
    ["never", /second look is off.*\n.*--global wjson.secondLook auto/],
    ["off", /"off", which is ignored.*\nThe second look is on/],
  ])("when it is %s, setup says what holds, on an upgrade too", (value, words) => {
    const { repo, wjson } = withNoArtifact()
    if (value !== undefined) repo.git("config", "--global", "wjson.secondLook", value)
    expect(wjson("setup", "--host", "gemini").stdout).toMatch(words)
    expect(wjson("setup").stdout).toMatch(words)
  })

  it("setup says when this repository overrides it", () => {
    const { repo, wjson } = withNoArtifact()
    repo.git("config", "wjson.secondLook", "never")
    expect(wjson("setup", "--host", "gemini").stdout).toMatch(/is on: [\s\S]*sets it to never, which wins here/)
  })

  it("doctor reports a value that names no mode, and no other", () => {
    const { repo, wjson } = withNoAgent(guardedRepo())
    wjson("install", "--with-hook")
    repo.git("config", "wjson.secondLook", "Never")
    expect(checkNamed(wjson, "look")).toBeUndefined()
    repo.git("config", "wjson.secondLook", "false")
    expect(checkNamed(wjson, "look")).toMatchObject({ status: "note", detail: expect.stringContaining('"false"') })
  })
})
