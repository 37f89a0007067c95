import { expect, it } from "vitest"
import { A, B, patchOf } from "../support/fixtures.ts"
import { continuations, editA, editB, shellEdit, times, until, wired } from "./fixtures.ts"
import { after, call, finish, subagent, tool } from "./rig/Model.ts"

it.each([
  ["both it and Claude Code", ["claude", "copilot"], []],
  ["both, and Claude Code's check resident", ["claude", "copilot"], ["--resident"]],
  ["only Claude Code, whose hooks it runs", ["claude"], []],
])("answers once with %s wired", async (_, hosts, flags) => {
  const { agent } = wired("copilot", { hosts, flags })
  const turn = await agent.turn(
    [editA, tool("workspace_get_file_context", { path: A }), subagent([shellEdit(A)]), finish, editB, editA],
    { cwd: "src" },
  )
  expect(turn.heard.map((told) => times([told], "BLOCK"))).toEqual([1, 0, 0, 1, 0, 0])
  expect(turn.heard[1]).toContain("rounding broke twice")
  expect(continuations(turn)).toBe(1)
  expect(times(turn.heard, "CAUTION")).toBe(1)
  expect(times(turn.heard, "unavailable")).toBe(0)
})

it("judges a patch as a whole, for a model that edits by patch", async () => {
  const { repo, agent } = wired("copilot")
  const { heard } = await agent.turn([call("apply_patch", patchOf(A)), call("apply_patch", patchOf(A, B))], {
    env: { COPILOT_MODEL: "gpt-5.4" },
  })
  expect(heard.map((told) => times([told], "BLOCK"))).toEqual([1, 0])
  expect(repo.read(A)).toBe("a\n// edited\n")
})

it("judges a background subagent's shell edit, made after its parent stopped", async () => {
  const { repo, agent } = wired("copilot")
  repo.commit("note the stop", {
    ".github/hooks/z.json": { version: 1, hooks: { Stop: [{ type: "command", command: 'touch "$HOME/stopped"' }] } },
  })
  const stopped = until(() => repo.has("../home/stopped"))
  const turn = await agent.turn([subagent([after(stopped, shellEdit(A))], { mode: "background" })])
  expect(continuations({ heard: [...turn.heard, ...turn.subagents[0]] })).toBe(1)
})
