/** The config text that an install or an uninstall should leave. */
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Editor from "../toml/Editor.ts"
import * as Values from "../toml/Values.ts"
import * as Entries from "./Entries.ts"
import type * as Receipt from "./Receipt.ts"

export interface Wanted {
  /** Undefined keeps the hooks as they are wired, or unwired. */
  readonly hook: Entries.HookMode | undefined
  readonly worktreeRoot: string | undefined
}

export interface Found {
  readonly text: string | undefined
  readonly receipt: Receipt.Receipt
  readonly hasLegacyRuntime: boolean
  readonly digest: (text: string) => string
}

type Changes = ReadonlyArray<Values.Change>

/** Makes each of these keys so, leaving alone those that already are. */
const align = (
  config: Values.Table,
  table: Values.TomlPath,
  wanted: Values.Table,
  keys = Object.keys(wanted),
): Changes =>
  keys.flatMap((key): Changes => {
    const [path, value] = [[...table, key], wanted[key]]
    const current = Values.get(config, path)
    if (value === undefined) return current === undefined ? [] : [{ op: "remove", path }]
    if (Values.isSame(current, value)) return []
    // Codex may have rewritten an inline table under a header of its own.
    return Values.isTable(current) && Values.isTable(value) ? align(config, path, value) : [{ op: "set", path, value }]
  })

/** From the last to the first, so that the indices hold. A group goes only with its last handler. */
const removeHandlers = (config: Values.Table, doomed: ReadonlyArray<Entries.FoundHandler>): Changes =>
  doomed.toReversed().flatMap(({ event, group, index, path }): Changes => {
    const groupPath = ["hooks", event, group]
    const fromGroup = doomed.filter((other) => other.event === event && other.group === group)
    if (fromGroup.length < Values.listAt(config, [...groupPath, "hooks"]).length) return [{ op: "remove", path }]
    return index === 0 ? [{ op: "remove", path: groupPath }] : []
  })

/** Trust is keyed by position, so ours are updated where they stand, and new groups go last. */
const wireHooks = (config: Values.Table, mode: Entries.HookMode): Changes =>
  Entries.EVENTS.flatMap((event): Changes => {
    const handler = Entries.handlerFor(event, mode)
    const matcher = event === "PreToolUse" ? { matcher: Entries.PATCH_MATCHER } : {}
    const [first, ...repeats] = Entries.handlersIn(config).filter((found) => found.event === event)
    if (first === undefined) return [{ op: "append", path: ["hooks", event], value: { ...matcher, hooks: [handler] } }]
    const groupPath = ["hooks", event, first.group]
    const isAlone = Values.listAt(config, [...groupPath, "hooks"]).length === 1
    return [
      ...removeHandlers(config, repeats),
      ...align(config, first.path, handler, [...Entries.HANDLER_KEYS]),
      ...(isAlone ? align(config, groupPath, matcher) : []),
    ]
  })

const isLegacy = (config: Values.Table, { text = "", hasLegacyRuntime }: Found): boolean =>
  Entries.handlersIn(config).some(({ owner }) => owner === "legacy") ||
  (Entries.hasLegacyServer(config) && (hasLegacyRuntime || text.search(Entries.LEGACY_COMMENTS) >= 0))

const VARIABLES_PATH = [...Entries.SERVER_PATH, "env_vars"]

export interface Wired {
  readonly text: string
  readonly receipt: Receipt.Receipt
  readonly hook: Entries.HookMode | undefined
  readonly tookOver: "the original tool's install" | "a hand-written server block" | undefined
}

export const install = (found: Found, wanted: Wanted): Result.Result<Wired, string> =>
  Result.gen(function* () {
    const before = found.text ?? ""
    const config = yield* Values.parse(before)
    const server = Values.get(config, Entries.SERVER_PATH)
    if (Values.get(server, ["url"]) !== undefined)
      return yield* Result.fail(`${Values.printKey(Entries.SERVER_PATH)} is a remote server; rename or remove it`)

    const hook = wanted.hook ?? Entries.hookModeIn(config)
    const lacking = (path: Values.TomlPath, items: ReadonlyArray<string>): ReadonlyArray<string> =>
      items.filter((item) => !Values.listAt(config, path).includes(item))
    const roots = lacking(Entries.ROOTS_PATH, wanted.worktreeRoot === undefined ? [] : [wanted.worktreeRoot])
    const variables = lacking(VARIABLES_PATH, hook === "resident" ? Entries.RESIDENT_VARIABLES : [])
    const addsDocBytes = wanted.worktreeRoot !== undefined && Values.get(config, Entries.DOC_BYTES_PATH) === undefined
    const wasLegacy = isLegacy(config, found)
    const { text, undo } = yield* Editor.apply(
      wasLegacy ? Editor.withoutComments(before, Entries.LEGACY_COMMENTS) : before,
      [
        ...align(config, Entries.SERVER_PATH, Entries.SERVER),
        ...variables.map((value) => ({ op: "append", path: VARIABLES_PATH, value }) as const),
        ...(hook === undefined ? [] : wireHooks(config, hook)),
        ...roots.map((value) => ({ op: "append", path: Entries.ROOTS_PATH, value }) as const),
        ...(addsDocBytes ? [{ op: "set", path: Entries.DOC_BYTES_PATH, value: Entries.DOC_BYTES } as const] : []),
      ],
    )
    if (text === before) return { text, receipt: found.receipt, hook, tookOver: undefined }

    const isFirst = !wasLegacy && !Entries.hasOurServer(config) && Entries.handlersIn(config).length === 0
    const { undo: earlierUndo, ...earlier } = found.receipt
    const earlierSplices = isFirst ? [] : earlierUndo?.digest === found.digest(before) ? earlierUndo.splices : undefined
    const adopts = isFirst && Values.isTable(server)
    const replaced = Object.keys(Entries.SERVER).flatMap((key) => {
      const value = Values.get(server, [key])
      return Schema.is(Schema.Json)(value) ? [[key, value] as const] : []
    })
    const receipt: Receipt.Receipt = {
      ...earlier,
      createdConfig: isFirst ? found.text === undefined : earlier.createdConfig || wasLegacy,
      addedDocBytes: earlier.addedDocBytes || addsDocBytes,
      addedRoots: [...new Set([...earlier.addedRoots, ...roots])],
      addedVariables: [...new Set([...earlier.addedVariables, ...variables])],
      ...(adopts ? { adoptedServer: Object.fromEntries(replaced) } : {}),
      ...(earlierSplices ? { undo: { digest: found.digest(text), splices: [...undo, ...earlierSplices] } } : {}),
    }
    return {
      text,
      receipt,
      hook,
      tookOver: wasLegacy ? "the original tool's install" : adopts ? "a hand-written server block" : undefined,
    }
  })

