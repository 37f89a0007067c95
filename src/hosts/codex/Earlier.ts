/** What came before: the install of @workspacejson/codex-mcp, and the receipt of our first release. */
import * as Path from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Values from "../../domain/config/Values.ts"
import type { ConfigFile, Predecessor } from "../../domain/install/ConfigFile.ts"
import * as Receipt from "../../domain/install/Receipt.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Key from "../../domain/Key.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Grant from "./Grant.ts"

export const predecessorIn = (checkout: string): Predecessor => ({
  ownsHandler: ({ command }) => /workspacejson-codex-mcp[\\/].*pre-edit-check/.test(String(command)),
  ownsServer: (server) => Values.listAt(server, ["args"]).join(" ").includes("@workspacejson/codex-mcp"),
  comments: /^[ \t]*# workspacejson-codex-mcp (managed MCP block|PreToolUse hook).*(\r?\n)?/gm,
  runtime: {
    folder: Path.join(Folders.projectFolder(checkout), "workspacejson-codex-mcp"),
    mark: ".workspacejson-codex-mcp-owned",
  },
})

const FirstReceipt = Schema.Struct({
  format: Schema.Literal(1),
  createdConfig: Schema.Boolean,
  addedDocBytes: Schema.Boolean,
  addedRoots: Schema.Array(Schema.String),
  addedVariables: Schema.Array(Schema.String),
  adoptedServer: Receipt.Quoted.fields.replaced,
  undo: Receipt.Quoted.fields.undo,
})

export const receiptIn = (checkout: string): NonNullable<ConfigFile["earlierReceipt"]> => ({
  file: Key.toHost(checkout, `${Runtime.FOLDER}/install.json`),
  read: (json, digest) => {
    const first = Option.getOrUndefined(Schema.decodeUnknownOption(FirstReceipt)(json))
    if (first === undefined) return undefined
    const added = (path: Values.DataPath, values: ReadonlyArray<unknown>): ReadonlyArray<Receipt.Added> =>
      values.map((value) => ({ path: path.map(String), digest: digest(value) }))
    return {
      created: first.createdConfig,
      added: [
        ...added([...Entries.SERVER_PATH, "env_vars"], first.addedVariables),
        ...added(Grant.ROOTS_PATH, first.addedRoots),
        ...added(Grant.DOC_BYTES.path, first.addedDocBytes ? [Grant.DOC_BYTES.value] : []),
      ],
      ...(first.adoptedServer && { replaced: first.adoptedServer }),
      ...(first.undo && { undo: first.undo }),
    }
  },
})
