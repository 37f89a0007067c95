/** What an install did to each config, so that removal can put it back. */
import * as Schema from "effect/Schema"

/** Not named .json: no layout of JSON passes the defaults of both Prettier and Biome. */
export const FILE = "install.receipt"

/** Splices that restore a config's original bytes. They apply only to a text with this digest. */
export const Undo = Schema.Struct({
  digest: Schema.String,
  splices: Schema.Array(Schema.Tuple([Schema.Int, Schema.Int, Schema.String])),
})

/** The parts that quote the user's own config. */
export const Quoted = Schema.Struct({
  /** The values that we replaced in a hand-written server entry. */
  replaced: Schema.optionalKey(Schema.Record(Schema.String, Schema.Json)),
  /** Restores the original bytes, unless the config has been edited since. */
  undo: Schema.optionalKey(Undo),
})
export type Quoted = typeof Quoted.Type

/** A value that we set at `path`, or added to the list there. It may be a path itself, so only its digest is kept. */
const Added = Schema.Struct({ path: Schema.Array(Schema.String), digest: Schema.String })
export type Added = typeof Added.Type

/** What an install did to one config. */
const ForFile = Schema.Struct({
  created: Schema.Boolean,
  added: Schema.Array(Added),
  ...Quoted.fields,
  /** If the quoted parts name a path, they are not committed. This is the name of the local file that holds them. */
  keptApart: Schema.optionalKey(Schema.String.check(Schema.isPattern(/^[0-9a-f]{64}$/))),
})
export type ForFile = typeof ForFile.Type

export const UNTOUCHED: ForFile = { created: false, added: [] }

/** A plugin that `setup` installed. `originals` holds the earlier text of each file that the host rewrote for it. */
const ForPlugin = Schema.Struct({ originals: Schema.Record(Schema.String, Schema.NullOr(Schema.String)) })
export type ForPlugin = typeof ForPlugin.Type

export const Receipt = Schema.Struct({
  format: Schema.Literal(2),
  hosts: Schema.Array(Schema.String),
  /** By each config's path from the site's root. */
  files: Schema.Record(Schema.String, ForFile),
  plugins: Schema.optionalKey(Schema.Record(Schema.String, ForPlugin)),
  /** The folders that `setup` made. */
  folders: Schema.optionalKey(Schema.Array(Schema.String)),
})
export type Receipt = typeof Receipt.Type

export const NONE: Receipt = { format: 2, hosts: [], files: {} }

const ABSOLUTE_PATH = /(^|["'\s=#:])(~?\/+|[A-Za-z]:\\+)[\w.-]+[/\\"']/

/** Whether the quoted text has an absolute path in it. A file that a team commits must name no one's folders. */
export const namesAPath = ({ replaced, undo }: Quoted): boolean =>
  [JSON.stringify(replaced ?? {}), ...(undo?.splices ?? []).map(([, , text]) => text)].some((text) =>
    ABSOLUTE_PATH.test(text),
  )

/** One line for each config, so that a change to one host's wiring is a small diff. */
export const print = ({ files, ...rest }: Receipt): string => {
  const lines = Object.entries(files).map(([name, entry]) => `\n  ${JSON.stringify(name)}: ${JSON.stringify(entry)}`)
  return `${JSON.stringify(rest).slice(0, -1)},"files":{${lines.join(",")}\n}}\n`
}
