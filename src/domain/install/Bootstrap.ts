/** The commands that a host runs to start the hook and the server. What they cannot start, they name in a notice. */
import * as Predicate from "effect/Predicate"
import * as Shell from "../Shell.ts"
import * as Pin from "./Pin.ts"
import type { Site } from "./Site.ts"
import * as Starters from "./Starters.ts"

/** Opens every notice, and so marks a command as ours. */
const OFF = "wjson is off"

type Place = Pick<Site, "scope" | "runtime">

const noticeOf = ({ whyOff }: Starters.Starter): string => `'${OFF}: ${whyOff}'`

/** JavaScript that tells the user why the hook did not start. */
export const toUser = (starter: Starters.Starter): string =>
  `console.log(JSON.stringify({systemMessage:${noticeOf(starter)}}))`

/** The same, once a session: creating the marker file fails from the second time on. */
const toUserOnce = (starter: Starters.Starter): string =>
  [
    "try{fs.writeFileSync(os.tmpdir()+'/wjson-told-'+encodeURIComponent(path.basename(process.cwd())+",
    "Object.entries(JSON.parse(fs.readFileSync(0))).find(e=>/^(session|conversation)_?id/i.test(e[0]))),'',{flag:'wx'});",
    `${toUser(starter)}}catch{}`,
  ].join("")

const withScope = ({ scope }: Place, args: ReadonlyArray<string>): ReadonlyArray<string> =>
  scope === "user" ? [...args, "--user"] : args

const operandsOf = ({ operand }: Starters.Starter): ReadonlyArray<string> => (operand === undefined ? [] : [operand])

export interface HookOptions {
  /** In place of the one that the site's runtime calls for. */
  readonly starter?: Starters.Starter
  /** A variable that holds the folder to look for the runtime from, for a host whose hooks follow the model's `cd`. */
  readonly startsIn?: string | undefined
}

/** The shell command that runs the hook with these arguments. At user scope it adds `--user`. */
export const hookCommand = (
  site: Place,
  args: ReadonlyArray<string>,
  { starter = Starters.at(site.runtime), startsIn }: HookOptions = {},
): string => {
  const move = startsIn === undefined ? "" : `process.chdir(process.env.${startsIn}||'.');`
  const tell = starter.tellsOnce ? toUserOnce : toUser
  const script = `try{${move}${starter.script("hook", withScope(site, args))}}catch{${tell(starter)}}`
  return ["node -e", `"${script}"`, ...operandsOf(starter).map(Shell.word)].join(" ")
}

/** The program and arguments that start the MCP server. At user scope it adds `--user`. */
export const server = (
  site: Place,
  starter: Starters.Starter = Starters.at(site.runtime),
): { readonly command: string; readonly args: ReadonlyArray<string> } => {
  const script = `try{${starter.script("server", withScope(site, []))}}catch{console.error(${noticeOf(starter)})}`
  return { command: "node", args: ["-e", script, ...operandsOf(starter)] }
}

const mentions = (settings: unknown, mark: string): boolean =>
  Object.values(settings ?? {}).some((value) =>
    [value].flat().some((each) => Predicate.isString(each) && each.includes(mark)),
  )

/** Whether a handler's or a server's settings hold one of these scripts, or name the copied runtime. */
export const isIn = (settings: unknown): boolean =>
  [OFF, Starters.pathOf("hook"), Starters.pathOf("server")].some((mark) => mentions(settings, mark))

export const isLinked = (settings: unknown): boolean => isIn(settings) && mentions(settings, Starters.LINKED_FOLDER)

/** Whether they start the copied runtime without checking it first. */
export const isUnpinned = (settings: unknown): boolean =>
  isIn(settings) && !isLinked(settings) && !mentions(settings, Pin.COMMANDS_FLAG)
