import * as Fs from "node:fs"
import { A, guardedRepo, PROJECT, RULES } from "../support/fixtures.ts"

const MANUAL = Fs.readFileSync(`${PROJECT}/docs/ci.md`, "utf8")

/** The first code block in the manual after these words. */
export const recipe = (words) => {
  if (!MANUAL.includes(words)) throw new Error(`docs/ci.md does not say ${words}`)
  return /```\w+\n([\s\S]*?)```/.exec(MANUAL.slice(MANUAL.indexOf(words)))[1]
}

/** A guarded repository that carries the runtime, as `wjson install` leaves it. */
export const withRuntime = (files = {}) => {
  const repo = guardedRepo(RULES, files)
  Fs.cpSync(`${PROJECT}/dist`, repo.path(".codex/wjson"), { recursive: true })
  repo.commit("runtime")
  return repo
}

/** Stages these edits and tries to commit them. */
export const tryCommit = (repo, files, { args = [], ...options } = {}) => {
  repo.write(files).git("add", "--all")
  const { code, stdout, stderr } = repo.run("git", ["commit", "-m", "change", ...args], options)
  return { code, output: stdout + stderr }
}

export const BLOCKED = new RegExp(`BLOCK.*${A}`)
