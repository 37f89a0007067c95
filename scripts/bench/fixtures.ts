/** The repositories and processes that the benchmarks time. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import { createInterface } from "node:readline"
import { HOOK_COMMAND } from "../../src/domain/install/Bootstrap.ts"
import { editEvent, type Folder, HOST_NODE, newRepository, patchOf, type Ran } from "../support/Scratch.ts"

export const fileAt = (index: number): string => `src/area${index % 200}/file${index}.ts`
export const filesUpTo = (count: number, step = 1): ReadonlyArray<string> =>
  Array.from({ length: count }, (_, index) => fileAt(index * step))

export interface Size {
  readonly fragile: number
  readonly groups: number
  readonly indexed: number
  /** Files in each group. */
  readonly members?: number
}

/** Installed and committed, with a turn under way. File 0 is fragile and needs file 1. */
export const guarded = (parent: string, name: string, { fragile, groups, indexed, members = 2 }: Size): Folder => {
  const repository = newRepository(parent, name)
  const evidence = [
    { claim: "Reverted after the March release", command: "git log --oneline", output: "abc1234 Revert" },
  ]
  const manual = {
    fragileFiles: filesUpTo(fragile, 2).map((path) => ({
      path,
      reason: "Rounding here has broken invoices before",
      evidence,
    })),
    coChangePatterns: Array.from({ length: groups }, (_, group) => ({
      files: Array.from({ length: members }, (_, member) => fileAt(group * members + member)),
    })),
  }
  const fileIndex = Object.fromEntries(filesUpTo(indexed).map((path) => [path, { fragility: 0.1 }]))
  repository.write(Object.fromEntries(filesUpTo(indexed).map((path) => [path, path])))
  repository.write({
    ".agents/workspace.json": { manual, generated: { specVersion: "0.4", fileIndex }, agents: {}, health: {} },
  })
  return withTurn(repository)
}

const sessionOf = (repository: Folder): object => ({
  session_id: repository.root,
  turn_id: "turn",
  cwd: repository.root,
})

/** What Codex's shell starts. The shell itself is left out, as it is from the baseline. */
const HOOK_ARGUMENTS = ["-e", HOOK_COMMAND.slice('node -e "'.length, -1)]

const PIPE_BYTES = 60_000

/** Codex writes an event into a pipe. Node's own child processes get a socket, which only a large event needs. */
export const runWithEvent = (repository: Folder, args: ReadonlyArray<string>, event: object): Ran => {
  const input = JSON.stringify({ ...sessionOf(repository), ...event })
  if (input.length > PIPE_BYTES) return repository.run(HOST_NODE, args, { input })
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

export const send = (repository: Folder, event: object): Ran => runWithEvent(repository, HOOK_ARGUMENTS, event)

export const withTurn = (repository: Folder): Folder => {
  repository.wjson(["install", "--with-hook"])
  repository.commit("start")
  // Git re-reads every file that is as new as its index.
  repository.run("sleep", ["1.1"])
  repository.git("update-index", "--refresh", "--force-write-index")
  send(repository, { hook_event_name: "UserPromptSubmit" })
  return repository
}

export const editOf = (repository: Folder, names: ReadonlyArray<string>): object =>
  editEvent(repository.root, patchOf(...names), { ...sessionOf(repository), tool_use_id: "call" })

/** A timing counts only if the product gave the expected answer. */
export const expecting = (expected: RegExp, answer: string): void => {
  if (!expected.test(answer)) throw new Error(`expected ${expected}, got ${answer.slice(0, 300)}`)
}

export const editCase = (repository: Folder, names: ReadonlyArray<string>, expected: RegExp): (() => void) => {
  const event = editOf(repository, names)
  return () => expecting(expected, send(repository, event).stdout)
}

export interface Server {
  readonly pid: number | undefined
  readonly request: (method: string, params: object) => Promise<string>
  readonly close: () => Promise<unknown>
}

export const startServer = async (repository: Folder, args: ReadonlyArray<string>): Promise<Server> => {
  const child = spawn(HOST_NODE, args, { cwd: repository.root, env: repository.env })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const request: Server["request"] = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`)
    return (await lines.next()).value ?? ""
  }
  expecting(
    /serverInfo/,
    await request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    }),
  )
  return { pid: child.pid, request, close: () => once(child.stdin.end() && child, "close") }
}
