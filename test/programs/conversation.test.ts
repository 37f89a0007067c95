import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import {
  A,
  ARTIFACT,
  artifact,
  B,
  C,
  conversation,
  edit,
  editEvent,
  emptyRepo,
  guardedRepo,
  HOOK_SCRIPT,
  hook,
  outcome,
  patchOf,
  RULES,
  started,
} from "../support/fixtures.ts"

const STATE = "../home/.local/state/wjson/conversations"

const LINES = "1\n2\n3\n4\n5\n6\n"

const begun = (repo = guardedRepo(), session = undefined) => {
  const talk = conversation(repo, session)
  expect(talk.prompt().stdout).toBe("")
  return { repo, talk }
}

/** Another branch, on which someone else changed A alone. */
const withOtherBranch = () => {
  const repo = guardedRepo()
  repo.git("switch", "-qc", "other")
  repo.commit("theirs", { [A]: "theirs\n" })
  repo.git("switch", "-q", "main")
  repo.commit("ours", { "notes.md": "x" })
  return repo
}

/** A branch that is ahead by a change to the top of A, which merges with a change to its end. */
const withUpstream = () => {
  const repo = guardedRepo(RULES, { [A]: LINES })
  repo.git("switch", "-qc", "upstream")
  repo.commit("theirs", { [A]: `top\n${LINES}` })
  repo.git("switch", "-q", "main")
  return repo
}

const patching = (repo, hunk) =>
  hook(
    repo,
    editEvent(repo.root, `*** Begin Patch\n*** Update File: ${A}\n${hunk}\n*** End Patch`, { session_id: "session-1" }),
  ).kind

describe("a patch needs no partner", () => {
  it("to resolve a conflict", () => {
    const repo = withUpstream()
    repo.commit("ours", { [A]: `clash\n${LINES}` })
    const { talk } = begun(repo)
    expect([repo.run("git", ["merge", "upstream"]).code, talk.edit(A).kind]).toEqual([1, "silent"])
    repo.git("merge", "--abort")
    expect(talk.edit(A).kind).toBe("deny")
  })

  it("to take back the user's uncommitted edit", () => {
    const repo = guardedRepo().write({ [A]: "a\nx\ny\n" })
    Fs.utimesSync(repo.path(A), 1, 1)
    begun(repo)
    expect([patching(repo, " a\n-x"), patching(repo, " a\n-x\n-y")]).toEqual(["deny", "silent"])
  })

  it("to take back an edit that was made after a pull", () => {
    const { repo } = begun(withUpstream())
    repo.git("pull", "-q", "--ff-only", ".", "upstream")
    expect(patching(repo.write({ [A]: `top\n${LINES}x\n` }), " 6\n-x")).toBe("silent")
  })
})

describe("before an edit, a partner", () => {
  it("is covered once it differs from where the conversation began, and not once it is back", () => {
    const { repo, talk } = begun()
    expect(talk.edit(A).kind).toBe("deny")
    repo.commit("partner", { [B]: "changed\n" })
    expect(talk.edit(A).kind).toBe("advice")
    repo.write({ [B]: "b\n" })
    expect(talk.edit(A).kind).toBe("deny")
  })

  it("is compared with HEAD when no start was recorded", () => {
    const repo = guardedRepo().write({ [B]: "changed\n" })
    expect(edit(repo, A).kind).toBe("advice")
    repo.git("add", B)
    expect(edit(repo.write({ [B]: "b\n" }), A).kind).toBe("deny")
    repo.commit("partner", { [B]: "changed\n" })
    expect(edit(repo, A).kind).toBe("deny")
  })

  it("is still covered when the state is lost, since Codex's session id tells when it began", () => {
    const began = (Date.now() + 60_000).toString(16).padStart(12, "0")
    const { repo, talk } = begun(guardedRepo(), `${began.slice(0, 8)}-${began.slice(8)}-7000-8000-000000000000`)
    repo.write({ [B]: "changed\n" }).run("git", ["commit", "-qam", "partner"], {
      env: { GIT_COMMITTER_DATE: new Date(Date.now() + 120_000).toISOString() },
    })
    repo.write({ [STATE]: null })
    expect(talk.edit(A).kind).toBe("advice")
    expect(talk.stop().kind).toBe("silent")
  })

  it("is not demanded if git ignores it, and is demanded outside git", () => {
    const repo = guardedRepo(
      { ...RULES, coChangePatterns: [[A, "out/b.js"]] },
      { ".gitignore": "out/\n", "out/b.js": "" },
    )
    expect(edit(repo, A).kind).toBe("advice")
    expect(edit(repo.write({ ".git": null }), A).kind).toBe("deny")
  })
})

