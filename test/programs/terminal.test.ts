import { spawnSync } from "node:child_process"
import { stripVTControlCharacters } from "node:util"
import { expect, it } from "vitest"
import { A, CLI, guardedRepo } from "../support/fixtures.ts"

const hasScript = process.platform === "linux" && spawnSync("script", ["--version"]).status === 0

const inTerminal = (args, env = {}) =>
  guardedRepo().run("script", ["-qc", `stty cols 44; node ${CLI} ${args}`, "/dev/null"], {
    input: "",
    env: { TERM: "xterm-256color", ...env },
  }).stdout

it.runIf(hasScript)("a terminal gets colour unless NO_COLOR is set, and a pipe never does", () => {
  expect(inTerminal(`check ${A}`)).toContain("\x1b[31mBLOCK")
  expect(inTerminal(`check ${A}`, { NO_COLOR: "1" })).toContain("\x1b[KBLOCK")
  expect(guardedRepo().wjson(["check", A]).stdout).not.toContain("\x1b")
})

it.runIf(hasScript)("a narrow terminal gets wrapped prose, and whole commands", () => {
  const tooLong = (args) =>
    stripVTControlCharacters(inTerminal(args))
      .split(/[\r\n]+/)
      .filter((line) => line.length > 44)
  expect(tooLong("--help")).toEqual([])
  expect(tooLong(`check ${A}`)).toEqual([expect.stringMatching(/^ +node .* waive .*"<why>"$/)])
})
