/** Ordinary git habits during a turn, and whose work each leaves behind. */
import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import {
  A,
  ARTIFACT,
  artifact,
  B,
  C,
  conversation,
  editEvent,
  fakeGit,
  guardedRepo,
  hook,
  patchOf,
  RULES,
} from "../support/fixtures.ts"

const LINES = Array.from({ length: 30 }, (_, index) => `line ${index}\n`).join("")
const LARGE = LINES.repeat(20_000)

/** Runs a shell script before the prompt and another during the turn, and gives what the end of the turn says. */
const turn = (before, during, files = {}) => {
  const repo = guardedRepo(RULES, { [A]: LINES, ...files })
  const run = (script) => {
    const prelude = `set -e; A=${A} B=${B} C=${C}; export GIT_EDITOR=true; edit() { sed -i "$2s/.*/$3/" $1; }; ci() { git add -A; git commit -qm "$1"; }`
    expect(repo.run("bash", ["-c", `${prelude}\n${script}`]), script).toMatchObject({ code: 0 })
  }
  run(before)
  const talk = conversation(repo)
  talk.prompt()
  run(during)
  return talk.stop()
}

const SIDE = "git switch -qc side; edit $A 1 theirs; ci side; git switch -q main"
const CLASH = `${SIDE}; edit $A 1 ours; ci ours`
const EDIT_STOP = "GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -qi HEAD~2"
const FILTER =
  "git config filter.x.clean 'tr A-Z a-z'; git config filter.x.smudge 'tr a-z A-Z'; echo \"$A filter=x\" > .gitattributes; ci filter; rm $A; git checkout -q $A"

describe("the user's work stays theirs", () => {
  it.each([
    [
      "through stash and pop, with autocrlf",
      "git config core.autocrlf true; edit $A 1 user",
      "git stash -q; git stash pop -q",
    ],
    [
      "in an untracked file, with autocrlf",
      "git rm -q $A; ci gone; git config core.autocrlf true; echo user > $A",
      "git stash -qu; git stash pop -q",
    ],
    [
      "in an untracked file that was stashed before",
      "git rm -q $A; ci gone; echo user > $A; git stash -qu",
      "git stash pop -q",
    ],
    ["in a large file", "echo user >> $A", "git stash -q; git stash pop -q", { [A]: LARGE }],
    ["in a large file that was stashed before", "echo user >> $A; git stash -q", "git stash pop -q", { [A]: LARGE }],
    [
      "when a stash is popped onto other edits",
      "edit $A 1 one; git stash -q; edit $A 20 two; git add $A",
      "git stash pop -q",
    ],
    [
      "when their branch is squashed",
      `${SIDE}; git switch -q side; edit $C 1 z; ci c; git switch -q main`,
      "git switch -q side; git reset -q --soft HEAD~2; ci squashed",
    ],
    ["in a squash merge that the turn commits", SIDE, "git merge -q --squash side; ci squashed"],
    ["in a file taken from their branch", `${SIDE}; edit $A 20 ours; ci ours`, "git checkout -q side -- $A"],
    ["in a cherry-pick without a commit", SIDE, "git cherry-pick -n side"],
    [
      "when a conflict in a merge is resolved",
      CLASH,
      "git merge -q side || git checkout -q HEAD -- $A; edit $A 1 both; ci merged",
    ],
    ["while that merge is unfinished", CLASH, "git merge -q side || git checkout -q HEAD -- $A; edit $A 1 both"],
    [
      "when a conflict in a rebase is resolved",
      CLASH,
      "git rebase -q side || git checkout -q HEAD -- $A; edit $A 1 both; git add $A; git rebase --continue",
    ],
    ["while a cherry-pick is unfinished", CLASH, "git cherry-pick side || git checkout -q HEAD -- $A; edit $A 1 both"],
    [
      "when the conflict was there at the prompt",
      `${CLASH}; git merge -q side || true`,
      "git checkout -q HEAD -- $A; edit $A 1 both; ci merged",
    ],
    [
      "when a commit that they had dropped comes back",
      "edit $A 1 user; ci user; git reset -q --hard HEAD~",
      "git reset -q --hard HEAD@{1}",
    ],
    ["in a filtered file that is only touched", FILTER, "touch -d tomorrow $A"],
    ["in a filtered file that the turn commits", `${FILTER}; edit $A 1 USER`, "ci theirs"],
    [
      "when their new rule is stashed",
      `sed -i 's/reverted in March/&", "again/; s#"files"#"files": ["${C}", "${B}"]}, {&#' ${ARTIFACT}`,
      "git stash -q",
    ],
  ])("%s", (_, before, during, files) => expect(turn(before, during, files).stdout).toBe(""))
})