describe("the end of a turn continues it", () => {
  it.each([
    ["a shell write", (repo) => repo.write({ [A]: "x" })],
    ["a deletion", (repo) => repo.write({ [A]: null })],
    ["a rename", (repo) => repo.git("mv", A, "src/z.ts")],
    ["a commit", (repo) => repo.commit("mine", { [A]: "x" })],
    ["an amend", (repo) => repo.write({ [A]: "x" }).git("commit", "-qa", "--amend", "--no-edit")],
    [
      "a partner committed and then restored",
      (repo) => [repo.commit("both", { [A]: "x", [B]: "x" }), repo.write({ [B]: "b\n" })],
    ],
    [
      "a commit left on another branch",
      (repo) => [
        repo.git("switch", "-qc", "topic"),
        repo.commit("mine", { [A]: "x" }),
        repo.git("switch", "-q", "main"),
      ],
    ],
    [
      "a commit that was then rebased",
      (repo) => [repo.commit("mine", { [A]: "x" }), repo.git("rebase", "-q", "--force-rebase", "HEAD~")],
    ],
  ])("after %s", (_, act) => {
    const { repo, talk } = begun()
    act(repo)
    expect(talk.stop()).toMatchObject({
      code: 0,
      json: { decision: "block", reason: expect.stringContaining(`Missing partners: ${B}`) },
    })
    expect(talk.stop(true).stdout).toBe("")
  })

  it("after a new file, and after a further edit to the user's dirty one", () => {
    const repo = guardedRepo({
      ...RULES,
      coChangePatterns: [
        [A, B],
        ["new.ts", C],
      ],
    }).write({ [A]: "user" })
    const talk = conversation(repo)
    talk.prompt()
    repo.write({ [A]: "also", "new.ts": "" })
    expect(talk.stop().text).toMatch(/BLOCK.*src\/b\.ts.*ADVISORY: new\.ts.*src\/c\.ts/)
  })

  it.each([
    ["a stash that it popped", (repo) => repo.git("stash", "-q"), ["stash", "pop", "-q"]],
    ["a stash that it dropped", (repo) => repo.git("stash", "-q"), ["stash", "drop", "-q"]],
    ["a pull into the user's dirty file", () => {}, ["pull", "-q", "--rebase", "--autostash", ".", "upstream"]],
  ])("after an edit of its own on top of %s", (_, prepare, command) => {
    const repo = withUpstream().write({ [A]: `${LINES}user\n` })
    prepare(repo)
    const { talk } = begun(repo)
    repo.git(...command)
    repo.write({ [A]: `${repo.read(A)}agent\n` })
    expect(talk.stop().kind).toBe("block")
  })

  it("for a worktree that a patch reached, unless it has been removed since", () => {
    const { repo, talk } = begun()
    repo.git("worktree", "add", "-q", "../w")
    talk.edit(`../w/${C}`)
    repo.write({ [`../w/${A}`]: "x" })
    expect(talk.stop().text).toContain(`Missing partners: ../w/${B}`)
    repo.git("worktree", "remove", "--force", "../w")
    expect(talk.stop().stdout).toBe("")
  })

  it("for a worktree inside the checkout", () => {
    const { repo, talk } = begun()
    repo.git("worktree", "add", "-q", "trees/w")
    talk.edit(`trees/w/${C}`)
    repo.write({ [`trees/w/${A}`]: "x" })
    expect(talk.stop().text).toContain(`Missing partners: trees/w/${B}`)
  })

  it("in a repository whose first commit the turn makes", () => {
    const { repo, talk } = begun(emptyRepo().write({ [ARTIFACT]: artifact(RULES), [A]: "", [B]: "" }))
    repo.write({ [ARTIFACT]: artifact() }).commit("first")
    expect(talk.stop().text).toContain("weakened the rules")
  })
})

