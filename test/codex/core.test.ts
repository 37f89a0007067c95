import { describe, expect, it } from "vitest"
import { A, B, patchOf } from "../support/fixtures.ts"
import { code, MODELS, patch, shell, tool, wired } from "./harness.ts"

describe.each(Object.entries(MODELS))("in %s", (_, model) => {
  it.each([
    [".", A, B],
    ["src", "a.ts", "b.ts"],
  ])("from %s, an incomplete patch is refused with the reason, and the complete one lands", async (cwd, a, b) => {
    const { repo, codex } = await wired({ model })
    const { heard, continuations } = await codex.exec([patch(patchOf(a)), shell(`cat ${a}`), patch(patchOf(a, b))], {
      cwd,
    })
    expect(heard[0]).toContain("Command blocked by PreToolUse hook")
    expect(heard[0]).toContain('BLOCK [tier OBSERVED]: src/a.ts is fragile (recorded): "rounding broke twice"')
    expect(heard[0]).toContain("Missing partners: src/b.ts")
    expect(heard[0]).toContain("reverted in March")
    expect(heard[1]).not.toContain("edited")
    expect(heard[2]).toContain("CAUTION [tier OBSERVED]")
    expect([repo.read(A), repo.read(B)]).toEqual(["a\n// edited\n", "b\n// edited\n"])
    expect(continuations).toEqual([])
  })

  it("the tools answer unprompted from a subdirectory", async () => {
    const { codex } = await wired({ model })
    const steps = [
      tool("workspace_get_file_context", { path: "a.ts" }),
      tool("workspace_assess_change", { paths: [A] }),
    ]
    const { heard, requests } = await codex.exec(steps, { cwd: "src" })
    expect(heard[0]).toContain("rounding broke twice")
    expect(heard[1]).toMatch(/"action":\s*"deny"/)
    expect(JSON.stringify(requests.at(-1))).toContain("Risky areas: workspace_list_fragile_files.")
  })
})

it("a script that swallows the denial still lets the model hear why", async () => {
  const { repo, codex } = await wired()
  const { heard } = await codex.exec([
    code(`try { await tools.apply_patch(${JSON.stringify(patchOf(A))}) } catch {} text("carried on")`),
  ])
  expect(heard[0]).toContain("carried on")
  expect(heard[0]).toContain("Missing partners: src/b.ts")
  expect(repo.read(A)).toBe("a\n")
})

it("a heredoc patch after cd is judged against that folder", async () => {
  const { repo, codex } = await wired()
  const { heard } = await codex.exec([shell(`cd src && apply_patch <<'EOF'\n${patchOf("a.ts")}\nEOF`)])
  expect(heard[0]).toContain("waive src/a.ts --partner src/b.ts")
  expect(repo.read(A)).toBe("a\n")
})
