/** What install found, so that uninstall can put it back. It holds nothing that differs between clones. */
import * as Schema from "effect/Schema"

export const FILE = "install.json"

const Splice = Schema.Tuple([Schema.Int, Schema.Int, Schema.String])

export const Receipt = Schema.Struct({
  format: Schema.Literal(1),
  createdConfig: Schema.Boolean,
  addedDocBytes: Schema.Boolean,
  addedRoots: Schema.Array(Schema.String),
  addedVariables: Schema.Array(Schema.String),
  /** The values that we replaced in a hand-written server block. */
  adoptedServer: Schema.optionalKey(Schema.Record(Schema.String, Schema.Json)),
  /** Gives back the original bytes, for as long as the config still has this digest. */
  undo: Schema.optionalKey(Schema.Struct({ digest: Schema.String, splices: Schema.Array(Splice) })),
})
export type Receipt = typeof Receipt.Type

export const NONE: Receipt = {
  format: 1,
  createdConfig: false,
  addedDocBytes: false,
  addedRoots: [],
  addedVariables: [],
}

export const print = (receipt: Receipt): string =>
  `{\n${Object.entries(receipt)
    .map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`)
    .join(",\n")}\n}\n`