describe("the end of a turn is silent", () => {
  it.each([
    ["nothing", () => {}],
    ["a complete change", (repo) => repo.write({ [A]: "x", [B]: "x" })],
    ["a checkout", (repo) => repo.git("switch", "-q", "other")],
    ["a merge", (repo) => repo.git("merge", "-q", "--no-edit", "other")],
    ["a pull", (repo) => repo.git("pull", "-q", "--rebase", ".", "other")],
    ["a rebase over its own commit", (repo) => [repo.commit("mine", { [C]: "x" }), repo.git("rebase", "-q", "other")]],
    ["a merge left unfinished", (repo) => repo.git("merge", "-q", "--no-commit", "other")],
    ["a rebase left unfinished", (repo) => repo.run("git", ["rebase", "--exec", "false", "other"])],
    [
      "a commit that was thrown away",
      (repo) => [repo.commit("mine", { [A]: "x" }), repo.git("reset", "-q", "--hard", "HEAD~")],
    ],
  ])("after %s", (_, act) => {
    const { repo, talk } = begun(withOtherBranch())
    act(repo)
    expect(talk.stop()).toMatchObject({ code: 0, stdout: "" })
  })

  it.each([
    ["leaves it alone", (repo) => repo.write({ [C]: "x" })],
    ["commits it as it is", (repo) => repo.commit("the user's work")],
    ["saves it unchanged", (repo) => repo.write({ [A]: "user" })],
    ["discards it", (repo) => repo.git("checkout", "--", A)],
  ])("when the user had changed a file and the agent %s", (_, act) => {
    const { repo, talk } = begun(guardedRepo().write({ [A]: "user" }))
    act(repo)
    expect(talk.stop().stdout).toBe("")
  })

  it("after a soft reset of someone else's commit", () => {
    const repo = guardedRepo()
    repo.commit("theirs", { [A]: "x" })
    const { talk } = begun(repo)
    repo.git("reset", "-q", "--soft", "HEAD~")
    expect(talk.stop().stdout).toBe("")
  })

  it("when the user's own work comes back from the stash", () => {
    const repo = guardedRepo().write({ [A]: "user" })
    repo.git("stash", "-q")
    const { talk } = begun(repo)
    repo.git("stash", "pop", "-q")
    expect(talk.stop().stdout).toBe("")
  })

  it.each([
    ["an older stash", "stash@{1}"],
    ["a stash whose base has moved", "stash@{0}"],
  ])("when %s comes back", (_, stash) => {
    const repo = guardedRepo(RULES, { [A]: LINES })
    for (const line of ["one", "two"]) repo.write({ [A]: LINES + line }).git("stash", "-q")
    repo.commit("meanwhile", { [A]: `top\n${LINES}` })
    const { talk } = begun(repo)
    repo.git("stash", "pop", "-q", stash)
    expect(talk.stop().stdout).toBe("")
  })

  it.each([
    ["commits it on a branch and leaves", ["switch -qc wip", "commit -qam wip", "switch -q main"]],
    ["commits it and rebases", ["commit -qam wip", "pull -q --rebase . upstream"]],
    ["carries it to another branch", ["stash -q", "switch -q upstream", "stash pop -q", "commit -qam wip"]],
  ])("when the user had changed a file and the agent %s", (_, commands) => {
    const { repo, talk } = begun(withUpstream().write({ [A]: `${LINES}user\n` }))
    for (const command of commands) repo.git(...command.split(" "))
    expect(talk.stop().stdout).toBe("")
  })

  it("when a stash is applied and kept, or does not apply cleanly", () => {
    const repo = guardedRepo(RULES, { [A]: LINES })
    for (const text of [`${LINES}one\n`, `clash\n${LINES}`]) repo.write({ [A]: text }).git("stash", "-q")
    repo.commit("meanwhile", { [A]: `top\n${LINES}` })
    const { talk } = begun(repo)
    repo.git("stash", "apply", "-q", "stash@{1}")
    expect(talk.stop().stdout).toBe("")
    repo.git("checkout", "--", A)
    talk.prompt()
    expect([repo.run("git", ["stash", "pop"]).code, talk.stop().stdout]).toEqual([1, ""])
  })

  it("when a pull merges into the user's dirty file", () => {
    const { repo, talk } = begun(withUpstream().write({ [A]: `${LINES}user` }))
    repo.git("merge", "-q", "--autostash", "upstream")
    expect([repo.read(A), talk.stop().stdout]).toEqual([`top\n${LINES}user`, ""])
  })

  it("when an earlier commit is only reworded", () => {
    const repo = guardedRepo()
    repo.commit("theirs", { [A]: "x" })
    const { talk } = begun(repo)
    repo.git("reset", "-q", "--soft", "HEAD~")
    repo.commit("better words")
    expect(talk.stop().stdout).toBe("")
  })

  it("when it leaves a branch on which an earlier turn changed the partner", () => {
    const { repo, talk } = begun()
    repo.git("switch", "-qc", "topic")
    repo.commit("both", { [A]: "1", [B]: "1" })
    talk.prompt()
    repo.commit("more", { [A]: "2" })
    repo.git("switch", "-q", "main")
    expect(talk.stop().stdout).toBe("")
  })

  it("when the agent undoes its own edit, which a patch may do too", () => {
    const { repo, talk } = begun()
    repo.commit("mine", { [A]: "a\nx\ny\n" })
    talk.prompt()
    expect([patching(repo, " a\n-x"), patching(repo, " a\n-x\n-y")]).toEqual(["deny", "silent"])
    repo.git("revert", "--no-edit", "HEAD")
    expect(talk.stop().stdout).toBe("")
  })

  it("for a squash merge, but not for ever after one is abandoned", () => {
    const { repo, talk } = begun(withOtherBranch())
    repo.git("merge", "-q", "--squash", "other")
    expect(talk.stop().stdout).toBe("")
    repo.git("restore", "--staged", "--worktree", ".")
    talk.prompt()
    repo.write({ [A]: "x" })
    expect(talk.stop().kind).toBe("block")
  })

  it("in a later turn that only answers", () => {
    const { repo, talk } = begun()
    repo.write({ [A]: "x" })
    expect(talk.stop().kind).toBe("block")
    talk.prompt()
    expect(talk.stop().stdout).toBe("")
  })
})

