/** A real CLI in a repository's throwaway home, with a clean environment and a scripted model. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import * as Os from "node:os"
import { text } from "node:stream/consumers"
import { quote } from "shlex"
import { type Folder, HOST_NODE, type Ran } from "../../../scripts/support/Scratch.ts"
import { CLIS, type CliName } from "./Clis.ts"
import * as Model from "./Model.ts"

if (Object.values(Os.networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal)))
  throw new Error("Agent CLIs must run in a private network namespace: use npm run test:hosts")

type Env = Readonly<Record<string, string>>

export interface TurnOptions {
  /** Where the CLI starts, from the top of the repository. */
  readonly cwd?: string
  readonly env?: Env
  readonly prompt?: string
  /** Goes on with the last conversation. */
  readonly resumes?: boolean
  /** Leaves the CLI's own permission checks on. */
  readonly asksPermission?: boolean
}

export interface Turn extends Ran {
  /** `heard[i]` is everything that the model was told after step i. */
  readonly heard: ReadonlyArray<string>
  /** The same for each subagent. */
  readonly subagents: ReadonlyArray<ReadonlyArray<string>>
  /** The first request, whole, as JSON. */
  readonly opening: string
}

export interface Agent {
  /** With the CLI on PATH, for `wjson setup` and `wjson doctor`. */
  readonly env: Env
  readonly cli: (args: ReadonlyArray<string>, options?: Pick<TurnOptions, "cwd" | "env">) => Promise<Ran>
  readonly turn: (steps: ReadonlyArray<Model.Step>, options?: TurnOptions) => Promise<Turn>
  /** Runs one turn in the CLI's interactive mode, and stops it once its screen has shown all of `awaited`. */
  readonly watch: (steps: ReadonlyArray<Model.Step>, awaited: ReadonlyArray<string>) => Promise<void>
}

const NO_MODEL = "http://127.0.0.1:9"

export const agentFor = (repo: Folder, name: CliName, trusted: ReadonlyArray<string> = [repo.root]): Agent => {
  const { program, homeFiles, env: envFor, ...flags } = CLIS[name]
  const home = repo.at(repo.env.HOME ?? "")
  const [bin, temporary] = [home.at(`${name}-bin`), home.at("tmp")]
  home.write(homeFiles(trusted))
  // A script names its Node in full, so that the CLI also starts with none on PATH.
  const command = [...(program.endsWith(".js") ? [HOST_NODE] : []), program].map(quote).join(" ")
  Fs.writeFileSync(bin.path(name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 })
  const env = { ...repo.env, ...envFor(NO_MODEL), PATH: `${bin.root}:${repo.env.PATH}`, TMPDIR: temporary.root }

  const cli: Agent["cli"] = async (args, { cwd = ".", env: more } = {}) => {
    const options = { cwd: repo.path(cwd), env: { ...env, ...more }, timeout: 170_000 }
    const child = spawn(bin.path(name), args, options)
    child.stdin.end()
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")])
    return { code, stdout, stderr }
  }

  const turn: Agent["turn"] = async (steps, { cwd = ".", env, prompt = "go", resumes, asksPermission } = {}) => {
    const model = await Model.start(CLIS[name], repo.root, steps)
    const args = ["-p", prompt, ...flags.turn, ...(resumes ? flags.resume : [])]
    const ran = await cli(asksPermission ? args : [...args, ...flags.approveAll], {
      cwd,
      env: { ...envFor(model.url), ...env },
    }).finally(model.close)
    if (ran.code !== 0) throw new Error(`${name} exited with ${ran.code}: ${ran.stderr}${ran.stdout.slice(-2_000)}`)
    const [heard = [], ...subagents] = model.scripts.map(({ told }) => told.slice(1))
    return { ...ran, heard, subagents, opening: JSON.stringify(model.bodies[0]) }
  }

  const watch: Agent["watch"] = async (steps, awaited) => {
    const model = await Model.start(CLIS[name], repo.root, steps)
    const inTerminal = `stty cols 200 rows 60; exec ${name} --interactive go`
    const child = spawn("script", ["--quiet", "--flush", "--command", inTerminal, "/dev/null"], {
      cwd: repo.root,
      env: { ...env, ...envFor(model.url), TERM: "xterm" },
      timeout: 60_000,
    })
    const closed = once(child, "close")
    let screen = ""
    const missing = (): ReadonlyArray<string> => awaited.filter((words) => !screen.includes(words))
    for await (const chunk of child.stdout) {
      screen += chunk
      if (missing().length === 0) child.kill()
    }
    await closed.finally(model.close)
    if (missing().length > 0) throw new Error(`${name} never showed ${missing().join(" or ")}`)
  }

  return { env, cli, turn, watch }
}
