/** The text that an install should leave in one config, and the receipt that lets it be undone. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Editor from "../config/Editor.ts"
import * as Splice from "../config/Splice.ts"
import * as Values from "../config/Values.ts"
import type { Style } from "../json/Layout.ts"
import * as Text from "../Text.ts"
import type { WantedEntries } from "./ConfigFile.ts"
import * as FoundConfig from "./FoundConfig.ts"
import * as Handlers from "./Handlers.ts"
import type * as Receipt from "./Receipt.ts"
import * as Runtime from "./Runtime.ts"

export interface Wired {
  /** Undefined if there is no file, and nothing to put in one. */
  readonly text: string | undefined
  readonly receipt: Receipt.ForFile
  /** The events whose hooks are new or different. */
  readonly changedHooks: ReadonlyArray<string>
  /** What changed, in words. */
  readonly about?: string
}

type Edits = ReadonlyArray<Extract<Values.DataEdit, { readonly value: unknown }>>

const setWhenAbsent = (data: Values.Table, defaults: NonNullable<WantedEntries["defaults"]>): Edits =>
  defaults.flatMap(({ path, value }) => (Values.get(data, path) === undefined ? [{ op: "set", path, value }] : []))

const appendLacking = (data: Values.Table, lists: NonNullable<WantedEntries["lists"]>): Edits =>
  lists.flatMap(({ path, items }) =>
    items.flatMap((value) =>
      Values.listAt(data, path).includes(value) ? [] : [{ op: "append", path, value } as const],
    ),
  )

/** What an earlier install added to these lists, and this one does not want. */
const outdated = (
  { receipt, digest }: FoundConfig.FoundConfig,
  lists: NonNullable<WantedEntries["lists"]>,
): ReadonlyArray<Receipt.Added> =>
  receipt.added.filter((added) =>
    lists.some(({ path, items }) => Values.isSame(path, added.path) && !items.map(digest).includes(added.digest)),
  )

/** The present values of the server's keys that we are about to overwrite. */
const replacedIn = (server: unknown, wanted: Values.Table): NonNullable<Receipt.Quoted["replaced"]> =>
  Object.fromEntries(
    Object.keys(wanted).flatMap((key) => {
      const value = Values.get(server, [key])
      return Schema.is(Schema.Json)(value) ? [[key, value]] : []
    }),
  )

/** The edits that one config needs, by their purpose. */
interface NeededEdits {
  readonly server: ReadonlyArray<Values.DataEdit>
  readonly hooks: ReadonlyArray<Values.DataEdit>
  /** Settings and list items that are absent. */
  readonly additions: Edits
  readonly withdrawn: ReadonlyArray<Receipt.Added>
  /** Our server's keys, if they take over an entry that the user wrote. */
  readonly adoptedWith: Values.Table | undefined
}

const isFirstInstall = (found: FoundConfig.FoundConfig): boolean =>
  !FoundConfig.isPredecessors(found) && !FoundConfig.isWired(found)

const neededEdits = (found: FoundConfig.FoundConfig, entries: WantedEntries): Result.Result<NeededEdits, string> => {
  const { config, data } = found
  const { hooks = [], defaults = [], lists = [] } = entries
  const serverPath = FoundConfig.serverPath(config)
  const present = FoundConfig.serverOf(found)
  const isHandWritten = present !== undefined && !FoundConfig.hasOurServer(found)
  const server = isHandWritten && !config.adoptsServer ? undefined : entries.server
  if (server !== undefined && Values.get(present, ["url"]) !== undefined)
    return Result.fail(`${Values.printKey(serverPath)} is a remote server; rename or remove it`)
  return Result.succeed({
    server: Values.align(data, serverPath, server ?? {}),
    hooks: Handlers.wire(data, config, hooks),
    additions: [...appendLacking(data, lists), ...setWhenAbsent(data, defaults)],
    withdrawn: outdated(found, lists),
    adoptedWith: isHandWritten && isFirstInstall(found) ? server : undefined,
  })
}

