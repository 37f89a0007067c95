/** The only file that knows the MCP SDK. */
import { fileURLToPath } from "node:url"
import { Server } from "@modelcontextprotocol/sdk/server/index.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Product from "../../domain/Product.ts"
import { INSTRUCTIONS, TOOLS } from "./Catalogue.ts"
import noValidator from "./NoValidator.ts"
import { jsonSchema } from "./Tool.ts"

export interface Call {
  readonly name: string
  readonly input: Readonly<Record<string, unknown>>
  /** Where the Codex session runs. A plugin's server starts somewhere else. */
  readonly sessionFolder: string | undefined
}

export interface Outcome {
  readonly text: string | undefined
  readonly structured?: object
  readonly isError?: boolean
}

const SANDBOX_STATE = "codex/sandbox-state-meta"
const hasSandboxCwd = Schema.is(Schema.Struct({ sandboxCwd: Schema.String }))
const hasWorkspaces = Schema.is(Schema.Struct({ workspaces: Schema.Record(Schema.String, Schema.Unknown) }))

const sessionFolderIn = (meta: Readonly<Record<string, unknown>> = {}): string | undefined => {
  const [state, turn] = [meta[SANDBOX_STATE], meta["x-codex-turn-metadata"]]
  if (hasSandboxCwd(state))
    return state.sandboxCwd.startsWith("file:") ? fileURLToPath(state.sandboxCwd) : state.sandboxCwd
  return hasWorkspaces(turn) ? Object.keys(turn.workspaces)[0] : undefined
}

const toResult = ({ text, structured, isError }: Outcome): CallToolResult => ({
  content: text === undefined ? [] : [{ type: "text", text }],
  ...(structured === undefined ? {} : { structuredContent: { ...structured } }),
  ...(isError ? { isError } : {}),
})

/** Starts serving on standard input and output. */
export const serve = Effect.fnUntraced(function* (handle: (call: Call) => Effect.Effect<Outcome>) {
  const server = new Server(
    { name: "workspacejson-codex-mcp", version: Product.version },
    {
      capabilities: { tools: {}, experimental: { [SANDBOX_STATE]: {} } },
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
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const call = { name: params.name, input: params.arguments ?? {}, sessionFolder: sessionFolderIn(params._meta) }
    return Effect.runPromise(Effect.map(handle(call), toResult), { signal })
  })
  yield* Effect.promise(() => server.connect(new StdioServerTransport()))
  // Standard input keeps the process alive; calls in flight when it closes still get their answers.
  process.stdout.on("error", () => server.close())
  for (const signal of ["SIGTERM", "SIGINT"])
    process.once(signal, () => server.close().then(() => process.stdin.destroy()))
})
