/** `wjson server` serves the MCP tools. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Runtime from "../../../domain/install/Runtime.ts"
import { launch } from "../../Launch.ts"

export const server = Command.make("server", {}, () => Effect.sync(() => launch(Runtime.SERVER, []))).pipe(
  Command.withDescription("Serve the MCP tools on standard input and output"),
)
