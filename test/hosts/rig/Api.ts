/** The three model APIs that the CLIs speak, reduced to what a scripted model needs. */
import * as Schema from "effect/Schema"

export interface Message {
  readonly isModels: boolean
  readonly text: string
}

export interface Request {
  readonly offersTools: boolean
  readonly messages: ReadonlyArray<Message>
}

/** A string as input is a call of a free-text tool. */
export interface ToolCall {
  readonly id: string
  readonly name: string
  readonly input: object | string
}

export interface Api {
  readonly route: RegExp
  readonly read: (body: unknown) => Request
  /** The events of a message that makes these calls or, with none, says that it is done. */
  readonly stream: (id: string, calls: ReadonlyArray<ToolCall>) => ReadonlyArray<object>
}

const TEXT_FIELDS = ["text", "content", "parts", "functionResponse", "response", "output", "error"]

/** All three APIs nest a message's text under the same few fields. */
const textIn = (value: unknown): string => {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value : ""
  const inner = Array.isArray(value) ? value : TEXT_FIELDS.map((field) => Reflect.get(value, field))
  return inner.map(textIn).filter(Boolean).join("\n")
}

const Objects = Schema.Array(Schema.Record(Schema.String, Schema.Unknown))
const decodeBody = Schema.decodeUnknownSync(
  Schema.Struct({
    tools: Schema.optionalKey(Objects),
    messages: Schema.optionalKey(Objects),
    contents: Schema.optionalKey(Objects),
  }),
)

const read = (body: unknown): Request => {
  const { tools = [], messages = [], contents = [] } = decodeBody(body)
  return {
    offersTools: tools.some(({ functionDeclarations: listed }) => !Array.isArray(listed) || listed.length > 0),
    messages: [...messages, ...contents].map((message) => ({
      isModels: message.role === "assistant" || message.role === "model",
      text: textIn(message),
    })),
  }
}

export const anthropic: Api = {
  route: /\/v1\/messages(\?|$)/,
  read,
  stream: (id, calls) => {
    const usage = { input_tokens: 1, output_tokens: 1 }
    const blocks = calls.map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ])
    const done = [
      { type: "text", text: "" },
      { type: "text_delta", text: "done" },
    ]
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "test", content: [], usage } },
      ...(calls.length > 0 ? blocks : [done]).flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]
  },
}

export const google: Api = {
  route: /:streamGenerateContent/,
  read,
  stream: (_, calls) => {
    const parts = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }))
    const content = { role: "model", parts: calls.length > 0 ? parts : [{ text: "done" }] }
    return [{ candidates: [{ content, finishReason: "STOP" }] }]
  },
}

export const openAi: Api = {
  route: /\/chat\/completions$/,
  read,
  stream: (id, calls) => {
    const tool_calls = calls.map(({ id, name, input }, index) => ({
      id,
      index,
      ...(typeof input === "string"
        ? { type: "custom", custom: { name, input } }
        : { type: "function", function: { name, arguments: JSON.stringify(input) } }),
    }))
    const choices = [
      { delta: { role: "assistant", ...(calls.length > 0 ? { tool_calls } : { content: "done" }) } },
      { delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" },
    ]
    return choices.map((choice) => ({
      id,
      object: "chat.completion.chunk",
      model: "test",
      choices: [{ index: 0, ...choice }],
    }))
  },
}
