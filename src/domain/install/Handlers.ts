/** Finds our hook handlers in a config by their content, and works out the edits that make them as wanted. */
import * as Values from "../config/Values.ts"
import * as Bootstrap from "./Bootstrap.ts"
import type { ConfigFile, Hook } from "./ConfigFile.ts"
import * as Runtime from "./Runtime.ts"
import type { HookMode } from "./Site.ts"

export interface Found {
  readonly event: string
  /** The index in the event's list, of its group or, in a flat layout, of itself. */
  readonly group: number
  readonly path: Values.DataPath
  readonly handler: Values.Table
}

type Edits = ReadonlyArray<Values.Edit>

/** What says how a handler runs. Any other key on one of ours is the user's. */
const OWN_KEYS = ["type", "command", "server", "tool", "input"]

/** Everyone's handlers, in the order of the file. */
export const allIn = (data: Values.Table): ReadonlyArray<Found> =>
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

/** Ours and, if the file names a predecessor, that tool's. */
export const oursIn = (data: Values.Table, config: Pick<ConfigFile, "predecessor"> = {}): ReadonlyArray<Found> =>
  allIn(data).filter(
    ({ handler }) => isResident(handler) || Bootstrap.isIn(handler) || config.predecessor?.ownsHandler(handler),
  )

export const modeOf = (found: ReadonlyArray<Found>): HookMode | undefined => {
  if (found.length === 0) return undefined
  return found.some(({ handler }) => isResident(handler)) ? "resident" : "process"
}

const groupPath = ({ event, group }: Found): Values.DataPath => ["hooks", event, group]
const groupSize = (data: Values.Table, found: Found): number =>
  Values.listAt(data, [...groupPath(found), "hooks"]).length

/** From the last to the first, so that the indices hold. A group goes only with its last handler. */
export const remove = (data: Values.Table, doomed: ReadonlyArray<Found>): Edits =>
  doomed.toReversed().flatMap((found): Edits => {
    const fromGroup = doomed.filter(({ event, group }) => event === found.event && group === found.group)
    if (fromGroup.length < groupSize(data, found)) return [{ op: "remove", path: found.path }]
    return found === fromGroup[0] ? [{ op: "remove", path: groupPath(found) }] : []
  })

/** A host may key its trust by position, so ours are updated where they stand, and new ones go last. */
export const wire = (data: Values.Table, config: ConfigFile, hooks: ReadonlyArray<Hook>): Edits => {
  const ours = oursIn(data, config)
  const standing = hooks.map(({ event }) => ours.find((found) => found.event === event))
  const edits = hooks.flatMap(({ event, handler, ...matcher }, index): Edits => {
    const found = standing[index]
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
      ours.filter((found) => !standing.includes(found)),
    ),
  ]
}
