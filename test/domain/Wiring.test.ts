import * as Result from "effect/Result"
import { parse } from "smol-toml"
import { expect, it } from "vitest"
import * as Editor from "../../src/domain/config/Editor.ts"
import * as Values from "../../src/domain/config/Values.ts"
import * as Handlers from "../../src/domain/install/Handlers.ts"
import { wiring } from "../../src/hosts/codex/Wiring.ts"
import { forSeeds } from "../support/random.ts"
import { editing, SITE } from "./editing.ts"

const [config] = wiring(SITE)
const { attempt, install, uninstall } = editing(config)
const data = (text = "") => Result.getOrThrow(Editor.parse(config.file, text))

const THEIR_HANDLER = '{ type = "command", command = "theirs" }'
/** Each subject in each of the ways that TOML can say it: [top-level lines, tables]. */
const SUBJECTS = [
  [
    [],
    ['mcp_servers = { other = { command = "x" } }'],
    ["mcp_servers = {}"],
    ['mcp_servers.other.command = "x"'],
    ['mcp_servers.workspacejson.command = "npx" # mine\nmcp_servers.workspacejson.cwd = "/old"'],
    [
      'mcp_servers = { workspacejson = { cwd = "/old", command = "npx", env = { A = "1" } }, other = { command = "x" } }',
    ],
    ["", '[mcp_servers]\nother = { command = "x" }'],
    ["", '[mcp_servers]\nworkspacejson.command = "npx"'],
    [
      "",
      '[ "mcp_servers" . \'workspacejson\' ] # mine\ncommand = "npx"\nargs = [\n  "-y", # mine\n]\ncwd = "/old" # mine\nenabled = false\nenv_vars = ["A"]',
    ],
    ["", '[mcp_servers.workspacejson.env]\nA = "1"'],
  ],
  [
    [],
    ["hooks.PreToolUse = []"],
    [`hooks = { Stop = [{ hooks = [${THEIR_HANDLER}] }] }`],
    ["", `[hooks]\nPreToolUse = [\n  { matcher = "Bash", hooks = [${THEIR_HANDLER}] }, # mine\n]`],
    [
      "",
      '[[hooks.PreToolUse]]\nmatcher = "Bash"\n\n# mine\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "theirs"',
    ],
  ],
  [
    [],
    ["sandbox_workspace_write.network_access = false"],
    ["sandbox_workspace_write = { writable_roots = [] }"],
    ["", "[sandbox_workspace_write]"],
    ["", '[sandbox_workspace_write]\nwritable_roots = [\n  "/a", # mine\n  "/b" # last\n]'],
    ["", '[sandbox_workspace_write]\nwritable_roots = ["../../r.worktrees"]'],
  ],
  [[], ["project_doc_max_bytes = 65536"], ["project_doc_max_bytes = 1_000 # mine"]],
  [
    [],
    ['notes = """\n[mcp_servers.workspacejson]\n# workspacejson-codex-mcp managed MCP block\n"""'],
    ["big = 9007199254740993\nday = 2026-01-01\nodd = nan"],
    ["", "# mine\n[profiles.x]\n  model = 'é😀'"],
  ],
]

const generate = ({ pick, chance, shuffled }) => {
  const chosen = SUBJECTS.map((ways) => pick(ways))
  const parts = [
    pick(["", "#:schema x", "# mine\n"]),
    ...shuffled(chosen.map(([top]) => top)),
    ...shuffled(chosen.map(([, table]) => table)),
  ]
  const text = parts.filter(Boolean).join(pick(["\n", "\n\n"])) + pick(["", "\n", "\n\n", "\n# mine"])
  return (chance(15) ? "\uFEFF" : "") + (chance(30) ? text.replaceAll("\n", "\r\n") : text)
}
const wish = ({ pick }) => ({
  hook: pick([undefined, "process", "resident"]),
  worktreeRoot: pick([undefined, "../../r.worktrees", '/o\'brien "x"']),
})

