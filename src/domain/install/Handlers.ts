/** Finds our hook handlers in a config by their content, and works out the edits that add, update or remove them. */
import * as Values from "../config/Values.ts"
import * as Bootstrap from "./Bootstrap.ts"
import type { ConfigFile, Hook } from "./ConfigFile.ts"
import * as Runtime from "./Runtime.ts"
import type { HookMode } from "./Site.ts"

export interface LocatedHandler {
  readonly event: string
  /** The position in the event's list of the handler's group or, in a flat layout, of the handler itself. */
  readonly group: number
  readonly path: Values.DataPath
  readonly handler: Values.Table
}

type Edits = ReadonlyArray<Values.DataEdit>

/** The keys that say how a handler runs. Any other key on a handler of ours belongs to the user. */
const OWN_KEYS = ["type", "command", "server", "tool", "input"]

/** Everyone's handlers, in the order of the file. */
export const allIn = (data: Values.Table): ReadonlyArray<LocatedHandler> =>
  Object.keys(Values.tableAt(data, ["hooks"])).flatMap((event) =>
    Values.listAt(data, ["hooks", event]).flatMap((entry, group) => {
      const at = ["hooks", event, group]
      const isGroup = Values.get(entry, ["hooks"]) !== undefined
      const paths = isGroup ? Values.listAt(entry, ["hooks"]).map((_, index) => [...at, "hooks", index]) : [at]
      return paths.map((path) => ({ event, group, path, handler: Values.tableAt(data, path) }))
    }),
  )

export const isResident = ({ server, tool }: Values.Table): boolean =>
  String(server).endsWith(Runtime.SERVER_NAME) && tool === Runtime.HOOK_TOOL

/** Our handlers and, if the config names a predecessor, that tool's. */
export const oursIn = (
  data: Values.Table,
  config: Pick<ConfigFile, "predecessor"> = {},
): ReadonlyArray<LocatedHandler> =>
  allIn(data).filter(
    ({ handler }) => isResident(handler) || Bootstrap.isIn(handler) || config.predecessor?.ownsHandler(handler),
  )

export const modeOf = (found: ReadonlyArray<LocatedHandler>): HookMode | undefined => {
  if (found.length === 0) return undefined
  return found.some(({ handler }) => isResident(handler)) ? "resident" : "process"
}

const groupPath = ({ event, group }: LocatedHandler): Values.DataPath => ["hooks", event, group]
const groupSize = (data: Values.Table, found: LocatedHandler): number =>
  Values.listAt(data, [...groupPath(found), "hooks"]).length

/**
 * The edits that remove these handlers, from last to first so that earlier indices stay valid. A group is removed only
 * if no handler is left in it.
 */
export const remove = (data: Values.Table, unwanted: ReadonlyArray<LocatedHandler>): Edits =>
  unwanted.toReversed().flatMap((found): Edits => {
    const fromGroup = unwanted.filter(({ event, group }) => event === found.event && group === found.group)
    if (fromGroup.length < groupSize(data, found)) return [{ op: "remove", path: found.path }]
    return found === fromGroup[0] ? [{ op: "remove", path: groupPath(found) }] : []
  })

/**
 * The edits that give a config exactly these hooks of ours. Existing ones are updated in place and new ones go last,
 * because a host may tie its approval of a hook to its position.
 */
export const wire = (data: Values.Table, config: ConfigFile, hooks: ReadonlyArray<Hook>): Edits => {
  const ours = oursIn(data, config)
  const existing = hooks.map(({ event }) => ours.find((found) => found.event === event))
  const edits = hooks.flatMap(({ event, handler, ...matcher }, index): Edits => {
    const found = existing[index]
    if (found === undefined) {
      const value = config.hookLayout === "flat" ? { ...matcher, ...handler } : { ...matcher, hooks: [handler] }
      return [{ op: "append", path: ["hooks", event], value }]
    }
    return [
      ...Values.align(data, found.path, handler, [...new Set([...OWN_KEYS, ...Object.keys(handler)])]),
      ...(groupSize(data, found) > 1 ? [] : Values.align(data, groupPath(found), matcher)),
    ]
  })
  return [
    ...edits,
    ...remove(
      data,
      ours.filter((found) => !existing.includes(found)),
    ),
  ]
}
