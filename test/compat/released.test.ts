/** What was written for a release, or by one, still works. capture.ts records a release in released/. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import { A, ARTIFACT, guardedRepo, PROJECT, scratch } from "../support/fixtures.ts"
import { eventsOf } from "./events.ts"
import { GRAMMAR, LEDGER, MODEL, PARSER, PAY, pastRepository, TAX, UNRELATED, VIEW } from "./history.ts"
import { readRecording, recordings } from "./recordings.ts"
import { surfaceOf } from "./surface.ts"
import { expectDenial, handlersIn } from "./wiring.ts"

it("keeps every released flag, exit code, JSON field, tool schema and export", () => {
  const current = surfaceOf(PROJECT, scratch())
  const facts = readRecording("surface.txt").trim().split(/\r?\n/)
  expect(facts.filter((fact) => !current.has(fact))).toEqual([])
})

const repositoryWith = (artifact) => {
  const { repo, env } = pastRepository(scratch())
  repo.commit("Add the rules", { [ARTIFACT]: artifact })
  const wjson = (...args) => repo.wjson(args, { env })
  const judged = (file) => JSON.parse(wjson("check", file, "--format", "json").stdout).assessments[0]
  return { repo, wjson, judged }
}

describe.each(recordings("artifact.txt"))("%s", (name) => {
  const text = readRecording(name)

  it("gives its rule, its waiver and its mined pair, and is not rewritten for that", () => {
    const { repo, wjson, judged } = repositoryWith(text)
    expect(judged(PAY)).toMatchObject({ action: "deny", missingPartners: [TAX] })
    expect(wjson("explain", PAY).stdout).toMatch(new RegExp(`${LEDGER}[\\s\\S]*Being rewritten`))
    expect(judged(PARSER).missingPartners).toEqual([GRAMMAR])
    expect(wjson("validate").code).toBe(0)
    expect(repo.read(ARTIFACT)).toBe(text)
  })

  it("keeps its mined data through a new rule, and its rules through a new mining", () => {
    const { repo, wjson } = repositoryWith(text)
    const stored = () => JSON.parse(repo.read(ARTIFACT))
    const { manual, generated } = JSON.parse(text)
    expect(wjson("mine").code).toBe(0)
    expect(stored().manual).toMatchObject(manual)
    repo.write({ [ARTIFACT]: text })
    expect(wjson("record", UNRELATED, "--reason", "r").code).toBe(0)
    expect(stored().generated).toEqual(generated)
  })
})

it("reads the one-way rule, the generated file and the dismissal that 1941603 wrote", () => {
  const { wjson, judged } = repositoryWith(readRecording("1941603/artifact.txt"))
  expect(judged(TAX).missingPartners).toContain(UNRELATED)
  expect(wjson("explain", LEDGER).stdout).toContain("make ledger")
  expect(judged(VIEW)?.missingPartners ?? []).not.toContain(MODEL)
  expect(wjson("explain", VIEW).stdout).toContain("No longer related")
})

it.each(recordings("journal.json"))("reads %s whole", (name) => {
  const { log, files } = JSON.parse(readRecording(name))
  const { repo, wjson } = repositoryWith(readRecording(name.replace("journal.json", "artifact.txt")))
  const logged = () => JSON.parse(wjson("log", "--json").stdout)
  const journal = repo.at(logged().keptIn)
  for (const [file, text] of Object.entries(files)) journal.write({ [file]: text.replaceAll("<checkout>", repo.root) })
  expect(logged()).toMatchObject(log)
})

it.each(recordings("plugin-hooks.json"))("keeps the Codex plugin's approved hooks of %s", (name) => {
  const read = (file) => JSON.parse(Fs.readFileSync(Path.join(PROJECT, file), "utf8"))
  const { hooks = "hooks/hooks.json" } = read(".codex-plugin/plugin.json")
  expect(read(hooks).hooks).toMatchObject(JSON.parse(readRecording(name)).hooks)
})

it.each(recordings("plugins"))("answers the plugin commands of %s", (name) => {
  const repo = guardedRepo()
  const { edit } = eventsOf(repo.root, A)[Path.parse(name).name]
  const [{ command }] = handlersIn(JSON.parse(readRecording(name)), edit.hook_event_name)
  // Each host has its own name for the plugin's folder.
  const inPlace = command.replace(/\$\{\w+\}/, PROJECT)
  expectDenial(repo.run("sh", ["-c", inPlace], { input: JSON.stringify(edit) }).stdout)
})
