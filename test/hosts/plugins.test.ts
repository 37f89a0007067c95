import { expect, it } from "vitest"
import { guardedRepo, PROJECT } from "../support/fixtures.ts"
import { guardsOnce, HOSTS, PLUGIN_SERVER, succeeds } from "./fixtures.ts"
import { agentFor } from "./rig/Agent.ts"

const commandsFor = (host, folder) =>
  host === "gemini"
    ? [["extensions", "install", folder, "--consent"]]
    : [
        ["plugin", "marketplace", "add", folder],
        ["plugin", "install", "workspace-json@wjson"],
      ]

it.each(HOSTS)("%s installs the packed package, which guards from a subfolder and says nothing twice", async (host) => {
  const repo = guardedRepo()
  const folder = repo.at("../the package")
  const packed = folder.run("npm", ["pack", PROJECT, "--ignore-scripts", "--silent"])
  succeeds(folder.run("tar", ["xzf", packed.stdout.trim(), "--strip-components=1"]))
  const agent = agentFor(repo, host, [repo.root, folder.root])
  for (const args of commandsFor(host, folder.root)) succeeds(await agent.cli(args))

  const alone = await guardsOnce(agent, { server: PLUGIN_SERVER[host], cwd: "src" })
  expect(alone.opening).toContain("act-on-history")
  expect(alone.stderr + alone.stdout).not.toMatch(/invalid hook|hook.{0,20}fail|"outcome":"error"|plugin_errors/i)
  expect(succeeds(repo.wjson(["doctor"], { env: agent.env }))).toMatch(/wjson hooks|extension enabled/)

  repo.git("checkout", "--", ".")
  succeeds(repo.wjson(["install", "--with-hook", "--host", host]))
  await guardsOnce(agent)
})
