/**
 * JSON-RPC on standard input and output. The SDK's own transport closes at a 10 MiB request and drops an invalid one,
 * and either leaves the client waiting. This one answers both with an error, and goes on.
 */
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js"
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Limits from "../../domain/Limits.ts"
import * as LineSplitter from "./LineSplitter.ts"

const parse = (text: string): Result.Result<unknown, unknown> => Result.try(() => JSON.parse(text))

const write = (message: object): void => void process.stdout.write(`${JSON.stringify(message)}\n`)

const refuse = (id: unknown, code: ErrorCode, message: string): undefined => {
  write({ jsonrpc: "2.0", id: Predicate.isString(id) || Predicate.isNumber(id) ? id : null, error: { code, message } })
}

/** Finds the id of a request that is too long to parse. It stands before the first nested object, or after the last. */
const idAtEitherEnd = (head: string, tail: string): unknown => {
  const outside = `${head.split("{")[1]} ${tail.split("}").at(-2)}`
  return Result.getOrUndefined(parse(/"id"\s*:\s*(-?\d+|"[^"]*")/.exec(outside)?.[1] ?? ""))
}

/** Notifications and responses are never answered, even when they are invalid. */
const wantsNoAnswer = (json: Readonly<Record<string, unknown>>): boolean =>
  "method" in json ? !("id" in json) : "result" in json || "error" in json

/** The message on a line. If there is none, the sender has been told why. */
const read = (line: LineSplitter.InputLine): JSONRPCMessage | undefined => {
  if (line._tag === "TooLong") {
    const limit = Limits.inMebibytes(Limits.eventBytes)
    return refuse(idAtEitherEnd(line.head, line.tail), ErrorCode.InvalidRequest, `The request is over ${limit}.`)
  }
  const text = line.text.trim()
  if (text === "") return undefined
  const json = parse(text)
  if (Result.isFailure(json)) return refuse(null, ErrorCode.ParseError, "The request is not JSON.")
  const message = JSONRPCMessageSchema.safeParse(json.success)
  if (message.success) return message.data
  const fields = Predicate.isObject(json.success) ? json.success : {}
  const expected = 'one object with "jsonrpc": "2.0", an id, a method and, if any, an object of params'
  return wantsNoAnswer(fields) ? undefined : refuse(fields.id, ErrorCode.InvalidRequest, `A request is ${expected}.`)
}

export const onStandardStreams = (): Transport => {
  const { push, endLine } = LineSplitter.splitter(Limits.eventBytes, (line) => {
    const message = read(line)
    if (message !== undefined) transport.onmessage?.(message)
  })
  const transport: Transport = {
    // Standard input keeps the process alive. Calls in flight when it ends or fails still get their answers.
    start: async () => void process.stdin.on("data", push).on("end", endLine).on("error", endLine),
    send: async (message) => write(message),
    close: async () => {
      process.stdin.destroy()
      transport.onclose?.()
    },
  }
  return transport
}
