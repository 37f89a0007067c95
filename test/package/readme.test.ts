/** The README's commands, as written, on each major version of npm that is in use. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import * as Starters from "../../src/domain/install/Starters.ts"
import { machineWith } from "../programs/machine.ts"
import { emptyRepo, guardedRepo, HOST_NODE, PROJECT } from "../support/fixtures.ts"
import { copyOfProject, npm, withNpmSettings } from "./npm.ts"

const README = Fs.readFileSync(`${PROJECT}/README.md`, "utf8")
const [, BLOCK] = /```sh\n([\s\S]*?)```/.exec(README)
const [INSTALL, ...LATER_COMMANDS] = BLOCK.trim().split("\n")
const [, TARBALL] = /# or (\S+)/.exec(INSTALL)
const [DEMO] = /^npm ci && npm run demo.*/m.exec(README)
const SLOW = { timeout: 1_000_000 }

/** The variables that `npm run` sets would tell the npm under test where the other one is. */
const WITHOUT_RUN_VARIABLES = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_(?!config_(registry|cache|userconfig)$)/.test(name))
    .map((name) => [name, undefined]),
)

it("a linked hook advises the README's install command", () => {
  expect(Starters.linked.whyOff).toContain(INSTALL.slice(0, INSTALL.indexOf("<URL>")))
})

describe.each([
  { version: "10.9.11", node: HOST_NODE },
  { version: "11.21.3", node: HOST_NODE },
  // It needs Node 22, which the tests themselves run on.
  { version: "12.2.3", node: process.execPath },
])("on npm $version", ({ version, node }) => {
  const sources = {
    "the git URL": (outside) => `git+file://${copyOfProject(outside.at("source")).root}`,
    "the tarball": (outside) => {
      npm(outside, "pack", PROJECT, "--ignore-scripts")
      return TARBALL
    },
  }

  /** Runs a command line with this npm on PATH. Global packages go in `global`, under the folder. */
  const runIn = (folder, line) => {
    const tools = folder.at("../npm")
    Fs.symlinkSync(node, tools.at("bin").path("node"))
    const env = { ...WITHOUT_RUN_VARIABLES, PATH: [tools.path("bin"), folder.env.PATH].join(Path.delimiter) }
    withNpmSettings(tools, "npm", ["install", "--global", "--prefix", tools.root, `npm@${version}`], env)
    expect(withNpmSettings(folder, "npm", ["--version"], env).trim()).toBe(version)
    return withNpmSettings(folder, "sh", ["-c", line], { ...env, npm_config_prefix: folder.path("global") })
  }

  it("the demo runs in a clone", SLOW, () => {
    expect(runIn(copyOfProject(emptyRepo().at("../clone")), DEMO)).toContain("BLOCK")
  })

  it.each(Object.keys(sources))("the first commands work from %s", SLOW, (source) => {
    const repo = guardedRepo()
    const outside = repo.at("../outside")
    runIn(outside, INSTALL.replace("git+<URL>", sources[source](outside)))

    repo.write({ "../home/.gemini/settings.json": {} })
    const PATH = [outside.path("global/bin"), machineWith(repo).PATH].join(Path.delimiter)
    // These start any agent that they find, so they get no network.
    const isolated = ["--net", "--map-root-user", "env", `PATH=${PATH}`, "sh", "-ec", LATER_COMMANDS.join("\n")]
    expect(repo.run("unshare", isolated)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("denied a sample edit"),
    })
  })
})
