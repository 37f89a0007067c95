/** Each host's events, sent to the installed hook or server as that host sends them. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Bootstrap from "../../src/domain/install/Bootstrap.ts"
import * as Starters from "../../src/domain/install/Starters.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import * as RuntimePins from "../../src/services/system/RuntimePins.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import { CLI, type Folder, HOST_NODE, patchOf, type Ran } from "../support/Scratch.ts"

const SITE = { scope: "project", runtime: { _tag: "Copied" } } as const
export const SERVER_ARGUMENTS: ReadonlyArray<string> = Bootstrap.server(SITE).args

/** Every host but Codex starts the runtime only after checking it against these. */
const PINS = Effect.runSync(
  Effect.provide(RuntimePins.current, Layer.merge(Disk.layer, Settings.layer({ runtimeFolder: Path.dirname(CLI) }))),
)

/** What a host's shell starts. The shell itself is left out, as it is from the baseline. */
const hookArguments = (host: HostName): ReadonlyArray<string> => {
  const command =
    host === "codex"
      ? Bootstrap.hookCommand(SITE, ["--deny-json"])
      : Bootstrap.hookCommand(SITE, ["--deny-json", `--via=${host}`], { starter: Starters.pinned(PINS) })
  return ["-e", command.slice(command.indexOf('"') + 1, command.lastIndexOf('"'))]
}

/** A timing counts only if the product gave the expected answer. */
export const expecting = (expected: RegExp, answer: string): void => {
  if (!expected.test(answer)) throw new Error(`expected ${expected}, got ${answer.slice(0, 300)}`)
}

interface Moment {
  readonly session: string
  readonly turn: string
  /** New for every event. */
  readonly id: string
  readonly cwd: string
}

interface Wire {
  readonly envelope: (moment: Moment) => object
  readonly prompt: string
  readonly edit: (files: ReadonlyArray<string>, text: string) => object
}

const LINE = "export const edited = 1"
const stamped = ({ session, id, cwd }: Moment): object => ({ session_id: session, timestamp: id, cwd })
const call = (event: string, tool: string, input: object): object => ({
  hook_event_name: event,
  tool_name: tool,
  tool_input: input,
})
const replacing = (file: string | undefined, text: string): object => ({
  file_path: file,
  old_string: text,
  new_string: `${text}\n${LINE}\n`,
})

const WIRES = {
  codex: {
    envelope: ({ session, turn, id, cwd }) => ({ session_id: session, turn_id: turn, tool_use_id: id, cwd }),
    prompt: "UserPromptSubmit",
    edit: (files) => call("PreToolUse", "apply_patch", { command: patchOf(...files).replaceAll("// edited", LINE) }),
  },
  claude: {
    envelope: ({ session, turn, id, cwd }) => ({ session_id: session, prompt_id: turn, tool_use_id: id, cwd }),
    prompt: "UserPromptSubmit",
    edit: ([file], text) => call("PreToolUse", "Edit", replacing(file, text)),
  },
  gemini: {
    envelope: stamped,
    prompt: "BeforeAgent",
    edit: ([file], text) => call("BeforeTool", "replace", replacing(file, text)),
  },
  copilot: {
    envelope: stamped,
    prompt: "UserPromptSubmit",
    edit: ([path], text) => call("PreToolUse", "Edit", { path, old_str: text, new_str: `${text}\n${LINE}\n` }),
  },
  cursor: {
    envelope: ({ session, id, cwd }) => ({ conversation_id: session, tool_use_id: id, workspace_roots: [cwd] }),
    prompt: "beforeSubmitPrompt",
    edit: ([file], text) => call("preToolUse", "Write", { file_path: file, content: `${text}\n${LINE}\n` }),
  },
} satisfies Record<string, Wire>

export type HostName = keyof typeof WIRES
export const HOSTS: ReadonlyArray<HostName> = ["codex", "claude", "gemini", "copilot", "cursor"]

const PIPE_BYTES = 60_000

/** Codex writes an event into a pipe. A larger one than a pipe holds goes through a socket, as the other hosts' do. */
const runWithPipe = (repository: Folder, args: ReadonlyArray<string>, input: string): Ran => {
  const fifo = repository.path("../event.fifo")
  if (!Fs.existsSync(fifo)) repository.run("mkfifo", [fifo])
  const writer = Fs.openSync(fifo, "r+")
  const reader = Fs.openSync(fifo, "r")
  Fs.writeSync(writer, input)
  Fs.closeSync(writer)
  const ran = repository.run(HOST_NODE, args, { stdio: [reader, "pipe", "pipe"] })
  Fs.closeSync(reader)
  return ran
}

export interface Conversation {
  /** Starts the next turn. */
  readonly prompt: () => void
  readonly editOf: (names: ReadonlyArray<string>) => object
  /** The event with this turn's names, and a new id. */
  readonly addressed: (event: object) => object
  readonly send: (event: object) => string
}

let lastId = 0

/** A new conversation, with its first turn under way. `args` replaces the installed command. */
export const converse = (repository: Folder, host: HostName = "codex", args = hookArguments(host)): Conversation => {
  const wire: Wire = WIRES[host]
  const session = `session-${++lastId}`
  let turn = ""
  const addressed = (event: object): object => ({
    ...wire.envelope({ session, turn, id: `${++lastId}`, cwd: repository.root }),
    ...event,
  })
  const send = (event: object): string => {
    const input = JSON.stringify(addressed(event))
    const isPiped = host === "codex" && input.length <= PIPE_BYTES
    return (isPiped ? runWithPipe(repository, args, input) : repository.run(HOST_NODE, args, { input })).stdout
  }
  const prompt = (): void => {
    turn = `turn-${++lastId}`
    send({ hook_event_name: wire.prompt, prompt: "Go on" })
  }
  const editOf = (names: ReadonlyArray<string>): object =>
    host === "codex"
      ? wire.edit(names, "")
      : wire.edit(
          names.map((name) => repository.path(name)),
          repository.read(names[0] ?? ""),
        )
  prompt()
  return { prompt, editOf, addressed, send }
}

export interface Server {
  readonly pid: number | undefined
  readonly request: (method: string, params: object) => Promise<string>
  readonly close: () => Promise<unknown>
}

export const startServer = async (repository: Folder, args = SERVER_ARGUMENTS): Promise<Server> => {
  const child = spawn(HOST_NODE, args, { cwd: repository.root, env: repository.env })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const request: Server["request"] = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`)
    return (await lines.next()).value ?? ""
  }
  const clientInfo = { name: "bench", version: "1" }
  expecting(/serverInfo/, await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }))
  return { pid: child.pid, request, close: () => once(child.stdin.end() && child, "close") }
}
