import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { A, B, C, CLI, guardedRepo, RULES } from "../support/fixtures.ts"
import { continuations, editA, editB, HOSTS, repoWithHistory, shellEdit, succeeds, times, wired } from "./fixtures.ts"
import { after, create, finish, replace, shell, subagent, together, tool } from "./rig/Model.ts"

const [D, E] = ["src/d.ts", "src/e.ts"]
const fragile = (path) => ({ path, reason: "broke twice", evidence: ["reverted"] })
const twoPairs = () =>
  guardedRepo(
    { fragileFiles: [...RULES.fragileFiles, fragile(D)], coChangePatterns: [{ files: [A, B] }, { files: [D, E] }] },
    { [D]: "d\n", [E]: "e\n" },
  )

describe.each(HOSTS)("%s", (host) => {
  it("answers a tool, denies an incomplete edit, and lets the complete change through with one caution", async () => {
    const { repo, agent } = wired(host, { repo: guardedRepo(RULES, {}, "a repo") })
    const turn = await agent.turn([
      tool("workspace_get_file_context", { path: A }),
      editA,
      after(() => expect(repo.read(A)).toBe("a\n"), editB),
      editA,
      replace(A, "edited", "edited again"),
      create("notes.txt", "new\n"),
    ])
    expect(turn.opening).toContain("workspace_assess_change")
    for (const fact of ["rounding broke twice", B]) expect(turn.heard[0]).toContain(fact)
    expect(turn.heard.map((told) => times([told], "BLOCK"))).toEqual([0, 1, 0, 0, 0, 0])
    expect(turn.heard[1]).not.toMatch(/patch/i)
    expect(turn.heard.map((told) => times([told], "CAUTION"))).toEqual([0, 0, 0, 1, 0, 0])
    expect(repo.read(A)).toBe("a, edited again\n")
    expect(repo.read(B)).toBe("b, edited\n")
  })

  it("gives a lead once, with the edit", async () => {
    const repo = repoWithHistory()
    succeeds(repo.wjson(["mine"]))
    const { agent } = wired(host, { repo })
    const turn = await agent.turn([editB, replace(B, "edited", "edited again"), editA])
    expect(turn.heard[0]).toMatch(/LEAD.*\n- src\/a\.ts/)
    expect(times(turn.heard, `- ${A}`)).toBe(1)
    expect(continuations(turn)).toBe(0)
  })

  it("leaves alone a complete change that comes in one message", async () => {
    const { repo, agent } = wired(host)
    const { heard } = await agent.turn([together(editB, editA)])
    expect(heard.length).toBe(1)
    expect(times(heard, "BLOCK")).toBe(0)
    expect(repo.read(A)).toBe("a, edited\n")
  })

  // Headless, Gemini offers no edit tool that would need permission.
  it.skipIf(host === "gemini")(
    "approves nothing: an edit that gets advice still needs the host's permission",
    async () => {
      const { repo, agent } = wired(host, { repo: guardedRepo({ fragileFiles: [fragile(A)] }) })
      const { heard } = await agent.turn([editA], { asksPermission: true })
      expect(heard[0]).toMatch(/permission/i)
      expect(repo.read(A)).toBe("a\n")
    },
  )

  it("continues a turn once for a shell edit, and does not blame the user's edits on the next", async () => {
    const { repo, agent } = wired(host, { repo: twoPairs() })
    // Were the continuation taken for a prompt, the second file would be a new turn's, and continue it again.
    const first = await agent.turn([shellEdit(A), finish, shellEdit(D), finish])
    expect(continuations(first)).toBe(1)
    expect(first.heard.length).toBe(3)
    expect(first.heard[1]).toContain(B)

    repo.git("checkout", "--", ".")
    repo.write({ [D]: "the user's\n" })
    expect(continuations(await agent.turn([shellEdit(C)], { resumes: true }))).toBe(0)

    const third = await agent.turn([shellEdit(A)], { resumes: true })
    expect(continuations(third)).toBe(1)
    expect(times(third.heard, E)).toBe(0)
  })

  it("lets two fragile partners change one after the other, and still catches one alone", async () => {
    const rules = { ...RULES, fragileFiles: [fragile(A), fragile(B)] }
    const { repo, agent } = wired(host, { repo: guardedRepo(rules) })
    const both = await agent.turn([editA, editB])
    expect(repo.read(A)).toBe("a, edited\n")
    expect(repo.read(B)).toBe("b, edited\n")
    expect(continuations(both)).toBe(0)
    expect(both.heard[0]).toContain(B)
    expect(both.heard.join()).not.toMatch(/patch/i)

    repo.git("checkout", "--", ".")
    expect(continuations(await agent.turn([editA]))).toBe(1)
  })

  it("judges a subagent's edits, and counts them in its parent's turn", async () => {
    const { repo, agent } = wired(host, { repo: twoPairs() })
    const turn = await agent.turn([shellEdit(B), subagent([replace(D, "d", "d, edited"), editA, shellEdit(D)])])
    expect(turn.subagents[0].map((told) => times([told], "BLOCK"))).toEqual([1, 0, 0])
    expect(repo.read(A)).toBe("a, edited\n")
    expect(repo.read(D)).toBe("d\nmore\n")
    expect(continuations(turn)).toBe(1)
    expect(times(turn.heard, E)).toBeGreaterThan(0)
  })

  it("with --linked, guards through the wjson on PATH, and blocks nothing for a teammate without it", async () => {
    const repo = guardedRepo()
    const bin = repo.at("../bin")
    Fs.symlinkSync(CLI, bin.path("wjson"))
    const env = { PATH: `${bin.root}:${repo.env.PATH}` }
    const { agent } = wired(host, { repo, flags: ["--linked"], env })
    expect((await agent.turn([editA], { env })).heard).toEqual([expect.stringContaining("BLOCK")])
    expect((await agent.turn([editA])).heard.length).toBe(1)
    expect(repo.read(A)).toBe("a, edited\n")
  })

  const withoutNode = (repo) => {
    const bin = repo.at("../no-node")
    for (const program of ["bash", "sh", "git"])
      Fs.symlinkSync(repo.run("sh", ["-c", `command -v ${program}`]).stdout.trim(), bin.path(program))
    return { PATH: bin.root }
  }
  it.each([
    ["a missing runtime", (repo) => void repo.write({ ".codex/wjson": null })],
    ["a damaged runtime", (repo) => void repo.write({ ".codex/wjson/hook.cjs": "<<<<<<< HEAD\n" })],
    ["no node on PATH", withoutNode],
  ])("blocks nothing with %s", async (_, breakIt) => {
    const { repo, agent } = wired(host)
    const { heard, opening } = await agent.turn([editA, shell("true")], { env: breakIt(repo), prompt: "the prompt" })
    expect(repo.read(A)).toBe("a, edited\n")
    expect(heard.length).toBe(2)
    expect(opening).toContain("the prompt")
  })
})
