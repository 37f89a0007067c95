import { expect } from "vitest"
import { A, B, guardedRepo } from "../support/fixtures.ts"
import { agentFor } from "./rig/Agent.ts"
import { replace, shell } from "./rig/Model.ts"

export const HOSTS = ["claude", "gemini", "copilot"]

export const editA = replace(A, "a", "a, edited")
export const editB = replace(B, "b", "b, edited")
export const shellEdit = (name) => shell(`echo more >> "$(git rev-parse --show-toplevel)/${name}"`)

const CONTINUED = "leaves partners behind"

export const times = (heard, words) => heard.join("\n").split(words).length - 1
export const continuations = ({ heard }) => times(heard, CONTINUED)

export const succeeds = (ran) => {
  expect(ran.code, ran.stdout + ran.stderr).toBe(0)
  return ran.stdout
}

/** A guarded repository with the install committed and trusted. */
export const wired = (host, { flags = [], repo = guardedRepo(), hosts = [host], trusted } = {}) => {
  succeeds(repo.wjson(["install", "--with-hook", ...hosts.flatMap((each) => ["--host", each]), ...flags]))
  repo.commit("install")
  return { repo, agent: agentFor(repo, host, trusted) }
}

/** Waits for something that the CLI is doing meanwhile. */
export const until = (isDone) => () => expect.poll(isDone, { timeout: 60_000 }).toBe(true)
