/**
 * Builds the commands that a host runs to start the hook and the server. If the runtime cannot be started, the command
 * prints a notice that says why.
 */
import * as Predicate from "effect/Predicate"
import * as Shell from "../Shell.ts"
import * as Pin from "./Pin.ts"
import type { Site } from "./Site.ts"
import * as Starters from "./Starters.ts"

/** Every notice starts with this, so it also identifies a command in a config as ours. */
const OFF = "wjson is off"

type Target = Pick<Site, "scope" | "runtime">

const noticeOf = ({ whyOff }: Starters.Starter): string => `'${OFF}: ${whyOff}'`

/** JavaScript that tells the user why the hook did not start. */
export const toUser = (starter: Starters.Starter): string =>
  `console.log(JSON.stringify({systemMessage:${noticeOf(starter)}}))`

/** Like `toUser`, but only once a session. It first creates a marker file, which fails from the second time on. */
const toUserOnce = (starter: Starters.Starter): string =>
  [
    "try{fs.writeFileSync(os.tmpdir()+'/wjson-told-'+encodeURIComponent(path.basename(process.cwd())+",
    "Object.entries(JSON.parse(fs.readFileSync(0))).find(e=>/^(session|conversation)_?id/i.test(e[0]))),'',{flag:'wx'});",
    `${toUser(starter)}}catch{}`,
  ].join("")

const withScope = ({ scope }: Target, args: ReadonlyArray<string>): ReadonlyArray<string> =>
  scope === "user" ? [...args, "--user"] : args

const operandsOf = ({ operand }: Starters.Starter): ReadonlyArray<string> => (operand === undefined ? [] : [operand])

export interface HookOptions {
  /** Overrides the starter that suits the site's runtime. */
  readonly starter?: Starters.Starter
  /** A variable that holds the folder to look for the runtime from, for a host whose hooks follow the model's `cd`. */
  readonly startsIn?: string | undefined
}

/** The shell command that runs the hook with these arguments. At user scope it adds `--user`. */
export const hookCommand = (
  site: Target,
  args: ReadonlyArray<string>,
  { starter = Starters.forRuntime(site.runtime), startsIn }: HookOptions = {},
): string => {
  const move = startsIn === undefined ? "" : `process.chdir(process.env.${startsIn}||'.');`
  const tell = starter.tellsOnce ? toUserOnce : toUser
  const script = `try{${move}${starter.script("hook", withScope(site, args))}}catch{${tell(starter)}}`
  return ["node -e", `"${script}"`, ...operandsOf(starter).map(Shell.word)].join(" ")
}

/** The program and arguments that start the MCP server. At user scope it adds `--user`. */
export const server = (
  site: Target,
  starter: Starters.Starter = Starters.forRuntime(site.runtime),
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

/** Whether the settings start a runtime from `node_modules` or PATH. */
export const isLinked = (settings: unknown): boolean => isIn(settings) && mentions(settings, Starters.LINKED_FOLDER)

/** Whether the settings start the copied runtime without checking its digest first. */
export const isUnpinned = (settings: unknown): boolean =>
  isIn(settings) && !isLinked(settings) && !mentions(settings, Pin.COMMANDS_FLAG)
