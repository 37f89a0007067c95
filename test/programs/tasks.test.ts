/** A conversation's later turns, and the places where an agent may be started. */
import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { A, B, conversation, emptyRepo, fakeGit, guardedRepo, hook, RULES } from "../support/fixtures.ts"
import { append } from "../support/lines.ts"

const evidence = "it broke"
const turnsIn = (repo, session) => {
  const talk = conversation(repo, session)
  return (work) => {
    talk.prompt()
    work()
    const { kind } = talk.stop()
    if (kind === "block") talk.stop(true)
    return kind
  }
}

describe.each([
  ["committed", (repo) => repo.commit("task")],
  ["left uncommitted", () => {}],
])("after a whole task that is %s", (_, between) => {
  const block = (lines) => `// LINT.IfChange\n${lines}// LINT.ThenChange(//${B})\n`
  const RULE_KINDS = [
    [
      "--if-new",
      { needs: [{ path: "db/", partners: [B], ifNew: true, evidence }] },
      (n) => ({ [`db/${n}.sql`]: `${n}` }),
    ],
    [
      "--if-added",
      { needs: [{ path: A, partners: [B], ifAdded: "ERR_*" }] },
      (n) => ({ [A]: block("ERR_1\nERR_2\n".slice(0, 6 * n)) }),
    ],
    ["a comment", { minedFindings: true }, (n) => ({ [A]: block("one\ntwo\n".slice(0, 4 * n)) })],
  ]

  it.each(RULE_KINDS)("the next one needs its own partner edit for %s", (_, manual, task) => {
    const repo = guardedRepo(manual, { [A]: block("") })
    const turn = turnsIn(repo)
    expect(turn(() => append(repo.write(task(1)), B, "first\n"))).toBe("silent")
    between(repo)
    expect(turn(() => append(repo, Object.keys(task(1))[0], "// a follow-up\n"))).toBe("silent")
    expect(turn(() => repo.write(task(2)))).toBe("block")
  })

  it("an unconditional rule stays covered", () => {
    const repo = guardedRepo()
    const turn = turnsIn(repo)
    expect(turn(() => repo.write({ [A]: "1\n", [B]: "1\n" }))).toBe("silent")
    between(repo)
    expect(turn(() => repo.write({ [A]: "2\n" }))).toBe("silent")
  })
})

it("a partner that was written first, in an earlier turn, counts", () => {
  const repo = guardedRepo({ needs: [{ path: A, partners: [B], ifAdded: "ERR_*", evidence }] })
  const turn = turnsIn(repo)
  expect(turn(() => append(repo, B, "ERR_A\n"))).toBe("silent")
  expect(turn(() => append(repo, A, "ERR_A\n"))).toBe("silent")
})

it("turns are judged after the conversation's first commit is gone", () => {
  const repo = guardedRepo()
  const turn = turnsIn(repo)
  turn(() => {
    repo.write({ ".git": null }).git("init", "--quiet")
    repo.commit("a fresh start")
  })
  expect(turn(() => repo.write({ [A]: "edited\n" }))).toBe("block")
})

describe("a session that moves into a new worktree in mid-turn", () => {
  const entered = () => {
    const repo = guardedRepo()
    const send = (at, name, fields) =>
      hook(
        at,
        { session_id: "s", prompt_id: "p", cwd: at.root, hook_event_name: name, ...fields },
        { args: ["--deny-json"] },
      )
    send(repo, "UserPromptSubmit", { prompt: "go" })
    repo.git("worktree", "add", "--quiet", "-b", "task", ".claude/worktrees/task")
    const tree = repo.at(".claude/worktrees/task")
    const input = { file_path: tree.path(A), old_string: "a", new_string: "x" }
    return {
      tree,
      edit: () => send(tree, "PreToolUse", { tool_name: "Edit", tool_use_id: "u", tool_input: input }),
      stop: () => send(tree, "Stop", { stop_hook_active: false }),
    }
  }

  it("is not denied for a partner that it committed there", () => {
    const { tree, edit } = entered()
    tree.commit("the partner", { [B]: "edited\n" })
    expect(edit().kind).toBe("advice")
  })

  it.each([
    ["uncommitted", (tree) => tree.write({ [A]: "edited\n" })],
    ["committed", (tree) => tree.commit("work", { [A]: "edited\n" })],
  ])("is judged for its %s shell edits", (_, work) => {
    const { tree, stop } = entered()
    work(tree)
    expect(stop().text).toContain(`Missing partners: ${B}`)
  })
})

