/** The README's first commands, as written, on each major version of npm that is in use. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import * as Starters from "../../src/domain/install/Starters.ts"
import { machineWith } from "../programs/machine.ts"
import { guardedRepo, HOST_NODE, PROJECT } from "../support/fixtures.ts"
import { copyOfProject, npm, withNpmSettings } from "./npm.ts"

const [, BLOCK] = /```sh\n([\s\S]*?)```/.exec(Fs.readFileSync(`${PROJECT}/README.md`, "utf8"))
const [INSTALL, ...LATER_COMMANDS] = BLOCK.trim().split("\n")
const [, TARBALL] = /# or (\S+)/.exec(INSTALL)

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

  it.each(Object.keys(sources))("they work from %s", { timeout: 1_000_000 }, (source) => {
    const repo = guardedRepo()
    const outside = repo.at("../outside")
    const tools = repo.at("../npm")
    npm(tools, "install", "--global", "--prefix", tools.root, `npm@${version}`)
    Fs.symlinkSync(node, tools.path("bin/node"))

    const command = INSTALL.replace("git+<URL>", sources[source](outside))
    // The variables that `npm run` sets would tell this npm where the other one is.
    const inherited = Object.keys(process.env).filter((name) =>
      /^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
    )
    withNpmSettings(outside, "sh", ["-c", command], {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      PATH: [tools.path("bin"), repo.env.PATH].join(Path.delimiter),
      npm_config_prefix: outside.path("global"),
    })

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
