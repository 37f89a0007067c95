import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import * as Owner from "../../src/services/journal/Owner.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import { A, B, C, emptyRepo, guardedRepo, scratch } from "../support/fixtures.ts"
import { journalOf } from "../support/journal.ts"
import { memoryDisk, ROOT } from "../support/memoryDisk.ts"

const DAY = 24 * 60 * 60 * 1000

describe("the journal", () => {
  it("keeps a pair as one entry at its loudest level, and settles only the session whose turn ended", () => {
    const repo = emptyRepo()
    const journal = journalOf(repo)
    journal.told("one", [journal.pair(B, "lead"), journal.pair(C, "lead")])
    journal.told("one", [journal.pair(B, "deny")])
    journal.told("one", [journal.pair(B, "warn")])
    journal.told("two", [journal.pair(B)])
    journal.settle({ session: "one" }, [repo.root], ({ partner }) =>
      Effect.succeed(partner === repo.path(B) ? "edited" : "left"),
    )
    journal.told("one", [journal.pair(B)])
    journal.judged([repo.root, repo.path("src")], { interrupted: true })
    journal.judged([repo.root], { interrupted: false })
    expect(journal.listed()).toEqual([
      [A, B, "deny", "edited"],
      [A, C, "lead", "left"],
      [A, B, "warn", "open"],
      [A, B, "warn", "open"],
    ])
    expect(journal.read(repo.root).totals).toMatchObject({
      turns: { judged: 2, interrupted: 1 },
      findings: { edited: 1, waived: 0, left: 0, open: 2 },
      leads: { edited: 0, left: 1 },
    })
  })

  it("leaves entries open when they cannot be judged", () => {
    const repo = emptyRepo()
    const journal = journalOf(repo)
    journal.told("s", [journal.pair(B)])
    journal.settle({ session: "s" }, [repo.root], () => Effect.undefined)
    expect(journal.listed()).toEqual([[A, B, "warn", "open"]])
  })

  it.each([
    ["three left", ["left", "left", "left"], "warn", "mined", true],
    ["two left", ["left", "left"], "warn", "mined", false],
    ["an edit in between", ["left", "left", "edited", "left"], "warn", "mined", false],
    ["an edit afterwards", ["left", "left", "left", "edited"], "warn", "mined", false],
    ["waivers", ["waived", "waived", "left"], "deny", "mined", false],
    ["a recorded rule", ["left", "left", "left"], "warn", "recorded", false],
    ["a lead", ["left", "left", "left"], "lead", "mined", false],
  ])("says whether a pair is often left: %s", (_, outcomes, level, source, expected) => {
    const journal = journalOf(emptyRepo())
    const told = journal.pair(B, level, source)
    for (const outcome of outcomes) journal.turn(told, outcome)
    expect(journal.oftenLeft([told, journal.pair(C)])).toEqual(expected ? [told] : [])
  })

  it("is shared by a repository's worktrees and links to it, and by nothing else", () => {
    const repo = guardedRepo()
    repo.git("worktree", "add", "--quiet", "../tree")
    Fs.symlinkSync(repo.root, repo.path("../link"))
    const tree = repo.at("../tree")
    const other = repo.at("../other/repo")
    other.git("init", "--quiet")
    const journal = journalOf(repo)
    journal.told("s", [journal.pair(B, "warn", "mined", tree)])
    journal.ran(tree.path("src"), "codex")
    expect(journal.listed()).toEqual([[A, B, "warn", "open"]])
    expect(journal.lastRuns(repo.path("../link/src"))).toMatchObject([{ host: "codex" }])
    expect(journal.lastRuns(other.root)).toEqual([])
    journal.settle({ session: "s" }, [repo.root], ({ partner }) =>
      Effect.succeed(partner === tree.path(B) ? "edited" : "left"),
    )
    expect(journal.listed()).toEqual([[A, B, "warn", "edited"]])
  })

  it("keeps its folder's name from one version to the next", () => {
    const disk = memoryDisk({})
    expect(Effect.runSync(Effect.provideService(Owner.find(`${ROOT}/src`), Disk, disk))).toEqual({
      checkout: ROOT,
      journal: "repo.00lqsgmog7",
    })
  })

  it("loses only the damaged line", () => {
    const repo = emptyRepo()
    const journal = journalOf(repo)
    journal.told("s", [journal.pair(B)])
    const { keptIn } = journal.read(repo.root)
    Fs.appendFileSync(
      Path.join(keptIn, Fs.readdirSync(keptIn)[0]),
      Buffer.from('\nnull\n{"kind":"told","\xe2', "latin1"),
    )
    journal.told("s", [journal.pair(C)])
    expect(journal.listed().map(([, partner]) => partner)).toEqual([B, C])
  })

  it("stays within its limits", () => {
    const repo = emptyRepo()
    const journal = journalOf(repo)
    const many = Array.from({ length: 100 }, (_, index) => journal.pair(`${"long/".repeat(40)}${index}`))
    for (let index = 0; index < 40; index++) journal.told(`s${index}`, many)
    for (let index = 0; index < 1500; index++) journal.ran(repo.root, "codex")
    const { keptIn } = journal.read(repo.root)
    const [today] = Fs.readdirSync(keptIn).toSorted()
    expect(Fs.statSync(Path.join(keptIn, today)).size).toBeLessThan(560 * 1024)
    expect(Fs.statSync(Path.join(keptIn, "codex.ran")).size).toBeLessThan(17 * 1024)
    expect(journal.lastRuns(repo.root)).toHaveLength(1)

    const aged = (folder, name, days, bytes) => {
      Fs.mkdirSync(folder, { recursive: true })
      Fs.writeFileSync(Path.join(folder, name), " ".repeat(bytes))
      Fs.utimesSync(Path.join(folder, name), new Date(), new Date(Date.now() - days * DAY))
    }
    const abandoned = Path.join(keptIn, "../abandoned")
    aged(abandoned, "old.jsonl", 91, 1)
    aged(keptIn, "fits.jsonl", 2, 2 ** 21)
    aged(keptIn, "spills.jsonl", 3, 2 ** 21)
    journal.judged([repo.root], { interrupted: false })
    expect(Fs.readdirSync(keptIn).toSorted()).toEqual([today, "codex.ran", "fits.jsonl"])
    expect(Fs.existsSync(abandoned)).toBe(false)
  })

  it("acts as an empty one when it cannot be written", () => {
    const repo = emptyRepo()
    const blocker = Path.join(scratch(), "file")
    Fs.writeFileSync(blocker, "")
    const journal = journalOf(repo, { XDG_STATE_HOME: blocker })
    journal.ran(repo.root, "codex")
    journal.failedOpen(repo.root, "codex", "GitError")
    journal.judged([repo.root], { interrupted: true })
    for (let index = 0; index < 3; index++) journal.turn(journal.pair(B), "left")
    expect(journal.oftenLeft([journal.pair(B)])).toEqual([])
    expect(journal.lastRuns(repo.root)).toEqual([])
  })
})