it("advice is said once in a conversation, and a deny every time", () => {
  const { repo, talk } = begun()
  expect([talk.edit(B), talk.edit(B), talk.edit(A), talk.edit(A)].map(({ kind }) => kind)).toEqual([
    "advice",
    "silent",
    "deny",
    "deny",
  ])
  expect(conversation(repo, "another").edit(B).kind).toBe("advice")
  const turnEditing = (name, text) => {
    talk.prompt()
    repo.write({ [name]: text })
    return talk.stop().kind
  }
  expect([turnEditing(B, "1"), turnEditing(B, "2")]).toEqual(["block", "silent"])
  repo.git("checkout", "--", B)
  expect([turnEditing(A, "1"), turnEditing(A, "2")]).toEqual(["block", "block"])
})

describe("a turn that weakens the rules", () => {
  it.each([
    ["drops the evidence", { [ARTIFACT]: artifact({ ...RULES, fragileFiles: [A] }) }, "lost its evidence"],
    ["drops the group", { [ARTIFACT]: artifact({ ...RULES, coChangePatterns: [] }) }, `no longer needs ${B}`],
    ["deletes the artifact", { ".agents": null }, "removed or made unusable"],
    ["breaks the artifact", { [ARTIFACT]: "{" }, "removed or made unusable"],
  ])("is judged by the earlier ones when it %s", (_, files, loss) => {
    const { repo, talk } = begun()
    repo.write(files)
    expect(talk.edit(A).kind).toBe("deny")
    repo.write({ [A]: "x" })
    expect(talk.stop().text).toMatch(new RegExp(`weakened the rules.*${loss}[^]*BLOCK`))
  })

  it.each([
    ["untracked", {}],
    ["ignored", { ".gitignore": ".agents\n" }],
  ])("is noticed in an %s artifact", (_, files) => {
    const repo = emptyRepo()
    repo.commit("start", { [A]: "", [B]: "", ...files })
    const { talk } = begun(repo.write({ [ARTIFACT]: artifact(RULES) }))
    repo.write({ [ARTIFACT]: artifact(), [A]: "x" })
    expect(talk.stop().text).toMatch(/weakened[\s\S]*BLOCK/)
  })

  it("cannot hide them behind a nearer artifact, but may waive", () => {
    const { repo, talk } = begun()
    expect(talk.edit(ARTIFACT).text).toContain("holds the rules that judge it")
    repo.write({ [`src/${ARTIFACT}`]: artifact(), [A]: "x" })
    expect(talk.stop().text).toContain("BLOCK")
    repo.write({ "src/.agents": null }).wjson(["waive", A, "--partner", B, "--reason", "comment only"])
    expect(talk.stop().stdout).toBe("")
  })
})

