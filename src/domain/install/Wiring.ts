/** The text that an install should leave in one config, and the receipt that lets it be undone. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Editor from "../config/Editor.ts"
import * as Splice from "../config/Splice.ts"
import * as Values from "../config/Values.ts"
import type { Style } from "../json/Layout.ts"
import * as Text from "../Text.ts"
import type { Entries } from "./ConfigFile.ts"
import * as Found from "./Found.ts"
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

type Edits = ReadonlyArray<Extract<Values.Edit, { readonly value: unknown }>>

const setWhenAbsent = (data: Values.Table, defaults: NonNullable<Entries["defaults"]>): Edits =>
  defaults.flatMap(({ path, value }) => (Values.get(data, path) === undefined ? [{ op: "set", path, value }] : []))

const appendLacking = (data: Values.Table, lists: NonNullable<Entries["lists"]>): Edits =>
  lists.flatMap(({ path, items }) =>
    items.flatMap((value) =>
      Values.listAt(data, path).includes(value) ? [] : [{ op: "append", path, value } as const],
    ),
  )

/** What an earlier install added to these lists, and this one does not want. */
const outdated = (
  { receipt, digest }: Found.Found,
  lists: NonNullable<Entries["lists"]>,
): ReadonlyArray<Receipt.Added> =>
  receipt.added.filter((added) =>
    lists.some(({ path, items }) => Values.isSame(path, added.path) && !items.map(digest).includes(added.digest)),
  )

const replacedIn = (server: unknown, wanted: Values.Table): NonNullable<Receipt.Quoted["replaced"]> =>
  Object.fromEntries(
    Object.keys(wanted).flatMap((key) => {
      const value = Values.get(server, [key])
      return Schema.is(Schema.Json)(value) ? [[key, value]] : []
    }),
  )

/** `usual` is the layout for a JSON file that shows none of its own. */
export const install = (found: Found.Found, entries: Entries, usual?: Style): Result.Result<Wired, string> =>
  Result.gen(function* () {
    const { config, data, digest } = found
    const { hooks = [], defaults = [], lists = [] } = entries
    const unchanged: Wired = { text: found.text, receipt: found.receipt, changedHooks: [] }
    const [serverPath, present] = [Found.serverPath(config), Found.serverOf(found)]
    const isHandWritten = present !== undefined && !Found.hasOurServer(found)
    const server = isHandWritten && !config.adoptsServer ? undefined : entries.server
    if (server !== undefined && Values.get(present, ["url"]) !== undefined)
      return yield* Result.fail(`${Values.printKey(serverPath)} is a remote server; rename or remove it`)

    const hookEdits = Handlers.wire(data, config, hooks)
    const additions = [...appendLacking(data, lists), ...setWhenAbsent(data, defaults)]
    const withdrawn = outdated(found, lists)
    const serverEdits = Values.align(data, serverPath, server ?? {})
    const edits = [...serverEdits, ...hookEdits, ...additions, ...Found.withdraw(found, withdrawn, true)]
    if (edits.length === 0) return unchanged

    const before = found.text ?? ""
    const wasPredecessors = Found.isPredecessors(found)
    const required = Object.entries(config.required ?? {}).map(([key, value]) => ({ path: [key], value }))
    const { text, undo: undoOfEdits } = yield* Editor.apply(
      config.file,
      wasPredecessors && config.predecessor
        ? Editor.withoutComments(config.file, before, config.predecessor.comments)
        : before,
      [...setWhenAbsent(data, required), ...edits],
      usual,
    )
    const isNew = found.text === undefined
    const undo = isNew ? [Splice.between(text, "")] : undoOfEdits

    const isFirst = !wasPredecessors && !Found.isWired(found)
    const { undo: earlierUndo, ...earlier } = found.receipt
    const earlierSplices = earlierUndo?.digest === digest(before) ? earlierUndo.splices : isFirst ? [] : undefined
    const adopts = isFirst && isHandWritten && server !== undefined
    const added = additions.map(({ path, value }) => ({ path: path.map(String), digest: digest(value) }))
    const changedHooks = hooks
      .map(({ event }) => event)
      .filter((event) => hookEdits.some(({ path }) => path[1] === event))
    const settings = additions.filter(({ path }) => path[0] !== serverPath[0])
    const about = [
      serverEdits.length > 0 && `the ${Runtime.SERVER_NAME} MCP server`,
      changedHooks.length > 0 && `hooks for ${changedHooks.join(", ")}`,
      ...settings.map(({ path, value }) => `${Text.fileName(String(value))} in ${Values.printKey(path)}`),
      ...withdrawn.flatMap(({ path }) =>
        path[0] === serverPath[0] ? [] : `withdraws what it added to ${Values.printKey(path)}`,
      ),
      wasPredecessors && "takes over the original tool's install",
      adopts && "takes over a hand-written server block",
    ]
    return {
      text,
      receipt: {
        ...earlier,
        created: isFirst ? isNew : earlier.created || wasPredecessors,
        added: [
          ...earlier.added.filter((old) => !withdrawn.includes(old) && !added.some((each) => Values.isSame(each, old))),
          ...added,
        ],
        ...(adopts ? { replaced: replacedIn(present, server) } : {}),
        ...(earlierSplices ? { undo: { digest: digest(text), splices: [...undo, ...earlierSplices] } } : {}),
      },
      changedHooks,
      about: about.filter(Boolean).join("; "),
    }
  })
