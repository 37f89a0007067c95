import * as Fs from "node:fs"
import * as Path from "node:path"
import { parse } from "smol-toml"
import { expect, it } from "vitest"
import { toolReference } from "../scripts/support/ToolReference.ts"
import { A, ARTIFACT, CLI, emptyRepo, guardedRepo, HOST_NODE, mcpClient, PROJECT } from "./support/fixtures.ts"

const page = (name) => Fs.readFileSync(Path.join(PROJECT, name), "utf8")
const block = (name, language) => new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``).exec(page(name))[1]

it("the tool reference matches the definitions (npm run docs)", () =>
  expect(page("docs/mcp-tools.md")).toBe(toolReference()))

it("the command reference has every command and flag", () => {
  const repo = emptyRepo()
  const commands = repo.wjson([]).stdout.match(/(?<=^ {2})[a-z]+/gm)
  expect(commands).toHaveLength(18)
  for (const command of commands) {
    const row = page("docs/commands.md")
      .split("\n")
      .find((line) => line.startsWith(`| \`${command}`))
    const flags = repo
      .wjson([command, "--help"])
      .stdout.match(/(?<=^ {2})--[a-z-]+/gm)
      .filter((flag) => !["--help", "--version"].includes(flag))
    expect(row, `the row for ${command}`).toBeDefined()
    for (const flag of flags) expect(row).toContain(flag)
  }
})

it("every link between pages leads somewhere", () => {
  for (const name of Fs.globSync(["*.md", "docs/*.md"], { cwd: PROJECT })) {
    const targets = [...page(name).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
      Path.join(PROJECT, Path.dirname(name), target),
    )
    expect(targets.filter((target) => !Fs.existsSync(target))).toEqual([])
  }
})

it("every link to a section names one of its page's headings", () => {
  const anchorsIn = (name) =>
    page(name)
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      )
  for (const name of Fs.globSync(["*.md", "docs/*.md"], { cwd: PROJECT })) {
    for (const [link, file, anchor] of page(name).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)) {
      const target = file === "" ? name : Path.join(Path.dirname(name), file)
      expect(anchorsIn(target), `${link} in ${name}`).toContain(anchor)
    }
  }
})

it("the README's finding is what the demo prints", () => {
  const anyCommit = (text) =>
    text
      .replace(/\w{7} \(\d{4}-\d\d-\d\d\)/g, "COMMIT")
      .replace(/\s+/g, " ")
      .trim()
  const { stdout } = emptyRepo().run(process.execPath, [`${PROJECT}/scripts/demo.ts`], {
    env: { WJSON_NODE: HOST_NODE },
  })
  expect(anyCommit(stdout)).toContain(anyCommit(block("README.md", "text")))
})

it("the second look's example is the start of the README's, which the demo prints", () =>
  expect(block("README.md", "text")).toContain(block("docs/second-look.md", "text")))

it("the example artifact is valid, and denies", () => {
  const repo = emptyRepo()
  repo.commit("start", {
    [ARTIFACT]: block("docs/artifact.md", "json"),
    "src/checkout.ts": "",
    "src/session.ts": "",
    "src/format.ts": "",
  })
  expect(repo.wjson(["validate"]).stdout).toContain("0 errors")
  expect(repo.wjson(["check", "src/checkout.ts"]).code).toBe(2)
})

it("the block for hand set-up starts the server", async () => {
  const repo = guardedRepo()
  Fs.symlinkSync(CLI, repo.at("../bin").path("wjson"))
  const { command, args } = parse(block("docs/codex.md", "toml")).mcp_servers.workspacejson
  const { call } = await mcpClient(repo, { command, args, env: { PATH: `${repo.path("../bin")}:${repo.env.PATH}` } })
  expect((await call("workspace_get_file_context", { path: A })).data.fragile).toBe(true)
})
