import * as Fs from "node:fs"
import { expect, it } from "vitest"
import * as PathList from "../../src/domain/change/PathList.ts"
import * as LogParser from "../../src/domain/git/LogParser.ts"
import * as Patches from "../../src/domain/git/Patches.ts"
import * as Porcelain from "../../src/domain/git/Porcelain.ts"
import * as Reflog from "../../src/domain/git/Reflog.ts"
import { shellWord } from "../../src/domain/Text.ts"
import { emptyRepo } from "../support/fixtures.ts"
import { forSeeds } from "../support/random.ts"

const PIECES = [
  "M",
  "R100",
  " ",
  "\n",
  "\t",
  '"',
  "'",
  "é",
  "\uFEFF",
  "😀",
  "? ",
  "# branch.oid ",
  "$(x)",
  "-",
  "*",
  "a".repeat(40),
]

it("fuzz: any file name comes back whole from real git, however its output is chunked", () => {
  const repo = emptyRepo()
  forSeeds(15, ({ some, pick, below }) => {
    const names = [
      ...new Set([
        "x",
        ...some(6, () => pick(PIECES) + some(2, () => pick(PIECES)).join("")).filter((name) => name.trim() === name),
      ]),
    ].sort()
    for (const name of Fs.readdirSync(repo.root)) if (name !== ".git") repo.write({ [name]: null })
    repo.commit("clear")
    repo.write(Object.fromEntries(names.map((name) => [name, name])))
    const status = Porcelain.status(repo.run("git", ["status", "--porcelain=v2", "--branch", "-z"]).stdout)
    expect(status.entries.map(({ name }) => name).sort()).toEqual(names)

    const id = repo.commit("M")
    const bytes = Buffer.from(repo.run("git", ["log", "-2", ...LogParser.FORMAT]).stdout)
    const commits = []
    const parser = LogParser.parser((commit) => commits.push(commit))
    for (let at = 0, size = 0; at < bytes.length; at += size) {
      size = 1 + below(9)
      parser.feed(bytes.subarray(at, at + size))
    }
    parser.end()
    expect(commits.map(({ subject }) => subject)).toEqual(["M", "clear"])
    expect([commits[0].id, LogParser.pathsOf(commits[0]).toSorted()]).toEqual([id, names])
    expect(PathList.parse(repo.run("git", ["diff", "--name-status", "HEAD~"]).stdout).toSorted()).toEqual(names)
    const edits = Patches.parse(repo.run("git", ["diff-tree", "HEAD~", "HEAD", ...Patches.OPTIONS]).stdout)
    expect(edits.map(({ name }) => name).toSorted()).toEqual(names)
    expect(repo.run("bash", ["-c", `printf '%s\\0' ${names.map(shellWord).join(" ")}`]).stdout).toBe(
      `${names.join("\0")}\0`,
    )
  })
})

it("fuzz: noise in place of git's output makes no parser throw", () => {
  forSeeds(2000, ({ some, pick }) => {
    const noise = some(12, () => pick([...PIECES, "\0", "\0", "1 ", "u ", "@{1} ", "\\3"])).join("")
    const parser = LogParser.parser(() => {})
    expect(() => [
      Porcelain.status(noise),
      Porcelain.blobChanges(noise),
      Reflog.parse(noise),
      Porcelain.batch(Buffer.from(noise)),
      Patches.parse(`diff --git ${noise}`),
      PathList.parse(noise),
      parser.feed(Buffer.from(noise)),
      parser.end(),
    ]).not.toThrow()
  })
})
