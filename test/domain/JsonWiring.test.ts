import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import * as Editor from "../../src/domain/config/Editor.ts"
import * as Values from "../../src/domain/config/Values.ts"
import * as Bootstrap from "../../src/domain/install/Bootstrap.ts"
import * as Handlers from "../../src/domain/install/Handlers.ts"
import { PRETTIER } from "../../src/domain/json/Layout.ts"
import { forSeeds } from "../support/random.ts"
import { editing, SITE } from "./editing.ts"

const command = { type: "command", command: Bootstrap.hookCommand(SITE, []) }
const resident = { type: "mcp_tool", server: "workspacejson", tool: "pre_edit_check", input: { cwd: "c" } }
const configFor = (hookLayout) => ({
  file: "/repo/settings.json",
  hookLayout,
  required: { version: 1 },
  entries: ({ hook }) => ({
    server: Bootstrap.server(SITE),
    lists: [{ path: ["permissions", "allow"], items: ["ours"] }],
    hooks: hook && [
      { event: "Edit", matcher: "Write", handler: hook === "resident" ? resident : command },
      { event: "Stop", handler: command },
    ],
  }),
})
const data = (text) => Result.getOrThrow(Editor.parse("settings.json", text))

const MEMBERS = [
  [
    "",
    '"hooks": {}',
    '"hooks": {"Stop": []}',
    '"hooks": {\n    // mine\n    "Stop": [{ "hooks": [{ "command": "x" }] }], /* mine */\n  }',
  ],
  ["", '"hooks2": null', '"note": "é😀 // not a comment, ]"'],
  ["", '"mcpServers": {\n    "other": { "command": "x" } // mine\n  }', '"mcpServers": { /* mine */ }'],
  [
    "",
    '"permissions": { "allow": ["a", "b",] }',
    '"permissions": {\n    "allow": [\n      "ours" // mine\n    ]\n  }',
    '"permissions": {"allow":[]}',
  ],
  ["", '"version": 1', '"version": 2'],
]

const generate = ({ pick, chance, shuffled }) => {
  const members = shuffled(MEMBERS.map(pick)).filter(Boolean)
  const body = chance(20)
    ? members.join(",")
    : `\n  ${members.join(",\n  ")}${members.length > 0 ? pick(["", ",", " // mine"]) : ""}\n`
  const text = `${pick(["", "// mine\n"])}{${body}}${pick(["", "\n"])}`.replaceAll("  ", pick(["  ", "\t", "    "]))
  return (chance(15) ? "\uFEFF" : "") + (chance(30) ? text.replaceAll("\n", "\r\n") : text)
}
const wish = ({ pick }) => ({ hook: pick([undefined, "process", "resident"]) })

describe.each(["grouped", "flat"])("with %s hooks", (layout) => {
  const { attempt, install, uninstall } = editing(configFor(layout))

  it("for generated JSON, install is idempotent and uninstall is its inverse, to the byte", () => {
    forSeeds(200, (random) => {
      const text = generate(random)
      const wanted = wish(random)
      const once = install({ text }, wanted)
      expect(install(once, wanted), text).toMatchObject({ text: once.text, receipt: once.receipt })
      expect(uninstall(once), text).toBe(text)
      expect(uninstall(install(once, wish(random))), text).toBe(text)
      if (text.includes("\r\n")) expect(once.text).not.toMatch(/[^\r]\n/)
      expect(Handlers.oursIn(data(once.text))).toHaveLength(wanted.hook ? 2 : 0)
    })
  })

  it("for generated JSON that the user has edited since, uninstall gives back their data and comments", () => {
    forSeeds(200, (random) => {
      const text = generate(random)
      const wired = install(install({ text }, wish(random)), wish(random))
      const edited = wired.text.replace("{", '{"later": 1,').replace('"command": "node",', "$& /* mine */")
      const left = uninstall({ ...wired, text: edited })
      expect(Values.isSame(data(left), { version: 1, ...data(text), later: 1 }), `${text}\n---\n${left}`).toBe(true)
      expect(left.split("mine").length, `${text}\n---\n${left}`).toBe(edited.split("mine").length)
    })
  })

  it("removes a file that it made, even after a formatter has laid it out", () => {
    const wired = install({}, undefined, { ...PRETTIER, unit: "\t" })
    expect(wired.text).toMatch(/^\{\n\t"version": 1,\n[\s\S]*\n\t\t"allow": \["ours"\]\n[\s\S]*\}\n$/)
    expect(uninstall(wired)).toBeUndefined()
    const formatted = { ...wired, text: JSON.stringify(data(wired.text), null, 4) }
    expect(install(formatted).text).toEqual(formatted.text)
    expect(uninstall(formatted)).toBeUndefined()
  })

  it("spreads a one-line object or list that it outgrows", () => {
    const allow = JSON.stringify(Array(7).fill("theirs")).replaceAll(",", ", ")
    const { text } = install({ text: `{ "permissions": { "allow": ${allow} }, "hooks": {} }\n` })
    expect(text).toBe(`${JSON.stringify(data(text), null, 2)}\n`)
  })

  it("leaves a hand-written server alone", () => {
    const text = '{ "mcpServers": { "workspacejson": { "command": "wjson", "args": ["server"] } } }'
    const wired = install({ text })
    expect(data(wired.text).mcpServers).toEqual(data(text).mcpServers)
    expect(data(uninstall({ ...wired, text: `${wired.text}\n` })).mcpServers).toEqual(data(text).mcpServers)
  })

  it.each([
    ['{ "a": }', "not valid JSON at line 1, column 8"],
    ["[]", "not a JSON object"],
    ['{ "hooks": [] }', "not of the type"],
    ['{ "permissions": { "allow": "all" } }', "not of the type"],
  ])("refuses %s", (text, cause) => expect(attempt({ text }).failure).toContain(cause))
})
