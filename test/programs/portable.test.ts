/** The path that a new user takes, written without a POSIX shell or path, so that CI can run it on every system. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { parse } from "smol-toml"
import { expect, it } from "vitest"
import { Folder } from "../../scripts/support/Scratch.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { A, B, editEvent, HOST_NODE, outcome, patchOf, scratch } from "../support/fixtures.ts"

const isWindows = process.platform === "win32"

/** A folder with a space in its name, whose PATH has Node, git and the system's shell. */
const newFolder = () => {
  const parent = scratch()
  const folder = new Folder(Path.join(parent, "my repo"), Path.join(parent, "home"))
  const git = process.env.PATH.split(Path.delimiter).find((each) =>
    Fs.existsSync(Path.join(each, isWindows ? "git.exe" : "git")),
  )
  const PATH = [Path.dirname(HOST_NODE), git, "/bin"].join(Path.delimiter)
  Object.assign(folder.env, { PATH, USERPROFILE: folder.env.HOME })
  return folder
}

it("records a rule, installs, denies through the system's shell, checks and uninstalls", () => {
  const repo = newFolder()
  repo.git("init", "--quiet")
  repo.commit("start", { [A]: "a\n", [B]: "b\n" })
  const code = (...args) => repo.wjson(args).code
  expect(code("record", Path.normalize(A), "--reason", "r", "--note", "n", "--partner", B)).toBe(0)
  expect(code("init")).toBe(0)
  repo.commit("guard")

  const { command } = parse(repo.read(".codex/config.toml")).hooks.PreToolUse[0].hooks[0]
  const send = (event) => outcome(repo.run(command, [], { shell: true, cwd: "src", input: JSON.stringify(event) })).kind
  const turn = { session_id: "s", turn_id: "t", cwd: repo.root }
  expect(send({ ...turn, hook_event_name: "UserPromptSubmit" })).toBe("silent")
  expect(send(editEvent(repo.root, patchOf(repo.path(A)), turn))).toBe("deny")
  repo.write({ [A]: "changed\n" })
  expect(send({ ...turn, hook_event_name: "Stop" })).toBe("block")
  expect(code("check")).toBe(2)
  expect(code("uninstall")).toBe(0)
  expect(repo.has(".codex")).toBe(false)
})

it("starts a script on PATH, as npm installs an agent, with its arguments as they are", async () => {
  const folder = newFolder().write({
    "../bin/echo.cjs": "console.log(JSON.stringify(process.argv.slice(2)))",
    "../bin/agent.cmd": '@node "%~dp0echo.cjs" %*\r\n',
    "../bin/agent": '#!/bin/sh\nexec node ../bin/echo.cjs "$@"\n',
    "agent.cmd": "@echo planted\r\n",
  })
  Fs.chmodSync(folder.path("../bin/agent"), 0o755)
  const args = ["a b", "R&D", "C:\\ends\\", ""]
  const env = { ...folder.env, PATH: folder.path("../bin") + Path.delimiter + folder.env.PATH }
  let output = ""
  const onOutput = (chunk) => {
    output += chunk
  }
  const job = { program: "agent", args, cwd: folder.root, env, input: "", onOutput, millis: 60_000, bytes: 1_000 }
  expect(await Effect.runPromise(Subprocess.run(job))).toMatchObject({ _tag: "Exited", code: 0 })
  expect(JSON.parse(output)).toEqual(args)
})