describe("after setup", () => {
  const setUp = (repo) => repo.write({ "../home/.local/share/wjson/setup.json": {} })
  const stateOf = (repo) =>
    Fs.readdirSync(repo.path("../home/.local/state"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => Fs.readFileSync(`${parentPath}/${name}`, "utf8"))
      .join()
  const dotfiles = () => {
    const repo = setUp(emptyRepo())
    repo.commit("dotfiles", { "bin/tool.js": "export function listItems() {}\n", "README.md": "`listItems`\n" })
    return repo
  }

  it("a repository that hides untracked files has none recorded or read, and its own are judged", () => {
    const repo = dotfiles().write({ "letters/private.md": "`listItems`\n" })
    repo.git("config", "status.showUntrackedFiles", "no")
    const talk = conversation(repo)
    expect(talk.prompt().kind).toBe("silent")
    repo.write({ "bin/tool.js": "\n" })
    const { text } = talk.stop()
    expect(text).toContain("README.md:1")
    expect(text + stateOf(repo)).not.toContain("private")
  })

  it("too many untracked files are not recorded, and the user hears the cause and the switch once", () => {
    const repo = dotfiles().write(
      Object.fromEntries(Array.from({ length: 5_001 }, (_, n) => [`letters/private${n}`, ""])),
    )
    const talk = conversation(repo)
    expect(talk.prompt().text).toMatch(/more than 5,000 untracked files.*status.showUntrackedFiles no/)
    expect(talk.stop().kind).toBe("silent")
    expect(talk.prompt().kind).toBe("silent")
    expect(stateOf(repo)).not.toContain("private")
  })

  it("the top of a .bare layout is silent", () => {
    const repo = dotfiles()
    repo.git("clone", "--quiet", "--bare", ".", "../layout/.bare")
    const talk = conversation(repo.at("../layout").write({ ".git": "gitdir: ./.bare\n" }))
    expect(talk.prompt().kind).toBe("silent")
    expect(talk.stop().kind).toBe("silent")
  })
})

it("git is given no file monitor that an old version would take for a program", () => {
  const repo = guardedRepo(RULES)
  const env = fakeGit(repo, `PATH=\${PATH#*:}; git config --get core.fsmonitor >> ../monitors; exec git "$@"`)
  repo.wjson(["check"], { env })
  expect(repo.read("../monitors")).toMatch(/^\n+$/)
})

describe("the journal", () => {
  const logOf = (repo) => JSON.parse(repo.wjson(["log", "--json"]).stdout)
  const keys = (...more) => Object.fromEntries(["title", ...more].map((key) => [key, "text"]))
  const [EN, DE] = ["locales/en.json", "locales/de.json"]
  const translated = () => guardedRepo({ minedFindings: true }, { [EN]: keys(), [DE]: keys() })

  it.each([
    ["left", {}],
    ["edited", { "docs/new.md": "text\n" }],
  ])("says %s of a folder", (outcome, afterwards) => {
    const repo = guardedRepo({ needs: [{ path: A, partners: ["docs/"] }] }, { "docs/a.md": "" })
    const talk = conversation(repo)
    talk.prompt()
    repo.write({ [A]: "edited\n" })
    talk.stop()
    repo.write(afterwards)
    talk.stop(true)
    expect(logOf(repo).findings).toMatchObject([{ partner: "docs/", outcome }])
  })

  it("counts one edit as left once, however many conversations saw it", () => {
    const repo = translated()
    const talks = ["one", "two", "three", "author"].map((session) => conversation(repo, session))
    for (const talk of talks) talk.prompt()
    repo.write({ [EN]: keys("saved") })
    for (const talk of talks) {
      expect(talk.stop().kind).toBe("block")
      talk.stop(true)
    }
    expect(logOf(repo).oftenLeft).toEqual([])
  })

  it("silences a pair that is left three times, until a turn edits both files", () => {
    const repo = translated()
    const addKey = (session, ...names) => {
      const kind = turnsIn(
        repo,
        session,
      )(() => repo.write(Object.fromEntries(names.map((name) => [name, keys("saved")]))))
      repo.git("checkout", "--quiet", ".")
      return kind
    }
    expect(["a", "b", "c", "d"].map((session) => addKey(session, EN))).toEqual(["block", "block", "block", "silent"])
    expect(addKey("e", EN, DE)).toBe("silent")
    expect(addKey("f", EN)).toBe("block")
  })
})