it.each([
  [
    "a commit that was undone",
    "edit $A 1 x; ci x; git checkout -q HEAD~; git checkout -q main; git reset -q --hard HEAD~",
  ],
  ["a commit that was reverted", "edit $A 1 x; ci x; git revert --no-edit HEAD"],
  ["an edit that was stashed", "edit $A 1 x; git stash -q"],
  ["a new mode", "chmod +x $A; ci mode"],
])("%s counts for nothing", (_, during) => expect(turn("true", during).stdout).toBe(""))

describe("the agent's work is seen", () => {
  it.each([
    ["when the reflog is emptied", "true", "edit $A 1 x; ci x; git reflog expire --expire=now --all"],
    [
      "when there is no reflog",
      "git config core.logAllRefUpdates false; git reflog expire --expire=now --all",
      "edit $A 1 x; ci x",
    ],
    [
      "after it is pushed",
      "git clone -q --bare . ../origin; git remote add origin ../origin",
      "edit $A 1 x; ci x; git push -q origin main",
    ],
    ["at a stop of a rebase", "edit $A 1 user; ci one; edit $C 1 z; ci two", `${EDIT_STOP}; edit $A 1 x`],
    [
      "after a stop of a rebase",
      "edit $C 1 z; ci one; echo d > d; ci two",
      `${EDIT_STOP}; edit $A 1 x; git commit -qa --amend; git rebase --continue`,
    ],
    [
      "through git am",
      "true",
      "edit $A 1 x; ci x; git format-patch -1 --output=../p; git reset -q --hard HEAD~; git am -q ../p",
    ],
    [
      "inside a merge commit",
      "git switch -qc side; edit $C 1 z; ci c; git switch -q main",
      "git merge -q --no-ff --no-commit side; edit $A 1 x; ci merged",
    ],
    ["beside a clean merge of the same file", `${SIDE}; edit $A 10 ours; ci ours`, "git merge -q side; edit $A 20 x"],
    ["in a filtered file", FILTER, "echo MORE >> $A"],
    ["when the partner only has a new mode", "true", "edit $A 1 x; chmod +x $B"],
  ])("%s", (_, before, during) => expect(turn(before, during).text).toContain(`Missing partners: ${B}`))

  it("when it discards a rule that the user had not committed", () =>
    expect(
      turn(`sed -i 's#"files"#"files": ["${C}", "${B}"]}, {&#' ${ARTIFACT}`, `git checkout -q ${ARTIFACT}`).text,
    ).toContain("weakened the rules"))
})

describe("editing a partner clears its deny", () => {
  it.each([
    [
      "though it is a link",
      (repo) => [repo.write({ [B]: null }), Fs.symlinkSync("c.ts", repo.path(B)), repo.commit("link")],
    ],
    ["though git assumes it unchanged", (repo) => repo.git("update-index", "--assume-unchanged", B)],
    ["though git skips it", (repo) => repo.git("update-index", "--skip-worktree", B)],
    [
      "though git has converted its line endings",
      (repo) => [repo.git("config", "core.autocrlf", "true"), repo.write({ [B]: null }).git("checkout", B)],
    ],
  ])("%s", (_, prepare) => {
    const repo = guardedRepo()
    prepare(repo)
    const talk = conversation(repo)
    talk.prompt()
    Fs.chmodSync(repo.path(B), 0o755)
    expect(talk.edit(A).kind).toBe("deny")
    Fs.appendFileSync(repo.path(B), "more\n")
    expect(talk.edit(A).kind).toBe("advice")
    repo.write({ [A]: "x" })
    expect(talk.stop().text).not.toContain("BLOCK")
  })
})

it("denies an edit to a committed file that merely holds conflict markers", () => {
  const talk = conversation(guardedRepo(RULES, { [A]: "<<<<<<< a\n=======\n>>>>>>> b\n" }))
  talk.prompt()
  expect(talk.edit(A).kind).toBe("deny")
})

it("tries a baseline that failed no more in that turn, and still denies", () => {
  const repo = guardedRepo()
  const env = fakeGit(
    repo,
    `[ "$2" = status ] && { echo >> ${repo.path("../asked")}; exit 1; }; exec ${process.env.WJSON_GIT ?? "/usr/bin"}/git "$@"`,
  )
  const talk = conversation(repo, "s", { env })
  expect([talk.prompt(), talk.edit(C), talk.edit(A), talk.stop()].map(({ kind }) => kind)).toEqual([
    "notice",
    "silent",
    "deny",
    "silent",
  ])
  expect(repo.read("../asked")).toBe("\n")
})

