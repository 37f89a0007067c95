import { expect } from "vitest"
import { A, B, emptyRepo, guardedRepo } from "../support/fixtures.ts"
import { agentFor } from "./rig/Agent.ts"
import { finish, replace, shell, tool } from "./rig/Model.ts"

export const HOSTS = ["claude", "gemini", "copilot"]

export const editA = replace(A, "a", "a, edited")
export const editB = replace(B, "b", "b, edited")
export const shellEdit = (name) => shell(`echo more >> "$(git rev-parse --show-toplevel)/${name}"`)

const CONTINUED = "leaves partners behind"

export const times = (heard, words) => heard.join("\n").split(words).length - 1
export const continuations = ({ heard }) => times(heard, CONTINUED)

export const PLUGIN_SERVER = { claude: "plugin_workspace-json_workspacejson" }

/** Expects one deny, a tool's answer, one continuation and one caution, however many installs there are. */
export const guardsOnce = async (agent, { server, cwd } = {}) => {
  const asking = tool("workspace_get_file_context", { path: A }, server)
  const turn = await agent.turn([editA, asking, shellEdit(A), finish, editB, editA], { cwd })
  expect(turn.heard.map((told) => times([told], "[tier OBSERVED]:"))).toEqual([1, 0, 0, 1, 0, 1])
  expect(turn.heard[1]).toContain("rounding broke twice")
  expect(continuations(turn)).toBe(1)
  return turn
}

export const succeeds = (ran) => {
  expect(ran.code, ran.stdout + ran.stderr).toBe(0)
  return ran.stdout
}

/** A guarded repository with the install committed and trusted. */
export const wired = (host, { flags = [], repo = guardedRepo(), hosts = [host], env } = {}) => {
  succeeds(repo.wjson(["install", "--with-hook", ...hosts.flatMap((each) => ["--host", each]), ...flags], { env }))
  repo.commit("install")
  return { repo, agent: agentFor(repo, host) }
}

/** Waits for something that the CLI is doing meanwhile. */
export const until = (isDone) => () => expect.poll(isDone, { timeout: 60_000 }).toBe(true)

/** No artifact, only a history: A always changed with B, in enough commits to be mined. */
export const repoWithHistory = () => {
  const repo = emptyRepo()
  const others = Array.from({ length: 18 }, (_, index) => `lib/other${index}.ts`)
  const changes = others.flatMap((other, index) => [[A, B], [other], [others[index >> 1]]])
  const append = (names, index) => names.map((name) => `echo line${index} >> ${name}`).join("; ")
  repo.commit("start", { [A]: "a\n", [B]: "b\n", ...Object.fromEntries(others.map((name) => [name, ""])) })
  const script = changes.map((names, index) => `${append(names, index)}; git commit -qam "change ${index}"`)
  succeeds(repo.run("sh", ["-ec", script.join("\n")]))
  return repo
}
