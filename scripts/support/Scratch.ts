/** Throwaway repositories, and the built product run as a user would run it. The demo, benchmarks and tests share it. */
import { type SpawnSyncOptions, spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Os from "node:os"
import * as Path from "node:path"

export const PROJECT: string = Path.resolve(import.meta.dirname, "../..")
export const CLI: string = Path.join(PROJECT, "dist/wjson.cjs")
export const HOOK_SCRIPT: string = Path.join(PROJECT, "hooks/pre-edit-check.mjs")

/** Inside npm scripts `node` is the version that we develop on; the product must run on the host's. */
export const HOST_NODE: string = process.env.WJSON_NODE ?? process.env.npm_node_execpath ?? process.execPath

/** The folder of another git to test with, and the ref format that it should give new repositories. */
const { WJSON_GIT, WJSON_REF_FORMAT = "files" } = process.env

export interface Ran {
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

export interface RunOptions extends Pick<SpawnSyncOptions, "input" | "timeout" | "stdio"> {
  /** Relative to the folder. */
  readonly cwd?: string
  readonly env?: Readonly<Record<string, string>>
}

export const temporaryFolder = (): string => Fs.realpathSync(Fs.mkdtempSync(Path.join(Os.tmpdir(), "wjson-")))

/** A folder with Node, npm and git alone. Their own folders may also hold an agent of the user's, which no test may start. */
const toolsIn = (home: string): string => {
  // Making a link on Windows takes a privilege.
  if (process.platform === "win32") return Path.dirname(HOST_NODE)
  const folder = Path.join(home, "..", "tools")
  if (Fs.existsSync(folder)) return folder
  Fs.mkdirSync(folder)
  Fs.symlinkSync(HOST_NODE, Path.join(folder, "node"))
  const places = [WJSON_GIT ?? [], Path.dirname(HOST_NODE), (process.env.PATH ?? "").split(Path.delimiter)].flat()
  for (const name of ["npm", "npx", "git"]) {
    const found = places.map((place) => Path.join(place, name)).find(Fs.existsSync)
    if (found !== undefined) Fs.symlinkSync(found, Path.join(folder, name))
  }
  return folder
}

export class Folder {
  readonly root: string
  /** A clean environment whose HOME is a throwaway too. */
  readonly env: Readonly<Record<string, string>>

  constructor(root: string, home: string) {
    this.root = root
    Fs.mkdirSync(root, { recursive: true })
    Fs.mkdirSync(home, { recursive: true })
    const identity = "[user]\nname = Test\nemail = test@example.invalid\n"
    Fs.writeFileSync(
      Path.join(home, ".gitconfig"),
      `${identity}[init]\ndefaultBranch = main\ndefaultRefFormat = ${WJSON_REF_FORMAT}\n[protocol "file"]\nallow = always\n[gc]\nauto = 0\n`,
    )
    this.env = {
      PATH: [toolsIn(home), "/usr/bin", "/bin"].join(Path.delimiter),
      HOME: home,
      GIT_CONFIG_NOSYSTEM: "1",
    }
  }

  path(name: string): string {
    return Path.resolve(this.root, name)
  }

  /** Another folder with the same home. */
  at(name: string): Folder {
    return new Folder(this.path(name), this.env.HOME ?? "")
  }

  read(name: string): string {
    return Fs.readFileSync(this.path(name), "utf8")
  }

  has(name: string): boolean {
    return Fs.existsSync(this.path(name))
  }

  /** Objects are written as JSON, and null deletes. */
  write(files: Readonly<Record<string, string | Uint8Array | object | null>>): this {
    for (const [name, content] of Object.entries(files)) {
      Fs.mkdirSync(Path.dirname(this.path(name)), { recursive: true })
      if (content === null) Fs.rmSync(this.path(name), { recursive: true })
      else
        Fs.writeFileSync(
          this.path(name),
          typeof content === "string" || content instanceof Uint8Array
            ? content
            : `${JSON.stringify(content, null, 2)}\n`,
        )
    }
    return this
  }

  run(program: string, args: ReadonlyArray<string>, { cwd = ".", env, ...options }: RunOptions = {}): Ran {
    const all = { cwd: this.path(cwd), env: { ...this.env, ...env }, maxBuffer: 2 ** 29, timeout: 300_000, ...options }
    const { status, stdout, stderr } = spawnSync(program, args, { ...all, encoding: "utf8" })
    return { code: status, stdout: stdout ?? "", stderr: stderr ?? "" }
  }

  git(...args: ReadonlyArray<string>): string {
    const { code, stdout, stderr } = this.run("git", args)
    if (code !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}`)
    return stdout.trim()
  }

  commit(message: string, files: Parameters<Folder["write"]>[0] = {}): string {
    this.write(files).git("add", "--all")
    this.git("commit", "--quiet", "--allow-empty", "--message", message)
    return this.git("rev-parse", "HEAD")
  }

  wjson(args: ReadonlyArray<string>, options?: RunOptions): Ran {
    return this.run(HOST_NODE, [CLI, ...args], options)
  }
}

export const newRepository = (parent: string, name = "repo"): Folder => {
  const folder = new Folder(Path.join(parent, name), Path.join(parent, "home"))
  folder.git("init", "--quiet")
  return folder
}

/** A patch in Codex's format that adds one line to each file. */
export const patchOf = (...names: ReadonlyArray<string>): string =>
  [
    "*** Begin Patch",
    ...names.flatMap((name) => [`*** Update File: ${name}`, "@@", "+// edited"]),
    "*** End Patch",
  ].join("\n")

export const editEvent = (cwd: string, patch: string, fields: object = {}): object => ({
  hook_event_name: "PreToolUse",
  cwd,
  tool_name: "apply_patch",
  tool_input: { command: patch },
  ...fields,
})
