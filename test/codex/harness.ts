/** The real Codex CLI, with a throwaway home and a model that follows a script. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import * as Http from "node:http"
import * as Os from "node:os"
import * as Path from "node:path"
import { createInterface } from "node:readline"
import { json, text } from "node:stream/consumers"
import { onTestFinished, vi } from "vitest"
import { guardedRepo, PROJECT } from "../support/fixtures.ts"

export const MODELS = { "code mode": "gpt-6.3-astra", "direct mode": "gpt-5.5" }
export const CODEX_FOLDER = Path.join(PROJECT, "test/codex/cli/node_modules/.bin")

if (
  Object.values(Os.networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error("Codex must run in a private network namespace: use npm run test:codex")
}

const SERVER = "mcp__workspacejson"

const script = (input) => ({ type: "custom_tool_call", name: "exec", input })
const viaScript = (tool, argument) => script(`text(await tools.${tool}(${JSON.stringify(argument)}))`)
const functionCall = (name, input, namespace) => ({
  type: "function_call",
  name,
  namespace,
  arguments: JSON.stringify(input),
})

/** Each step gives the model's next output, in whichever tool mode is in use. */
export const patch = (input) => (isCode) =>
  isCode ? viaScript("apply_patch", input) : { type: "custom_tool_call", name: "apply_patch", input }
export const shell = (cmd, more) => (isCode) =>
  isCode ? viaScript("exec_command", { cmd, ...more }) : functionCall("exec_command", { cmd, ...more })
export const tool = (name, input) => {
  const step = (isCode) => (isCode ? viaScript(`${SERVER}__${name}`, input) : functionCall(name, input, SERVER))
  return Object.assign(step, { needsServer: true })
}
export const call = (name, input, namespace) => () => functionCall(name, input, namespace)
export const code = (source) => () => script(source)
export const finish = () => ({ type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] })
/** Something that happens outside Codex just before the step. */
export const after = (action, step) => (isCode) => {
  action()
  return step(isCode)
}

export const words = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n")

