/** What a team's rules take for an edit, and the ways to excuse one. */
import { describe, expect, it } from "vitest"
import { A, ARTIFACT, B, conversation, editEvent, guardedRepo, hook, RULES } from "../support/fixtures.ts"

const evidence = "it broke"
const CODE = "if (ok) {\n  ERR_OLD = 1\n}\n"
const block = (body) => `// LINT.IfChange\n${body}// LINT.ThenChange(//${B})\n`
const checked = (repo, ...args) => JSON.parse(repo.wjson(["check", "--format", "json", ...args]).stdout)

describe.each([
  ["a blank line", (text) => `${text}\n`],
  ["new indentation", (text) => text.replace(/^ */gm, "\t")],
  ["new line endings", (text) => text.replaceAll("\n", "\r\n")],
])("%s", (_, reformatted) => {
  it.each([
    ["a group", RULES],
    ["a folder", { needs: [{ path: A, partners: ["src/b*"], evidence }] }],
  ])("does not meet %s", (_, manual) => {
    const repo = guardedRepo(manual, { [B]: CODE })
    const talk = conversation(repo)
    talk.prompt()
    repo.write({ [A]: "edited\n", [B]: reformatted(CODE) })
    expect(talk.stop().text).toContain("BLOCK")
    expect(checked(repo).action).toBe("deny")
    expect(checked(repo, A, B).action).toBe("deny")
    repo.git("add", "--all")
    expect(checked(repo, "--staged").action).toBe("deny")
    repo.commit("work")
    expect(checked(repo, "--base", "HEAD~").action).toBe("deny")
  })

  it.each([
    ["a group", RULES],
    ["a folder", { needs: [{ path: A, partners: ["src/b*"], evidence }] }],
  ])("in the partner does not let the edit through, for %s", (_, manual) => {
    const repo = guardedRepo(manual, { [B]: CODE }).write({ [B]: reformatted(CODE) })
    expect(conversation(repo).edit(A).kind).toBe("deny")
  })

  it("sets off no fragile file", () =>
    expect(checked(guardedRepo(RULES, { [A]: CODE }).write({ [A]: reformatted(CODE) })).action).toBe("none"))

  it("sets off no condition and no comment, beside a real edit", () => {
    const manual = { minedFindings: true, needs: [{ path: A, partners: [B], ifAdded: "ERR_* =", evidence }] }
    const repo = guardedRepo(manual, { [A]: block(CODE) })
    expect(checked(repo.write({ [A]: `${block(reformatted(CODE))}more()\n` })).action).toBe("none")
  })
})

it("a patch that only indents a fragile file is let through", () => {
  const repo = guardedRepo()
  const patch = `*** Begin Patch\n*** Update File: ${A}\n@@\n-a\n+  a\n*** End Patch`
  expect(hook(repo, editEvent(repo.root, patch)).kind).toBe("silent")
})

it("a moved file sets off its comment only if the block was edited too", () => {
  const repo = guardedRepo({ minedFindings: true }, { "old.js": block(CODE) })
  expect(checked(repo.write({ "old.js": null, "new.js": block(CODE) })).action).toBe("none")
  expect(checked(repo.write({ "new.js": block(CODE.replace("1", "2")) })).action).toBe("warn")
})

it("validate reports a comment's dead target and dead label", () => {
  const comment = (target) => `# LINT.IfChange\nx\n# LINT.ThenChange(${target})\n`
  const files = { "a.py": comment("gone.md, b.py:nope"), "b.py": `# LINT.IfChange(ok)\n# LINT.ThenChange(a.py)\n` }
  const { stdout } = guardedRepo(RULES, { ...files, "c.py": comment("b.py:ok") }).wjson(["validate"])
  expect(stdout.match(/^\w+\.py.*/gm)).toEqual([
    'a.py:3: warning: the LINT.ThenChange target "gone.md" is dead: no such file exists.',
    'a.py:3: warning: the LINT.ThenChange target "b.py:nope" is dead: b.py has no LINT.IfChange block with that label.',
  ])
})

it.each([
  ["./*.ts", "none"],
  ["*.ts", "deny"],
])("%s gives %s for a file in a folder, and its deny can be waived as offered", (glob, action) => {
  const repo = guardedRepo({}, { "one.ts": "", "two.ts": "", "README.md": "" })
  repo.wjson(["record", glob, "--needs", "README.md", "--note", evidence])
  expect(repo.wjson(["validate"]).stdout).toContain("0 errors, 0 warnings")
  expect(checked(repo, A).action).toBe(action)
  repo.write({ "one.ts": "x", "two.ts": "x" })
  expect(repo.wjson(["check"]).stdout).toContain(`waive '${glob}' --partner README.md`)
  repo.wjson(["waive", glob, "--partner", "README.md", "--reason", "no matter"])
  expect(repo.wjson(["check"]).code).toBe(0)
})

it.each([
  ["**/*.sql", "*.sql"],
  ["*.sql", "**/*.sql"],
  ["db/", "db/**"],
])("a rule that needs %s is excused by a waiver that spells it %s", (needed, waived) => {
  const repo = guardedRepo({}, { "db/1.sql": "" })
  repo.wjson(["record", A, "--needs", needed, "--note", evidence])
  expect(checked(repo, A).action).toBe("deny")
  repo.wjson(["waive", A, "--partner", waived, "--reason", "no matter"])
  expect(checked(repo, A).action).toBe("none")
})

it.each([
  ["record", A, "--reason", "r"],
  ["waive", A, "--partner", B, "--reason", "r"],
])("%s warns if git ignores the artifact", (...args) => {
  const repo = guardedRepo(RULES, { ".gitignore": ".agents/\n" })
  expect(repo.wjson(args).stderr).toContain(`git add --force ${ARTIFACT}`)
  repo.git("add", "--force", ARTIFACT)
  expect(repo.wjson(args).stderr).toBe("")
})

describe("a trailer", () => {
  const branch = (trailer) => {
    const repo = guardedRepo()
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(`Fix a typo\n\n${trailer}\n\nSigned-off-by: Test <test@example.invalid>`, { [A]: "edited\n" })
    return repo
  }
  const gate = (repo, ...args) => repo.wjson(["check", "--base", "main", ...args])

  it.each([`Wjson-Waive: ${B}: only a typo`, `wjson-waive: "./${B}": only\r\n  a typo`])(
    "%j excuses its partner",
    (trailer) => {
      const repo = branch(trailer)
      expect(gate(repo)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/REVIEW: .*src\/b.ts is waived by a trailer of commit \w+: "only a typo"/),
      })
      expect(gate(repo, "--format", "github").stdout).toContain("title=wjson added-waiver")
      expect(checked(repo, "--base", "main").ruleChanges).toMatchObject([{ waivers: [{ partner: B }] }])
    },
  )

  it.each([
    [`Wjson-Waive: ${B}`, "gives no reason"],
    [`Wjson-Waive: ${B}: `, "gives no reason"],
    [`Wjson-Waive: ${B}: <reason>`, "gives no reason"],
    ["Wjson-Waive: src/bb.ts: a typo", "Nothing asks for src/bb.ts"],
  ])("%j excuses nothing, and says so", (trailer, said) =>
    expect(gate(branch(trailer))).toMatchObject({ code: 2, stdout: expect.stringContaining(said) }),
  )

  it("does not excuse a later change", () => {
    const repo = branch(`Wjson-Waive: ${B}: only a typo`)
    repo.git("branch", "--force", "main")
    repo.commit("More", { [A]: "again\n" })
    expect(gate(repo).code).toBe(2)
  })
})
