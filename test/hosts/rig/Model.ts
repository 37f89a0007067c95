/** A model on loopback that follows a script: one step for each message that it is asked for. */
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import * as Http from "node:http"
import * as Path from "node:path"
import { json } from "node:stream/consumers"
import type { Request } from "./Api.ts"
import type { Call, Cli, Tools } from "./Clis.ts"

interface Stage {
  readonly tools: Tools
  readonly path: (name: string) => string
  /** Gives a subagent's script the prompt that it will be known by. */
  readonly promptFor: (steps: ReadonlyArray<Step>) => string
}

/** The calls of one message. With none, the model says that it is done. */
export type Step = (stage: Stage) => ReadonlyArray<Call> | Promise<ReadonlyArray<Call>>

export const finish: Step = () => []
export const call =
  (name: string, input: Call["input"]): Step =>
  () => [{ name, input }]
export const replace =
  (name: string, before: string, after: string): Step =>
  ({ tools, path }) => [tools.replace(path(name), before, after)]
export const create =
  (name: string, content: string): Step =>
  ({ tools, path }) => [tools.create(path(name), content)]
export const shell =
  (command: string): Step =>
  ({ tools }) => [tools.shell(command)]
export const tool =
  (name: string, input: object, server = "workspacejson"): Step =>
  ({ tools }) => [tools.mcp(server, name, input)]
export const subagent =
  (steps: ReadonlyArray<Step>, options: object = {}): Step =>
  ({ tools, promptFor }) => [tools.delegate(promptFor(steps), options)]
export const together =
  (...steps: ReadonlyArray<Step>): Step =>
  async (stage) =>
    (await Promise.all(steps.map((step) => step(stage)))).flat()
/** Something that happens outside the CLI just before the step. */
export const after =
  (action: () => unknown, step: Step): Step =>
  async (stage) => {
    await action()
    return step(stage)
  }

export interface Script {
  readonly prompt: string
  readonly steps: ReadonlyArray<Step>
  /** For each request, what had been added since the model last spoke. */
  readonly told: Array<string>
}

export interface Model {
  readonly url: string
  /** The main conversation, then each subagent's. */
  readonly scripts: ReadonlyArray<Script>
  readonly bodies: ReadonlyArray<unknown>
  readonly close: () => void
}

export const start = async ({ api, tools }: Cli, folder: string, steps: ReadonlyArray<Step>): Promise<Model> => {
  const main: Script = { prompt: "", steps, told: [] }
  const scripts = [main]
  const bodies: Array<unknown> = []
  const stage: Stage = {
    tools,
    path: (name) => Path.resolve(folder, name),
    promptFor: (steps) => {
      const prompt = `Do task ${randomUUID()}.`
      scripts.push({ prompt, steps, told: [] })
      return prompt
    },
  }

  const nextCalls = async ({ messages }: Request): Promise<ReadonlyArray<Call>> => {
    const spoken = messages.map(({ isModels }) => isModels)
    const opening = messages.slice(0, spoken.includes(true) ? spoken.indexOf(true) : undefined)
    const script = scripts.findLast(({ prompt }) => opening.some(({ text }) => text.includes(prompt))) ?? main
    const news = messages.slice(spoken.lastIndexOf(true) + 1)
    const step = script.steps[script.told.length] ?? finish
    script.told.push(news.map(({ text }) => text).join("\n"))
    const calls = await step(stage)
    return calls.length === 0 && script !== main && tools.report ? [tools.report] : calls
  }

  const server = Http.createServer(async (incoming, response) => {
    if (!api.route.test(incoming.url ?? "")) return void response.writeHead(404).end()
    const body = await json(incoming)
    const request = api.read(body)
    // A request without tools is for a title or a summary, and takes no step.
    if (request.offersTools) bodies.push(body)
    const calls = request.offersTools ? await nextCalls(request) : []
    const id = (): string => `id_${randomUUID().slice(0, 8)}`
    response.writeHead(200, { "content-type": "text/event-stream" })
    for (const event of api.stream(
      id(),
      calls.map((call) => ({ ...call, id: id() })),
    ))
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const address = server.address()
  if (typeof address !== "object" || address === null) throw new Error("the model has no port")
  return { url: `http://127.0.0.1:${address.port}`, scripts, bodies, close: () => server.close().closeAllConnections() }
}
