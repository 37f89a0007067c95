/** The MCP requests that the server answers. Only this file and its transport know the SDK. */
import { Server } from "@modelcontextprotocol/sdk/server/index.js"
import {
  CallToolRequestParamsSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js"
import * as Effect from "effect/Effect"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import * as Clients from "../../hosts/Clients.ts"
import noValidator from "./NoValidator.ts"
import { jsonSchema } from "./Tool.ts"
import { INSTRUCTIONS, TOOLS } from "./ToolList.ts"
import * as Transport from "./Transport.ts"

export interface Call {
  readonly name: string
  readonly input: Readonly<Record<string, unknown>>
  /** Where the session runs, if the host says. Otherwise it is where the server started. */
  readonly sessionFolder: string | undefined
}

export interface CallOutcome {
  readonly text: string | undefined
  readonly structured?: object
  readonly isError?: boolean
}

const toResult = ({ text, structured, isError }: CallOutcome): CallToolResult => ({
  content: text === undefined ? [] : [{ type: "text", text }],
  ...(structured === undefined ? {} : { structuredContent: { ...structured } }),
  ...(isError ? { isError } : {}),
})

/** Starts serving on standard input and output. `handle` gives undefined for a tool that does not exist. */
export const serve = Effect.fnUntraced(function* (handle: (call: Call) => Effect.Effect<CallOutcome> | undefined) {
  const server = new Server(
    { name: "workspacejson-codex-mcp", version: Product.version },
    {
      capabilities: { tools: {}, experimental: Clients.CAPABILITIES },
      instructions: INSTRUCTIONS,
      jsonSchemaValidator: noValidator,
    },
  )
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.map(({ name, title, description, input, output }) => ({
      name,
      title,
      description,
      inputSchema: jsonSchema(input),
      outputSchema: jsonSchema(output),
      annotations: { readOnlyHint: true, idempotentHint: true, destructiveHint: false, openWorldHint: false },
    })),
  }))
  // A handler that is registered for tool calls has each request validated three times over, which costs a resident
  // check a tenth of its time. The fallback gets the request as it came.
  server.fallbackRequestHandler = async ({ method, params }, { signal }) => {
    if (method !== "tools/call") throw new McpError(ErrorCode.MethodNotFound, "Method not found")
    const { data, error } = CallToolRequestParamsSchema.safeParse(params)
    if (data === undefined) throw new McpError(ErrorCode.InvalidParams, `Invalid tools/call request: ${error.message}`)
    const { name, arguments: input = {}, _meta } = data
    const outcome = handle({ name, input, sessionFolder: Clients.sessionFolderIn(_meta) })
    if (outcome === undefined) throw new McpError(ErrorCode.InvalidParams, `Unknown tool ${Text.quote(name)}.`)
    return Effect.runPromise(Effect.map(outcome, toResult), { signal })
  }
  yield* Effect.promise(() => server.connect(Transport.onStandardStreams()))
  process.stdout.on("error", () => server.close())
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => server.close())
})