/**
 * The receipt after these edits. It can restore the user's exact bytes only if this is the first install, or if the
 * config has not been edited since the last one.
 */
const receiptAfter = (
  found: FoundConfig.FoundConfig,
  needed: NeededEdits,
  edited: Editor.EditedConfig,
): Receipt.ForFile => {
  const { digest } = found
  const { additions, withdrawn, adoptedWith } = needed
  const { undo: earlierUndo, ...earlier } = found.receipt
  const isFirst = isFirstInstall(found)
  const isNew = found.text === undefined
  const splices = isNew ? [Splice.between(edited.text, "")] : edited.undo
  const earlierSplices =
    earlierUndo?.digest === digest(found.text ?? "") ? earlierUndo.splices : isFirst ? [] : undefined
  const added = additions.map(({ path, value }) => ({ path: path.map(String), digest: digest(value) }))
  return {
    ...earlier,
    created: isFirst ? isNew : earlier.created || FoundConfig.isPredecessors(found),
    added: [
      ...earlier.added.filter((old) => !withdrawn.includes(old) && !added.some((each) => Values.isSame(each, old))),
      ...added,
    ],
    ...(adoptedWith ? { replaced: replacedIn(FoundConfig.serverOf(found), adoptedWith) } : {}),
    ...(earlierSplices ? { undo: { digest: digest(edited.text), splices: [...splices, ...earlierSplices] } } : {}),
  }
}

const describe = (found: FoundConfig.FoundConfig, needed: NeededEdits, changedHooks: ReadonlyArray<string>): string => {
  const [serversKey] = FoundConfig.serverPath(found.config)
  const isOutsideServer = ({ path }: { readonly path: Values.DataPath }): boolean => path[0] !== serversKey
  return [
    needed.server.length > 0 && `the ${Runtime.SERVER_NAME} MCP server`,
    changedHooks.length > 0 && `hooks for ${changedHooks.join(", ")}`,
    ...needed.additions
      .filter(isOutsideServer)
      .map(({ path, value }) => `${Text.fileName(String(value))} in ${Values.printKey(path)}`),
    ...needed.withdrawn
      .filter(isOutsideServer)
      .map(({ path }) => `withdraws what it added to ${Values.printKey(path)}`),
    FoundConfig.isPredecessors(found) && "takes over the original tool's install",
    needed.adoptedWith && "takes over a hand-written server block",
  ]
    .filter(Boolean)
    .join("; ")
}

/** Puts the wanted entries in a config's text. `usual` is the layout for a JSON file that shows none of its own. */
export const install = (
  found: FoundConfig.FoundConfig,
  entries: WantedEntries,
  usual?: Style,
): Result.Result<Wired, string> =>
  Result.gen(function* () {
    const { config, data } = found
    const needed = yield* neededEdits(found, entries)
    const withdrawals = FoundConfig.withdraw(found, needed.withdrawn, true)
    const edits = [...needed.server, ...needed.hooks, ...needed.additions, ...withdrawals]
    if (edits.length === 0) return { text: found.text, receipt: found.receipt, changedHooks: [] }

    const before = found.text ?? ""
    const required = Object.entries(config.required ?? {}).map(([key, value]) => ({ path: [key], value }))
    const edited = yield* Editor.apply(
      config.file,
      config.predecessor && FoundConfig.isPredecessors(found)
        ? Editor.withoutComments(config.file, before, config.predecessor.comments)
        : before,
      [...setWhenAbsent(data, required), ...edits],
      usual,
    )
    const changedHooks = (entries.hooks ?? [])
      .map(({ event }) => event)
      .filter((event) => needed.hooks.some(({ path }) => path[1] === event))
    return {
      text: edited.text,
      receipt: receiptAfter(found, needed, edited),
      changedHooks,
      about: describe(found, needed, changedHooks),
    }
  })
