import { expect, it } from "vitest"
import {
  A,
  ARTIFACT,
  B,
  C,
  conversation,
  editEvent,
  guardedRepo,
  HOOK_SCRIPT,
  patchOf,
  started,
} from "../support/fixtures.ts"
import { journalOf } from "../support/journal.ts"

const logOf = (repo, options) => JSON.parse(repo.wjson(["log", "--json"], options).stdout)

it("says that no hook has run, and refuses outside a repository", () => {
  const repo = guardedRepo()
  expect(repo.wjson(["log"])).toMatchObject({ code: 0, stdout: expect.stringContaining("no hook has run") })
  expect(logOf(repo)).toMatchObject({ findings: [], since: null, turns: { judged: 0 }, lastRuns: [] })
  expect(repo.wjson(["log"], { cwd: ".." })).toMatchObject({ code: 1, stdout: "" })
})

it("follows a real conversation from each finding to its outcome, and keeps no content", () => {
  const repo = guardedRepo({
    fragileFiles: [{ path: A, reason: "a private reason" }],
    coChangePatterns: [{ files: [A, B] }],
  })
  const turn = (session, afterwards) => {
    const talk = conversation(repo, session)
    talk.prompt()
    talk.edit(A)
    repo.write({ [A]: `private ${session}\n` })
    expect(logOf(repo).findings.at(-1).outcome).toBe("open")
    const isInterrupted = talk.stop().kind === "block"
    afterwards()
    talk.stop(true)
    repo.commit("work")
    return isInterrupted
  }
  const interrupted = [
    turn("one", () => repo.write({ [B]: "private\n" })),
    turn("two", () => {}),
    turn("three", () => repo.wjson(["waive", A, "--partner", B, "--reason", "private"])),
  ]
  const log = logOf(repo)
  expect(log.findings).toEqual(
    ["edited", "left", "waived"].map((outcome) => ({
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      file: A,
      partner: B,
      level: "warn",
      source: "recorded",
      outcome,
    })),
  )
  expect(interrupted).toEqual([true, true, true])
  expect(log.turns).toEqual({ judged: 3, interrupted: 3 })
  expect(repo.run("grep", ["-rc", "private", log.keptIn]).code).toBe(1)

  repo.write({ [ARTIFACT]: "{ private" })
  conversation(repo, "four").edit(A)
  expect(repo.wjson(["log"]).stdout).toMatch(
    /3 turns judged.* 3 interrupted.*1 edited, 1 waived, 1 left.*codex hook last ran.*failed open 1 time.*ArtifactMalformed/s,
  )
})

it("loses nothing when several hooks write at once", async () => {
  const repo = guardedRepo()
  const runs = Array.from({ length: 6 }, () => started(repo, [HOOK_SCRIPT]))
  for (const [index, { child }] of runs.entries()) {
    child.stdin.end(JSON.stringify(editEvent(repo.root, patchOf(A), { session_id: `session-${index}` })))
  }
  await Promise.all(runs.map(({ done }) => done))
  expect(logOf(repo).findings.map(({ level }) => level)).toEqual(runs.map(() => "deny"))
})

it("offers a dismiss command that runs from the current folder, until the pair is dismissed", () => {
  const partner = "docs/it's here.md"
  const repo = guardedRepo({}, { [partner]: "" })
  const journal = journalOf(repo)
  for (let turn = 0; turn < 3; turn++) {
    journal.turn(journal.pair(partner), "left")
    journal.turn(journal.pair(C, "warn", "recorded"), "left")
  }
  const { oftenLeft } = logOf(repo, { cwd: "src" })
  expect(oftenLeft).toMatchObject([{ file: A, partner, times: 3 }])
  expect(repo.wjson(["log"], { cwd: "src" }).stdout).toContain(oftenLeft[0].dismiss)
  expect(repo.run("sh", ["-c", oftenLeft[0].dismiss.replace("<why>", "unrelated")], { cwd: "src" }).code).toBe(0)
  expect(logOf(repo).oftenLeft).toEqual([])
})
