import * as Fs from "node:fs"
import { PROJECT } from "./support/Scratch.ts"
import { toolReference } from "./support/ToolReference.ts"

Fs.writeFileSync(`${PROJECT}/docs/mcp-tools.md`, toolReference())
