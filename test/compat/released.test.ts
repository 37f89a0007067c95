/** What was written for a release, or by one, still works. capture.ts records a release in released/. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { parse } from "smol-toml"
import { describe, expect, it } from "vitest"
import {
  A,
  ARTIFACT,
  editEvent,
  guardedRepo,
  mcpClient,
  outcome,
  PROJECT,
  patchOf,
  RULES,
  scratch,
} from "../support/fixtures.ts"
import { GRAMMAR, LEDGER, PARSER, PAY, pastRepository, TAX, UNRELATED } from "./history.ts"
import { RELEASED, surfaceOf } from "./surface.ts"

const released = (name) => Fs.readFileSync(Path.join(RELEASED, name), "utf8")

it("keeps every released flag, exit code, JSON field, tool schema and export", () => {
  const current = surfaceOf(PROJECT, scratch())
  const facts = released("surface.txt").trim().split(/\r?\n/)
  expect(facts.filter((fact) => !current.has(fact))).toEqual([])
})

describe("a released artifact", () => {
  const text = released("artifact.txt")
  const opened = () => {
    const { repo, env } = pastRepository(scratch())
    repo.commit("Add the rules", { [ARTIFACT]: text })
    return { repo, wjson: (...args) => repo.wjson(args, { env }) }
  }

  it("gives its rule, its waiver and its mined pair, and is not rewritten for that", () => {
    const { repo, wjson } = opened()
    const judged = (file) => JSON.parse(wjson("check", file, "--format", "json").stdout).assessments[0]
    expect(judged(PAY)).toMatchObject({ action: "deny", missingPartners: [TAX] })
    expect(wjson("explain", PAY).stdout).toMatch(new RegExp(`${LEDGER}[\\s\\S]*Being rewritten`))
    expect(judged(PARSER).missingPartners).toEqual([GRAMMAR])
    expect([wjson("validate").code, repo.read(ARTIFACT)]).toEqual([0, text])
  })

  it("keeps its mined data through a new rule, and its rules through a new mining", () => {
    const { repo, wjson } = opened()
    const stored = () => JSON.parse(repo.read(ARTIFACT))
    const { manual, generated } = JSON.parse(text)
    expect(wjson("mine").code).toBe(0)
    expect(stored().manual).toMatchObject(manual)
    repo.write({ [ARTIFACT]: text })
    expect(wjson("record", UNRELATED, "--reason", "r").code).toBe(0)
    expect(stored().generated).toEqual(generated)
  })
})

// Codex ties approval to a hook's definition and position, and skips a changed one without a word.
describe.each(Fs.readdirSync(Path.join(RELEASED, "installs")))("the released install %s", (name) => {
  const { args, original, files } = JSON.parse(released(`installs/${name}`))
  const CONFIG = ".codex/config.toml"
  const approved = parse(files[CONFIG]).hooks
  const installed = () => guardedRepo(RULES, files)

  const expectUninstalled = (repo) => {
    expect(repo.wjson(["uninstall"]).code).toBe(0)
    const left = repo.has(".codex") ? Fs.readdirSync(repo.path(".codex")) : []
    expect(left.map((file) => repo.read(`.codex/${file}`))).toEqual(original === undefined ? [] : [original])
  }

  it("is upgraded with every approved hook as it was, and those hooks run the new runtime", async () => {
    const repo = installed()
    for (const again of [[], args]) {
      expect(repo.wjson(["install", ...again]).code).toBe(0)
      // Only new events may be added, and only to an install that had hooks.
      const { hooks } = parse(repo.read(CONFIG))
      expect(hooks).toEqual(approved && { ...hooks, ...approved })
    }
    expect([repo.has(".codex/hooks.json"), repo.has(".codex/wjson/libraries.cjs")]).toEqual([false, false])

    const event = editEvent(repo.root, patchOf(A))
    for (const { type, command, tool } of approved?.PreToolUse.flatMap(({ hooks }) => hooks) ?? []) {
      const server = parse(repo.read(CONFIG)).mcp_servers.workspacejson
      const stdout =
        type === "command"
          ? repo.run("sh", ["-c", command], { input: JSON.stringify(event) }).stdout
          : (await (await mcpClient(repo, server)).call(tool, { tool_input: event.tool_input, cwd: repo.root })).text
      expect(outcome({ stdout }).kind).toBe("deny")
    }
    expectUninstalled(repo)
  })

  it("is uninstalled to the user's own bytes", () => expectUninstalled(installed()))
})

it("keeps the Codex plugin's approved hooks", () => {
  const read = (name) => JSON.parse(Fs.readFileSync(Path.join(PROJECT, name), "utf8"))
  const { hooks = "hooks/hooks.json" } = read(".codex-plugin/plugin.json")
  expect(read(hooks).hooks).toMatchObject(JSON.parse(released("plugin-hooks.json")).hooks)
})
