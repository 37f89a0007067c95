import { expect, it } from "vitest"
import { A, guardedRepo, PROJECT } from "../support/fixtures.ts"
import { continuations, editA, editB, HOSTS, shellEdit, succeeds, times } from "./fixtures.ts"
import { agentFor } from "./rig/Agent.ts"
import { finish, tool } from "./rig/Model.ts"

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

  const server = host === "claude" ? "plugin_workspace-json_workspacejson" : undefined
  const steps = [editA, tool("workspace_get_file_context", { path: A }, server), shellEdit(A), finish, editB, editA]
  const findings = (turn) => [turn.heard.map((told) => times([told], "[tier OBSERVED]:")), continuations(turn)]
  const alone = await agent.turn(steps, { cwd: "src" })
  expect(findings(alone)).toEqual([[1, 0, 0, 1, 0, 1], 1])
  expect(alone.heard[1]).toContain("rounding broke twice")
  expect(alone.opening).toContain("act-on-history")
  expect(alone.stderr + alone.stdout).not.toMatch(/invalid hook|hook.{0,20}fail|"outcome":"error"|plugin_errors/i)

  repo.git("checkout", "--", ".")
  succeeds(repo.wjson(["install", "--with-hook", "--host", host]))
  expect(findings(await agent.turn(steps))).toEqual(findings(alone))
})
