/** A config as the installer finds it, and what in it is ours. */
import * as Values from "../config/Values.ts"
import * as Bootstrap from "./Bootstrap.ts"
import type { ConfigFile } from "./ConfigFile.ts"
import * as Handlers from "./Handlers.ts"
import type * as Receipt from "./Receipt.ts"
import * as Runtime from "./Runtime.ts"

export interface FoundConfig {
  readonly config: ConfigFile
  /** Undefined if there is no such file. */
  readonly text: string | undefined
  /** Empty if the text cannot be read. */
  readonly data: Values.Table
  readonly receipt: Receipt.ForFile
  readonly hasPredecessorRuntime: boolean
  /**
   * Hashes a string as it is, and any other value as JSON. It is passed in because the domain does not load Node's
   * crypto.
   */
  readonly digest: (value: unknown) => string
}

export const serverPath = ({ serversKey = "mcpServers" }: ConfigFile): ReadonlyArray<string> => [
  serversKey,
  Runtime.SERVER_NAME,
]

/** The server under our name, whoever wrote it. */
export const serverOf = ({ config, data }: FoundConfig): unknown => Values.get(data, serverPath(config))

export const hasOurServer = (found: FoundConfig): boolean => Bootstrap.isIn(serverOf(found))

export const handlersOf = ({ config, data }: FoundConfig): ReadonlyArray<Handlers.LocatedHandler> =>
  Handlers.oursIn(data, config)

export const isWired = (found: FoundConfig): boolean => hasOurServer(found) || handlersOf(found).length > 0

/** Whether a hook of the user's comes after one of ours. Removing ours would then change its position. */
export const precedesOthers = (found: FoundConfig): boolean => {
  const ours = handlersOf(found)
  const all = Handlers.allIn(found.data)
  const isOurs = ({ handler }: Handlers.LocatedHandler): boolean => ours.some((each) => each.handler === handler)
  return all.some(
    (each, index) => isOurs(each) && all.slice(index).some((later) => later.event === each.event && !isOurs(later)),
  )
}

/**
 * Whether the predecessor's installer wrote to this config. Its server entry alone does not prove that, since a person
 * could have written it.
 */
export const isPredecessors = (found: FoundConfig): boolean => {
  const { predecessor } = found.config
  if (predecessor === undefined) return false
  const wasInstalled = found.hasPredecessorRuntime || (found.text ?? "").search(predecessor.comments) >= 0
  return (
    handlersOf(found).some(({ handler }) => predecessor.ownsHandler(handler)) ||
    (wasInstalled && predecessor.ownsServer(serverOf(found)))
  )
}

/**
 * The edits that remove the values which an install added, if they are still there. A list that would be left empty is
 * removed too, unless `keepsLists`.
 */
export const withdraw = (
  { data, digest }: FoundConfig,
  added: ReadonlyArray<Receipt.Added>,
  keepsLists = false,
): ReadonlyArray<Values.DataEdit> =>
  [...new Map(added.map(({ path }) => [Values.printKey(path), path]))].flatMap(([key, path]) => {
    const isAdded = (value: unknown): boolean =>
      value !== undefined && added.some((each) => Values.printKey(each.path) === key && each.digest === digest(value))
    const list = Values.listAt(data, path)
    const indices = list.flatMap((item, index) => (isAdded(item) ? [index] : [])).reverse()
    const goesWhole =
      isAdded(Values.get(data, path)) || (!keepsLists && list.length > 0 && indices.length === list.length)
    const isOnlyKey = path.length > 1 && Object.keys(Values.tableAt(data, path.slice(0, -1))).length === 1
    const paths = goesWhole ? [isOnlyKey ? path.slice(0, -1) : path] : indices.map((index) => [...path, index])
    return paths.map((unwanted): Values.DataEdit => ({ op: "remove", path: unwanted }))
  })
