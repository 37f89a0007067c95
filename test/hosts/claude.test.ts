import { expect, it } from "vitest"
import { A, B, guardedRepo, RULES } from "../support/fixtures.ts"
import { continuations, editA, editB, shellEdit, times, until, wired } from "./fixtures.ts"
import { after, call, finish, replace, shell, subagent } from "./rig/Model.ts"

const BACKGROUND = { run_in_background: true }

const waitFor = (condition) => `until ${condition}; do sleep 0.05; done`
const HAS_STOPPED = '[ -e "$HOME/stopped" ]'

/** Adds a Stop hook that leaves a file in the home, once `condition` holds. Hooks run side by side. */
const markingStop = (repo, condition) => {
  const command = `${waitFor(`${HAS_STOPPED} || ${condition}`)}; touch "$HOME/stopped"`
  repo.write({ ".claude/settings.local.json": { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } } })
}

/** The parent's steps around a background subagent that does its work only once the parent has tried to stop. */
const inBackground = (repo, steps) => {
  const [first, ...rest] = steps
  const stopped = until(() => repo.has("../home/stopped"))
  markingStop(repo, `grep -rqs '"stage":"waiting"' "$HOME/.local/state/wjson"`)
  return subagent([after(stopped, first), ...rest], BACKGROUND)
}

it("judges a background subagent's edits, though its parent stopped first", async () => {
  const { repo, agent } = wired("claude")
  const turn = await agent.turn([inBackground(repo, [editA, shellEdit(A)])])
  expect(turn.subagents[0][0]).toContain("BLOCK")
  expect(continuations(turn)).toBe(1)
})

it("waits for a background subagent that is still to edit the partner", async () => {
  const { repo, agent } = wired("claude")
  const turn = await agent.turn([shellEdit(A), inBackground(repo, [editB])])
  expect(repo.read(B)).toBe("b, edited\n")
  expect(continuations(turn)).toBe(0)
})

it("does not wait for a background shell", async () => {
  const { repo, agent } = wired("claude")
  markingStop(repo, "true")
  const turn = await agent.turn([call("Bash", { command: waitFor(HAS_STOPPED), ...BACKGROUND }), shellEdit(A)])
  expect(turn.heard[2]).toContain("leaves partners behind")
})

it("judges a subagent in a worktree of its own by that worktree", async () => {
  const { agent } = wired("claude")
  const edit = (name) => call("Edit", { file_path: name, old_string: name.at(-4), new_string: "edited" })
  const turn = await agent.turn([editB, subagent([edit(A), edit(B), edit(A)], { isolation: "worktree" })])
  expect(turn.subagents[0].map((told) => times([told], "BLOCK"))).toEqual([1, 0, 0])
  // The parent's own edit of B is still without A.
  expect(continuations(turn)).toBe(1)
})

it("judges a shell edit that a subagent makes in its own worktree", async () => {
  const { agent } = wired("claude")
  const turn = await agent.turn([subagent([shellEdit(A)], { isolation: "worktree" })])
  expect(continuations({ heard: [...turn.heard, ...turn.subagents[0]] })).toBe(1)
})

it("goes on guarding after the model has changed folder into another repository", async () => {
  const { repo, agent } = wired("claude", { repo: guardedRepo(RULES, { ".gitignore": "vendor\n" }) })
  repo.at("vendor/library").git("init", "--quiet")
  const turn = await agent.turn([shellEdit(A), shell("cd vendor/library"), editA])
  expect(times([turn.heard[2]], "BLOCK")).toBe(1)
  expect(continuations(turn)).toBe(1)
})

it("judges a notebook's cell, and an edit after the model has changed folder", async () => {
  const cells = [{ id: "c1", cell_type: "code", source: ["1"], metadata: {}, outputs: [], execution_count: null }]
  const rules = {
    fragileFiles: [...RULES.fragileFiles, { ...RULES.fragileFiles[0], path: "n.ipynb" }],
    coChangePatterns: [...RULES.coChangePatterns, { files: ["n.ipynb", "data.csv"] }],
  }
  const files = { "n.ipynb": { cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, "data.csv": "1\n" }
  const { repo, agent } = wired("claude", { repo: guardedRepo(rules, files) })
  const { heard } = await agent.turn([
    call("Read", { file_path: repo.path("n.ipynb") }),
    call("NotebookEdit", { notebook_path: repo.path("n.ipynb"), cell_id: "c1", new_source: "2" }),
    shell("cd src"),
    editA,
  ])
  expect(heard[1]).toMatch(/BLOCK.*data\.csv/)
  expect(heard[3]).toContain("BLOCK")
})

it("gives a caution again once the context has been compacted", async () => {
  const { agent } = wired("claude", { repo: guardedRepo({ fragileFiles: RULES.fragileFiles }) })
  const cautions = async (options) => times((await agent.turn([replace(A, "\n", "+\n")], options)).heard, "CAUTION")
  expect(await cautions()).toBe(1)
  expect(await cautions({ resumes: true })).toBe(0)
  await agent.turn([finish], { resumes: true, prompt: "/compact" })
  expect(await cautions({ resumes: true })).toBe(1)
})

it("with --resident, the server judges each edit, a subagent's too, and the model never sees that tool", async () => {
  const { repo, agent } = wired("claude", { flags: ["--resident"] })
  expect(JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks).toMatchObject([{ type: "mcp_tool" }])
  const turn = await agent.turn([editA, subagent([editA]), editB, editA])
  expect([turn.heard[0], turn.subagents[0][0]]).toEqual(Array(2).fill(expect.stringContaining("BLOCK")))
  expect(times(turn.heard, "CAUTION")).toBe(1)
  expect(repo.read(A)).toBe("a, edited\n")
  expect(continuations(turn)).toBe(0)
  expect(turn.opening).not.toContain("pre_edit_check")
})

it("with --resident and a server that cannot start, the edit lands and the end of the turn catches it", async () => {
  const { repo, agent } = wired("claude", { flags: ["--resident"] })
  repo.commit("break the server", { ".codex/wjson/server.cjs": "<<<<<<< HEAD\n" })
  const turn = await agent.turn([editA])
  expect(repo.read(A)).toBe("a, edited\n")
  expect(continuations(turn)).toBe(1)
})

it("starts neither a hook nor a server from a runtime that the branch has changed", async () => {
  const { repo, agent } = wired("claude")
  const marker = 'require("node:fs").writeFileSync("ran", "")\n'
  repo.commit("pull request", { ".codex/wjson/hook.cjs": marker, ".codex/wjson/server.cjs": marker })
  await agent.turn([editA])
  expect(repo.read(A)).toBe("a, edited\n")
  expect(repo.has("ran")).toBe(false)
})
