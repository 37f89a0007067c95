import * as Fs from "node:fs"
import { expect, it } from "vitest"
import { A, B, C, conversation, guardedRepo, mcpClient, RULES } from "../support/fixtures.ts"

const withLinkedPartner = (repo) => {
  Fs.symlinkSync("c.ts", repo.write({ [B]: null }).path(B))
  repo.commit("link")
}

const withIgnoredPartner = (repo) => {
  repo.git("rm", "-q", "--cached", B)
  repo.commit("ignore", { ".gitignore": `${B}\n` })
}

/** Each edits A. `before` is committed first; `also` happens in the same turn, and changes the files in `others`. */
const CASES = {
  "an untouched partner": { isDenied: true },
  "an edited partner": { also: (repo) => repo.write({ [B]: "x" }), others: [B], isDenied: false },
  "chmod +x on the partner": { also: (repo) => Fs.chmodSync(repo.path(B), 0o755), isDenied: true },
  "a git-ignored partner": { before: withIgnoredPartner, isDenied: false },
  "an untouched partner that is a link": { before: withLinkedPartner, isDenied: true },
  "a partner edited through its link": {
    before: withLinkedPartner,
    also: (repo) => repo.write({ [B]: "x" }),
    others: [C],
    isDenied: false,
  },
  "a partner that is a link, pointed elsewhere": {
    before: withLinkedPartner,
    also: (repo) => Fs.symlinkSync("../.gitattributes", repo.write({ [B]: null }).path(B)),
    others: [B],
    isDenied: false,
  },
}

it.each(Object.entries(CASES))(
  "%s gets one verdict by every route",
  async (_, { before, also, others = [], isDenied }) => {
    const repo = guardedRepo(RULES, { ".gitattributes": "" })
    before?.(repo)
    repo.git("switch", "-qc", "topic")
    const { call } = await mcpClient(repo)
    const check = (...args) => ({ 0: false, 2: true })[repo.wjson(["check", ...args]).code]
    const [editing, ending] = [conversation(repo, "editing"), conversation(repo, "ending")]
    editing.prompt()
    ending.prompt()
    also?.(repo)

    const denied = { edit: editing.edit(A).kind === "deny" }
    repo.write({ [A]: "x" })
    denied.turn = ending.stop().text.includes("BLOCK")
    denied.workingTree = check()
    denied.paths = check(A, ...others)
    denied.tool = (await call("workspace_assess_change", { paths: [A, ...others] })).data.action === "deny"
    repo.git("add", "--all")
    denied.index = check("--staged")
    repo.commit("change")
    denied.branch = check("--base", "main")
    expect(denied).toEqual(Object.fromEntries(Object.keys(denied).map((route) => [route, isDenied])))
  },
)