it("a rule that follows its renamed file is not weakened", () => {
  const { repo, talk } = begun()
  repo.write({ [A]: null, "src/z.ts": "a\n", [B]: "x", [ARTIFACT]: repo.read(ARTIFACT).replaceAll(A, "src/z.ts") })
  expect(talk.stop().stdout).toBe("")
})

it.each([
  ["a misspelt section", artifact({ fragilefiles: [] })],
  ["a section outside manual", { ...artifact(), fragileFiles: [A] }],
  ["a section given twice", `{"manual": ${JSON.stringify(RULES)}, "manual": {}}`],
  ["a pattern for a path", artifact({ fragileFiles: ["src/*.ts"] })],
  ["a path in the wrong case", artifact({ fragileFiles: ["src/A.ts"] })],
])("tells the user once about %s, which would never fire", (_, text) => {
  const talk = conversation(guardedRepo({}, { [ARTIFACT]: text }))
  expect(talk.prompt()).toMatchObject({ kind: "notice", text: expect.stringContaining("1 unusable part") })
  expect(talk.prompt().stdout).toBe("")
})

describe("state", () => {
  it("stays out of the repository, is pruned, and may be garbage", () => {
    const { repo, talk } = begun()
    const [folder] = Fs.readdirSync(repo.path(STATE))
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("")
    for (const name of Fs.readdirSync(repo.path(`${STATE}/${folder}`)))
      repo.write({ [`${STATE}/${folder}/${name}`]: '{"id":' })
    expect([talk.edit(A).kind, talk.stop().kind]).toEqual(["deny", "silent"])
    Fs.utimesSync(repo.path(`${STATE}/${folder}`), 1, 1)
    begun(repo, "../../escape")
    expect(Fs.readdirSync(repo.path(STATE))).toEqual([expect.stringMatching(/^______escape\./)])
  })

  it("is shared by concurrent subagents, whose prompts start no new turn", async () => {
    const { repo, talk } = begun()
    repo.write({ [A]: "x" })
    const agents = Array.from({ length: 6 }, (_, index) => {
      const { child, done } = started(repo, [HOOK_SCRIPT])
      const who = { session_id: "session-1", turn_id: `sub-${index}`, agent_id: `agent-${index}` }
      child.stdin.end(
        JSON.stringify(
          index % 2
            ? editEvent(repo.root, patchOf(A), who)
            : { ...who, hook_event_name: "UserPromptSubmit", cwd: repo.root },
        ),
      )
      return done.then((ran) => outcome(ran).kind)
    })
    expect(await Promise.all(agents)).toEqual(["silent", "deny", "silent", "deny", "silent", "deny"])
    expect(talk.stop().kind).toBe("block")
  })

  it("lets only one of the plugin and the project answer an event", () => {
    const repo = guardedRepo()
    const event = editEvent(repo.root, patchOf(A), { session_id: "s", tool_use_id: "call" })
    expect([["--plugin"], [], ["--plugin"]].map((args) => hook(repo, event, { args }).kind)).toEqual([
      "deny",
      "silent",
      "deny",
    ])
  })
})