/** `steps` is a list, or a function that picks the step for each request. */
const scriptedModel = async (steps, isCode) => {
  const requests = []
  const stepFor = (request) => {
    // Codex does not wait for an MCP server to start. The model idles, unrecorded, until Codex offers the server's tools.
    const isTooEarly = steps[requests.length]?.needsServer && !JSON.stringify(request).includes(SERVER)
    if (isTooEarly) return shell("true")
    const turn = requests.push(request) - 1
    return Array.isArray(steps) ? steps[turn] : steps(request)
  }
  const server = Http.createServer(async (request, response) => {
    if (!request.url.endsWith("/responses")) return response.writeHead(404).end()
    const step = await stepFor(await json(request))
    const output = (step ?? finish)(isCode)
    const id = `${process.hrtime.bigint()}`
    const item = output.type === "message" ? output : { ...output, call_id: `call_${id}` }
    const events = [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ]
    response.writeHead(200, { "content-type": "text/event-stream" })
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    requests,
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close: () => server.close().closeAllConnections(),
  }
}

export const codexFor = (repo, { model = MODELS["code mode"], plugins = false, userConfig = "" } = {}) => {
  const home = Path.join(repo.env.HOME, ".codex")
  const configFile = Path.join(home, "config.toml")
  const env = {
    ...repo.env,
    PATH: `${CODEX_FOLDER}:${repo.env.PATH}`,
    CODEX_HOME: home,
    TMPDIR: Path.join(repo.env.HOME, "tmp"),
  }
  Fs.mkdirSync(env.TMPDIR, { recursive: true })
  repo.write({
    [configFile]: [
      userConfig,
      `model = "${model}"`,
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      `features = { plugins = ${plugins}, remote_plugin = false, apps = false, daemon_auto_start = false }`,
      // The test repositories are in the temporary folder, which the sandbox would otherwise leave open.
      "sandbox_workspace_write.exclude_slash_tmp = true",
      'model_providers.scripted = { name = "scripted", base_url = "http://127.0.0.1:9/v1", wire_api = "responses" }',
      "",
    ].join("\n"),
  })

  const start = (args, cwd) => spawn("codex", args, { cwd, env, timeout: 90_000 })

  const cli = async (args, cwd = repo.root) => {
    const child = start(args, cwd)
    child.stdin.end()
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")])
    return { code, stdout, stderr }
  }

  const ask = async (method, params) => {
    const child = start(["app-server"], repo.root)
    const closed = once(child, "close")
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`)
    child.stderr.resume()
    send({ id: "hello", method: "initialize", params: { clientInfo: { name: "test", version: "1" } } })
    const answers = []
    for await (const line of createInterface({ input: child.stdout })) {
      const reply = JSON.parse(line)
      if (reply.id === "hello")
        for (const message of [{ method: "initialized" }, { id: "question", method, params }]) send(message)
      if (reply.id !== "question") continue
      answers.push(reply)
      child.stdin.end()
    }
    await closed
    const [answer] = answers
    if (!answer?.result) throw new Error(`${method}: ${JSON.stringify(answer)}`)
    return answer.result
  }

  const trustProject = (folder = repo.root) =>
    Fs.appendFileSync(configFile, `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`)

  /** What a person does in /hooks. */
  const trustHooks = async (folder = repo.root) => {
    const { hooks } = (await ask("hooks/list", { cwds: [folder] })).data[0]
    const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]))
    await ask("config/batchWrite", { edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }] })
    return hooks
  }

  /** `heard[i]` is everything that the model was told after step i. */
  const exec = async (steps, { cwd = ".", args = [], resume, sandbox = ["--sandbox", "workspace-write"] } = {}) => {
    const { requests, url, close } = await scriptedModel(steps, model !== MODELS["direct mode"])
    const provider = ["-c", `model_providers.scripted.base_url="${url}"`]
    const ran = await cli(
      ["exec", "--json", ...sandbox, ...provider, ...args, ...(resume ? ["resume", resume] : []), "go"],
      repo.path(cwd),
    )
    close()
    if (ran.code !== 0) throw new Error(`codex exec exited with ${ran.code}: ${ran.stderr}${ran.stdout}`)
    const heard = requests.slice(1).map(({ input }, index) =>
      input
        .slice(requests[index].input.length)
        .filter(({ role }) => role !== "assistant")
        .map((item) => words(item.output ?? item.content))
        .join("\n"),
    )
    const continuations = heard.filter((told) => told.includes("<hook_prompt"))
    return { ...ran, requests, heard, continuations, thread: /"thread_id":"([^"]+)"/.exec(ran.stdout)?.[1] }
  }

  /** A running `codex app-server`, for goals, subagents, compaction and forks. It ends with the test. */
  const app = async (steps) => {
    const { requests, url, close } = await scriptedModel(steps, model !== MODELS["direct mode"])
    const child = start(["app-server", "-c", `model_providers.scripted.base_url="${url}"`], repo.root)
    const [closed, messages] = [once(child, "close"), []]
    onTestFinished(async () => {
      child.stdin.end()
      await closed
      close()
    })
    child.stderr.resume()
    createInterface({ input: child.stdout }).on("line", (line) => messages.push(JSON.parse(line)))
    const until = (isDone) => vi.waitUntil(isDone, { timeout: 60_000, interval: 50 })
    let asked = 0
    const request = async (method, params) => {
      const id = `ours ${asked++}`
      child.stdin.write(`${JSON.stringify({ id, method, params })}\n`)
      const { result, error } = await until(() => messages.find((message) => message.id === id))
      if (error) throw new Error(`${method}: ${error.message}`)
      return result
    }
    await request("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } })
    child.stdin.write(`${JSON.stringify({ method: "initialized" })}\n`)

    const turnsDone = (threadId) =>
      messages.filter(({ method, params }) => method === "turn/completed" && params.threadId === threadId).length
    /** Makes a request, and waits for the turns that it causes. */
    const run = async (method, params, turns = 1) => {
      const before = turnsDone(params.threadId)
      await request(method, params)
      await until(() => turnsDone(params.threadId) >= before + turns)
    }
    const settings = { cwd: repo.root, sandbox: "danger-full-access", approvalPolicy: "never" }
    return {
      requests,
      messages,
      until,
      run,
      thread: async (method = "thread/start", params = {}) =>
        (await request(method, { ...settings, ...params })).thread.id,
      prompt: (threadId) => run("turn/start", { threadId, input: [{ type: "text", text: "go" }] }),
      /** Everything in the model's context at its latest request in a thread. */
      context: (threadId) =>
        requests
          .findLast(({ client_metadata }) => client_metadata.thread_id === threadId)
          .input.map((item) => words(item.output ?? item.content))
          .join("\n"),
    }
  }

  return { env, app, cli, ask, exec, trustProject, trustHooks }
}

/** A guarded repository with the install committed and trusted. */
export const wired = async ({ flags = [], repo = guardedRepo(), ...options } = {}) => {
  const installed = repo.wjson(["install", "--with-hook", ...flags])
  if (installed.code !== 0) throw new Error(installed.stdout + installed.stderr)
  repo.commit("install")
  const codex = codexFor(repo, options)
  codex.trustProject()
  await codex.trustHooks()
  return { repo, codex }
}
