/**
 * Reads a site's receipt, and plans writing it. A project's receipt is committed, so any part of it that would quote
 * one of this machine's paths goes in a file of its own, in the user's data folder.
 */
import { createHash } from "node:crypto"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { ConfigFile } from "../../domain/install/ConfigFile.ts"
import * as Receipt from "../../domain/install/Receipt.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { SETUP_FILE, Settings } from "../system/Settings.ts"
import * as Step from "./Step.ts"

export const digest = (value: unknown): string =>
  createHash("sha256")
    .update(
      Predicate.isString(value)
        ? value
        : JSON.stringify(value, (_, each) => (Predicate.isBigInt(each) ? `${each}` : each)),
    )
    .digest("hex")

const fileAt = ({ scope, root }: Site): Effect.Effect<string, never, Settings> =>
  Settings.useSync(({ dataFolder }) =>
    scope === "user" ? Path.join(dataFolder(), SETUP_FILE) : Key.toHost(root, `${Runtime.FOLDER}/${Receipt.FILE}`),
  )

const apartFile = (name: string): Effect.Effect<string, never, Settings> =>
  Settings.useSync(({ dataFolder }) => Path.join(dataFolder(), "receipts", `${name}.json`))

/**
 * Reads a JSON file. Undefined if it is absent or unusable, which is no error: our entries can still be recognised by
 * their content.
 */
const readAs = <A>(file: string, schema: Schema.Codec<A>): Effect.Effect<A | undefined, never, Disk> =>
  Disk.use((disk) => orAbsent(disk.readText(file))).pipe(
    Effect.flatMap((text) =>
      text === undefined ? Effect.undefined : Schema.decodeUnknownEffect(Schema.fromJsonString(schema))(text),
    ),
    Effect.catchTag(["DiskError", "SchemaError"], Log.noting(file, undefined)),
  )

export const read = (site: Site): Effect.Effect<Receipt.Receipt, never, Disk | Settings> =>
  Effect.flatMap(fileAt(site), (file) => Effect.map(readAs(file, Receipt.Receipt), (found) => found ?? Receipt.NONE))

export const nameOf = ({ root }: Site, { file }: ConfigFile): string => Key.relativeTo(root, file)

/**
 * What was done to one config, from the receipt or else from an earlier release's. It includes any parts that are
 * stored in the user's data folder.
 */
export const forFile = Effect.fn("Receipts.forFile")(function* (
  site: Site,
  receipt: Receipt.Receipt,
  config: ConfigFile,
): Effect.fn.Return<Receipt.ForFile, never, Disk | Settings> {
  const { earlierReceipt } = config
  const earlier = earlierReceipt?.read(yield* readAs(earlierReceipt.file, Schema.Unknown), digest)
  const entry = receipt.files[nameOf(site, config)] ?? earlier ?? Receipt.UNTOUCHED
  const { keptApart, ...rest } = entry
  const quoted = keptApart && (yield* readAs(yield* apartFile(keptApart), Receipt.Quoted))
  return quoted ? { ...rest, ...quoted } : entry
})

/** The steps that store this receipt or, given none, remove the site's. */
export const steps = Effect.fn("Receipts.steps")(function* (site: Site, receipt: Receipt.Receipt | undefined) {
  const apart: Array<Step.FileStep> = []
  const files: Record<string, Receipt.ForFile> = {}
  for (const [name, entry] of Object.entries(receipt?.files ?? {})) {
    const { created, added, replaced, undo, keptApart } = entry
    const quoted = { ...(replaced && { replaced }), ...(undo && { undo }) }
    const staysHere = site.scope === "project" && Receipt.namesAPath(quoted)
    files[name] = staysHere
      ? { created, added, keptApart: digest(quoted) }
      : { created, added, ...quoted, ...(keptApart && { keptApart }) }
    if (staysHere)
      apart.push({
        ...(yield* Step.ownFile("receipt", yield* apartFile(digest(quoted)), JSON.stringify(quoted))),
        isPrivate: true,
      })
  }
  const own = yield* Step.ownFile("receipt", yield* fileAt(site), receipt && Receipt.print({ ...receipt, files }))
  return [...apart, { ...own, isPrivate: site.scope === "user" }]
})
