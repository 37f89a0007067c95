/** A config as the installer finds it, and what in it is ours. */
import * as Values from "../config/Values.ts"
import * as Bootstrap from "./Bootstrap.ts"
import type { ConfigFile } from "./ConfigFile.ts"
import * as Handlers from "./Handlers.ts"
import type * as Receipt from "./Receipt.ts"
import * as Runtime from "./Runtime.ts"

export interface Found {
  readonly config: ConfigFile
  /** Undefined if there is no such file. */
  readonly text: string | undefined
  /** Empty if the text cannot be read. */
  readonly data: Values.Table
  readonly receipt: Receipt.ForFile
  readonly hasPredecessorRuntime: boolean
  /** Of a text as it is, and of any other value as JSON. */
  readonly digest: (value: unknown) => string
}

export const serverPath = ({ serversKey = "mcpServers" }: ConfigFile): ReadonlyArray<string> => [
  serversKey,
  Runtime.SERVER_NAME,
]

/** The server under our name, whoever wrote it. */
export const serverOf = ({ config, data }: Found): unknown => Values.get(data, serverPath(config))

export const hasOurServer = (found: Found): boolean => Bootstrap.isIn(serverOf(found))

export const handlersOf = ({ config, data }: Found): ReadonlyArray<Handlers.Found> => Handlers.oursIn(data, config)

export const isWired = (found: Found): boolean => hasOurServer(found) || handlersOf(found).length > 0

/** Whether a hook of the user's comes after one of ours, and so moves up when ours goes. */
export const precedesOthers = (found: Found): boolean => {
  const ours = handlersOf(found)
  const all = Handlers.allIn(found.data)
  const isOurs = ({ handler }: Handlers.Found): boolean => ours.some((each) => each.handler === handler)
  return all.some(
    (each, index) => isOurs(each) && all.slice(index).some((later) => later.event === each.event && !isOurs(later)),
  )
}

/** Whether the predecessor's installer wrote here. Its server entry alone could be hand-written. */
export const isPredecessors = (found: Found): boolean => {
  const { predecessor } = found.config
  if (predecessor === undefined) return false
  const wasInstalled = found.hasPredecessorRuntime || (found.text ?? "").search(predecessor.comments) >= 0
  return (
    handlersOf(found).some(({ handler }) => predecessor.ownsHandler(handler)) ||
    (wasInstalled && predecessor.ownsServer(serverOf(found)))
  )
}

/** The edits that take these values out again, where they still stand. A list goes with its last item. */
export const withdraw = (
  { data, digest }: Found,
  added: ReadonlyArray<Receipt.Added>,
  keepsLists = false,
): ReadonlyArray<Values.Edit> =>
  [...new Map(added.map(({ path }) => [Values.printKey(path), path]))].flatMap(([key, path]) => {
    const isAdded = (value: unknown): boolean =>
      value !== undefined && added.some((each) => Values.printKey(each.path) === key && each.digest === digest(value))
    const list = Values.listAt(data, path)
    const indices = list.flatMap((item, index) => (isAdded(item) ? [index] : [])).reverse()
    const goesWhole =
      isAdded(Values.get(data, path)) || (!keepsLists && list.length > 0 && indices.length === list.length)
    const isOnlyKey = path.length > 1 && Object.keys(Values.tableAt(data, path.slice(0, -1))).length === 1
    const paths = goesWhole ? [isOnlyKey ? path.slice(0, -1) : path] : indices.map((index) => [...path, index])
    return paths.map((doomed): Values.Edit => ({ op: "remove", path: doomed }))
  })