it("keeps a deny in another worktree whose baseline never comes", () => {
  const repo = guardedRepo()
  repo.git("worktree", "add", "-q", "../w")
  const env = fakeGit(
    repo,
    `[ "$2 $PWD" = "status ${repo.path("../w")}" ] && exec sleep 60; exec ${process.env.WJSON_GIT ?? "/usr/bin"}/git "$@"`,
  )
  const talk = conversation(repo, "s", { env })
  expect([talk.prompt().kind, talk.edit(`../w/${A}`).kind]).toEqual(["silent", "deny"])
})

it("only advises a tool that edits one file outside git, where no edit to the partner could be seen", () => {
  const repo = guardedRepo().write({ ".git": null })
  const event = { hook_event_name: "PreToolUse", prompt_id: "p", cwd: repo.root, tool_name: "Write" }
  expect(hook(repo, { ...event, tool_input: { file_path: repo.path(A), content: "x" } }).kind).toBe("advice")
})

it("runs no program that a repository's config or attributes name", () => {
  const repo = guardedRepo(RULES, { ".gitattributes": "* filter=x diff=x\n" })
  for (const key of [
    "filter.x.clean",
    "filter.x.process",
    "diff.x.textconv",
    "diff.x.command",
    "diff.external",
    "core.fsmonitor",
    "core.pager",
  ])
    repo.git("config", key, `touch ${repo.path("../ran")}`)
  const talk = conversation(repo.write({ [C]: "user\n" }))
  talk.prompt()
  repo.write({ [A]: "agent\n", [B]: "b\n", [C]: "both\n" })
  expect([talk.edit(A).kind, talk.stop().kind, repo.has("../ran")]).toEqual(["deny", "block", false])
})

it.each([
  ["GIT_LITERAL_PATHSPECS", "1"],
  ["GIT_DIR", "/nowhere"],
  ["GIT_INDEX_FILE", "/nowhere"],
  ["GIT_DIFF_OPTS", "-u0"],
])("gives the same result with %s inherited", (name, value) => {
  const repo = guardedRepo()
  const talk = conversation(repo, "s", { env: { [name]: value } })
  expect([talk.prompt().kind, talk.edit(A).kind]).toEqual(["silent", "deny"])
  repo.write({ [B]: "x" })
  expect([talk.edit(A).kind, talk.stop().text]).toEqual(["advice", expect.stringContaining(`Missing partners: ${A}`)])
})

it.each([
  ["WJSON_OFF=1", () => ({ WJSON_OFF: "1" })],
  ["git config wjson.off", (repo) => void repo.git("config", "wjson.off", "true")],
])("says nothing with %s", (_, switchOff) => {
  const repo = guardedRepo({ ...RULES, fragilefiles: [] })
  const options = { env: switchOff(repo) }
  const talk = conversation(repo, "s", options)
  const said = [talk.edit(A), talk.prompt(), talk.edit(A)]
  repo.write({ [A]: "x" })
  expect([...said, talk.stop()].map(({ stdout }) => stdout)).toEqual(["", "", "", ""])
})

it("says what it decided, why, and how long it took, on standard error alone", () => {
  const repo = guardedRepo(RULES, { "other/.agents/workspace.json": artifact() })
  const logged = (name, env) => hook(repo, editEvent(repo.root, patchOf(name)), { args: ["--deny-json"], env })
  const [quiet, denied] = [C, A].map((name) => logged(name, { WJSON_LOG: "debug" }))
  expect([quiet.stdout, denied.stdout]).toEqual(["", logged(A).stdout])
  expect(quiet.stderr).toMatch(/silent: no rule or lead concerns[\s\S]*BeforeEdit took \d+ ms[\s\S]*decided: Silence/)
  expect(denied.stderr).toMatch(/git cat-file took \d+ ms[\s\S]*decided: Deny: BLOCK/)
  expect(logged(A).stderr).toBe("")
})

it.each([
  ["its own notification judges the work", "<task-notification>", "advice"],
  ["the user's prompt begins afresh, since they may have edited meanwhile", "go on", "silent"],
])("after a turn that waits for a subagent, %s", (_, prompt, kind) => {
  const repo = guardedRepo()
  const send = (hook_event_name, prompt_id, more) =>
    hook(repo, { hook_event_name, prompt_id, session_id: "s", cwd: repo.root, ...more }).kind
  send("UserPromptSubmit", "1", { prompt: "go" })
  expect(send("Stop", "1", { background_tasks: [{ type: "subagent", status: "running" }] })).toBe("silent")
  repo.write({ [A]: "x" })
  send("UserPromptSubmit", "2", { prompt })
  expect(send("Stop", "2")).toBe(kind)
})