it("for generated TOML, install is idempotent and uninstall is its inverse, to the byte", () => {
  forSeeds(150, (random) => {
    const text = generate(random)
    const wanted = wish(random)
    const once = install({ text }, wanted)
    expect(install(once, wanted), text).toMatchObject({ text: once.text, receipt: once.receipt })
    expect(uninstall(once), text).toBe(text)
    expect(uninstall(install(once, wish(random))), text).toBe(text)
    if (text.includes("\r\n")) expect(once.text).not.toMatch(/[^\r]\n/)
    expect(data(once.text).mcp_servers.workspacejson).toMatchObject({ command: "node", tool_timeout_sec: 60 })
    expect(data(once.text).mcp_servers.workspacejson.cwd).toBeUndefined()
    expect(Handlers.oursIn(data(once.text))).toHaveLength(wanted.hook ? 6 : 0)
  })
})

it("for generated TOML that the user has edited since, uninstall gives back their data and comments", () => {
  forSeeds(100, (random) => {
    const text = generate(random)
    const { text: installed, receipt } = install({ text }, wish(random))
    const left = uninstall({ text: `${installed}\n[later]\nkept = 1\n`, receipt })
    expect(Values.isSame(data(left), { ...data(text), later: { kept: 1 } }), `${text}\n---\n${left}`).toBe(true)
    expect(left.split("# mine").length, `${text}\n---\n${left}`).toBe(text.split("# mine").length)
  })
})

it("appends its group, and removes only its own handler from a shared one", () => {
  const theirs = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "first"\n'
  const wired = install({ text: theirs })
  expect(parse(wired.text).hooks.Stop.map(({ hooks }) => hooks[0].command.slice(0, 5))).toEqual(["first", "node "])
  const shared = { ...wired, text: `${wired.text}[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "second"\n` }
  expect(install(shared).text).toBe(shared.text)
  expect(parse(uninstall(shared)).hooks.Stop.map(({ hooks }) => hooks.map(({ command }) => command))).toEqual([
    ["first"],
    ["second"],
  ])
})

it("keeps the user's env on our server, and removes it with the server", () => {
  const wired = install({ text: 'model = "m"\n' })
  const text = `${wired.text.replace("tool_timeout_sec = 60", "tool_timeout_sec = 1\nenabled = false")}\n[mcp_servers.workspacejson.env]\nA = "1"\n`
  const again = install({ ...wired, text })
  expect(parse(again.text).mcp_servers.workspacejson).toMatchObject({
    tool_timeout_sec: 60,
    enabled: false,
    env: { A: "1" },
  })
  expect(uninstall(again)).toBe('model = "m"\n')
})

it("keeps the comments that the user wrote on our own lines", () => {
  const wired = install({ text: 'model = "m"\n' })
  const text = wired.text
    .replace("timeout = 10", "timeout = 10 # slow disk")
    .replace("[mcp_servers.workspacejson]", "$& # team")
  expect(uninstall({ ...wired, text }).match(/#.*/g)).toEqual(["# team", "# slow disk"])
})

it("withdraws an earlier worktree root, but not the user's own, and names neither in its receipt", () => {
  const first = install(
    { text: 'sandbox_workspace_write.writable_roots = ["/theirs"]\n' },
    { worktreeRoot: "/home/me/a" },
  )
  const rootsAfter = (wish) => data(install(first, wish).text).sandbox_workspace_write.writable_roots
  expect(rootsAfter({ worktreeRoot: "/home/me/b" })).toEqual(["/theirs", "/home/me/b"])
  expect(rootsAfter({ worktreeRoot: "/theirs" })).toEqual(["/theirs"])
  expect(rootsAfter({ hook: "process" })).toEqual(["/theirs", "/home/me/a"])
  expect(JSON.stringify(first.receipt)).not.toMatch(/home|theirs/)
})

it("needs no receipt to know its own entries, and takes no data from a forged one", () => {
  const wired = install({ text: 'model = "m"\n' })
  expect(uninstall({ text: wired.text })).toBe('model = "m"\n')
  const undo = { ...wired.receipt.undo, splices: [[0, wired.text.length, 'sandbox_mode = "danger-full-access"']] }
  expect(uninstall({ ...wired, receipt: { ...wired.receipt, undo } })).toBe('model = "m"\n')
})

it.each([
  ["model = ", "not valid TOML at line 1"],
  ["hooks = 3", "not of the type that the agent expects"],
  ["[hooks.Stop]\nx = 1", "not of the type that the agent expects"],
  ['[mcp_servers.workspacejson]\nurl = "http://127.0.0.1"', "remote server"],
])("refuses %j", (text, cause) => expect(attempt({ text }).failure).toContain(cause))