const removeFrom = (config: Values.Table, path: Values.TomlPath, items: ReadonlyArray<unknown>): Changes => {
  const list = Values.listAt(config, path)
  const indices = list.flatMap((item, index) => (items.includes(item) ? [index] : []))
  if (indices.length === 0) return []
  if (indices.length < list.length) return indices.reverse().map((index) => ({ op: "remove", path: [...path, index] }))
  const isOnlyKey = Object.keys(Values.get(config, path.slice(0, -1)) ?? {}).length === 1
  return [{ op: "remove", path: isOnlyKey ? path.slice(0, -1) : path }]
}

const removeByContent = (
  config: Values.Table,
  { adoptedServer, ...receipt }: Receipt.Receipt,
  wasLegacy: boolean,
): Changes => {
  const server: Changes = adoptedServer
    ? [
        ...align(config, Entries.SERVER_PATH, adoptedServer, Object.keys(Entries.SERVER)),
        ...removeFrom(config, VARIABLES_PATH, receipt.addedVariables),
      ]
    : [{ op: "remove", path: Entries.SERVER_PATH }]
  const hasOurDocBytes = receipt.addedDocBytes && Values.get(config, Entries.DOC_BYTES_PATH) === Entries.DOC_BYTES
  return [
    ...removeFrom(config, Entries.ROOTS_PATH, receipt.addedRoots),
    ...removeHandlers(config, Entries.handlersIn(config)),
    ...(Entries.hasOurServer(config) || (wasLegacy && Entries.hasLegacyServer(config)) ? server : []),
    ...(hasOurDocBytes ? [{ op: "remove", path: Entries.DOC_BYTES_PATH } as const] : []),
  ]
}

/** The user's own keys on a server that an uninstall removes, as lines of TOML. Codex rejects a server with no command. */
export const droppedSettings = ({ text = "", receipt }: Found): ReadonlyArray<string> => {
  const config = Result.getOrElse(Values.parse(text), () => ({}))
  if (receipt.adoptedServer || !Entries.hasOurServer(config)) return []
  const hasOwnVariables = Values.listAt(config, VARIABLES_PATH).some(
    (name) => !receipt.addedVariables.includes(String(name)),
  )
  return Object.entries(Values.get(config, Entries.SERVER_PATH) ?? {})
    .filter(([key]) => !(key in Entries.SERVER) && (key !== VARIABLES_PATH.at(-1) || hasOwnVariables))
    .map(([key, value]) => `${Values.printKey([key])} = ${Values.printValue(value)}`)
}

/** The text to leave, or undefined if the file should go. */
export const uninstall = (found: Found): Result.Result<string | undefined, string> =>
  Result.gen(function* () {
    const { text: before, receipt } = found
    if (before === undefined) return undefined
    const config = yield* Values.parse(before)
    const wasLegacy = isLegacy(config, found)
    const changes = removeByContent(config, receipt, wasLegacy)
    const byContent = (yield* Editor.apply(Editor.withoutComments(before, Entries.LEGACY_COMMENTS), changes)).text
    const exact =
      receipt.undo?.digest === found.digest(before) ? Editor.splice(before, receipt.undo.splices) : undefined
    // A receipt is a file that anyone can edit, so it may choose the layout but never the data.
    const agrees =
      exact !== undefined && Values.isSame(Result.getOrUndefined(Values.parse(exact)), yield* Values.parse(byContent))
    const text = agrees ? exact : byContent
    const isOurs = agrees ? receipt.createdConfig : changes.length > 0
    return isOurs && text.trim() === "" ? undefined : text
  })
