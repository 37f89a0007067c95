import { expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { ARTIFACT, artifact, emptyRepo, mcpClient } from "../support/fixtures.ts"

/** Two files that change together in a third of their commits: enough for a lead, and too few for a finding. */
const looselyPaired = () => {
  const repo = emptyRepo()
  const cycle = [["a.c", "b.c"], ["a.c"], ["b.c"], ["a.c"], ["b.c"], ["c.c"]]
  const steps = Array.from({ length: 72 }, (_, index) => ({ changes: cycle[index % 6].map((name) => ["M", name]) }))
  replay(repo, { base: ["a.c", "b.c", "c.c"], steps })
  return repo
}

const stageEdit = (repo) => {
  repo.git("switch", "-qc", "topic")
  repo.write({ "a.c": "new\n" }).git("add", "--all")
}

it("every format and both forms of the tool give a lead, which fails nothing", async () => {
  const repo = looselyPaired()
  expect(repo.wjson(["check", "--staged"]).code).toBe(1)
  repo.wjson(["mine", "--local"])
  stageEdit(repo)
  const formatted = (format) => {
    const { code, stdout } = repo.wjson(["check", "--staged", "--fail-on", "warn", "--format", format])
    expect(code).toBe(0)
    return stdout
  }
  const { action, leads } = JSON.parse(formatted("json"))
  expect(action).toBe("none")
  expect(leads[0]).toEqual({ path: "b.c", why: expect.stringContaining("commits") })
  expect(formatted("text")).toContain(`not required:\n  - b.c: ${leads[0].why}\n`)
  expect(formatted("markdown")).toContain("not required\n\n- `b.c`: ")
  expect(formatted("github")).toMatch(/^::notice file=a\.c,line=1,title=wjson lead::.*b\.c: /)
  expect(JSON.parse(formatted("sarif")).runs[0].results[0]).toMatchObject({ ruleId: "lead", level: "note" })

  const { data, text } = await (await mcpClient(repo)).call("workspace_assess_change", { paths: ["a.c"] })
  expect(data).toMatchObject({ action, leads, notes: expect.arrayContaining([expect.stringMatching(/^Leads are/)]) })
  expect(text).toMatch(/Lead: b\.c: .*\nLeads are guesses/s)
})

it("a branch gets the mined findings that its base asks for, even if it switches them off", () => {
  const repo = looselyPaired()
  repo.commit("ask", { [ARTIFACT]: artifact({ minedFindings: true }) })
  stageEdit(repo)
  repo.commit("change", { [ARTIFACT]: artifact() })
  const { leads, ruleChanges } = JSON.parse(repo.wjson(["check", "--base", "main", "--format", "json"]).stdout)
  expect(leads[0].path).toBe("b.c")
  expect(ruleChanges[0].weakened).toEqual(["mined findings were switched off"])
})
