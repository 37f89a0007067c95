/** Runs the very commands in the config. With WJSON_DENY_ALL set, only a live hook can answer with a deny. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Values from "../../domain/config/Values.ts"
import { type Check, fail, note, ok } from "../../domain/install/Check.ts"
import * as FoundConfig from "../../domain/install/FoundConfig.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import { ProbeFailed, Prober } from "../install/Prober.ts"
import { type HostInstall, repairCommand } from "./HostInstall.ts"

const SERVER = "server"
const HOOK = "hook"

/** The names of the checks that are made here. */
export const NAMES: ReadonlyArray<string> = [SERVER, HOOK]

/** A probe is answered even where the guard is switched off, and writes no code cache. */
const PROBING = { WJSON_DENY_ALL: "1", WJSON_OFF: "", NODE_DISABLE_COMPILE_CACHE: "1" }

/** Only these of an entry's variables are passed on. The entry may come with a clone, and NODE_OPTIONS would run its code. */
const OUR_SETTINGS = /^(WJSON|WORKSPACE_JSON)_/

const asFailure =
  (name: string, install: HostInstall) =>
  ({ message }: ProbeFailed): Effect.Effect<ReadonlyArray<Check>> =>
    Effect.succeed([
      fail(name, `${message}.`, `Run ${repairCommand(install)}, and check that Node 20.19 or later is on PATH.`),
    ])

const Hello = Schema.Struct({ serverInfo: Schema.Struct({ version: Schema.String }) })

const talkToServer = Effect.fn("doctor.talkToServer")(function* (
  { cwd, host: { probe }, hook }: HostInstall,
  entry: unknown,
) {
  const prober = yield* Prober
  const ownVariables = Object.entries(Values.tableAt(entry, ["env"]))
    .filter(([name]) => OUR_SETTINGS.test(name))
    .map(([name, value]) => [name, String(value)])
  const { request, send } = yield* prober.open({
    program: String(Values.get(entry, ["command"])),
    args: Values.listAt(entry, ["args"]).map(String),
    cwd,
    env: { ...Object.fromEntries(ownVariables), ...PROBING },
  })
  const clientInfo = { name: "wjson doctor", version: Product.version }
  const { serverInfo } = yield* request(
    "initialize",
    { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    Hello,
  )
  yield* send({ jsonrpc: "2.0", method: "notifications/initialized" })
  const { tools } = yield* request("tools/list", {}, Schema.Struct({ tools: Schema.Array(Schema.Unknown) }))
  const version = Text.excerpt(serverInfo.version, 20)
  const handshake = ok(SERVER, `version ${version} answered an MCP handshake with ${Text.count(tools.length, "tool")}.`)
  if (hook !== "resident" || probe.residentEdit === undefined) return [handshake]
  const text = Schema.String.check(Schema.makeFilter((line) => isDenial(probe.denial, line)))
  yield* request(
    "tools/call",
    { name: Runtime.HOOK_TOOL, arguments: probe.residentEdit(cwd) },
    Schema.Struct({ content: Schema.Tuple([Schema.Struct({ text })]) }),
  )
  return [handshake, ok(HOOK, "the server denied a sample edit when told to.")]
}, Effect.scoped)

const isDenial = (denial: Schema.Codec<unknown>, json: string): boolean =>
  Option.isSome(Schema.decodeUnknownOption(Schema.fromJsonString(denial))(json))

/** Starts the server as its config entry does, and shakes hands with it. */
export const server = (install: HostInstall): Effect.Effect<ReadonlyArray<Check>, never, Prober> => {
  const found = install.configs.find(FoundConfig.hasOurServer)
  const entry = found && FoundConfig.serverOf(found)
  const grade = install.hook === "resident" ? fail : note
  if (found === undefined) {
    return Effect.succeed([
      install.configs.some((each) => !each.config.adoptsServer && FoundConfig.serverOf(each) !== undefined)
        ? note(
            SERVER,
            `your own entry named ${Runtime.SERVER_NAME} stands in for it, and was not tried.`,
            `To have wjson's, remove yours and run ${repairCommand(install)}.`,
          )
        : fail(SERVER, "it is not in the config.", `Run ${repairCommand(install, "--with-hook ")}.`),
    ])
  }
  if (Values.get(entry, ["enabled"]) === false) {
    const detail = `your config sets enabled = false, so ${install.host.name} does not start it.`
    return Effect.succeed([grade(SERVER, detail, "Remove that line to switch it on.")])
  }
  return Effect.catchTag(talkToServer(install, entry), "ProbeFailed", asFailure(SERVER, install))
}

const runHook = Effect.fn("doctor.runHook")(function* ({ cwd, host: { probe } }: HostInstall, line: string) {
  const prober = yield* Prober
  const event = JSON.stringify(probe.sampleEdit(cwd))
  const isWindows = process.platform === "win32"
  const withEvent = isWindows ? undefined : probe.inCommandLine?.(line, event)
  const shell = isWindows
    ? { program: "powershell", args: ["-NoProfile", "-Command", line] }
    : { program: "bash", args: ["-c", withEvent ?? line] }
  const { code, stdout, stderr } = yield* prober.run({ ...shell, cwd, env: PROBING }, withEvent ? "" : event)
  if (isDenial(probe.denial, stdout)) return
  const detail = stdout.trim() || stderr.trim() || `it exited with ${code} and no answer`
  return yield* new ProbeFailed({ program: "its command", isMissing: false, detail })
})

/** Gives the hook command a sample edit. If the server checks edits, it uses the command of another event. */
export const hooks = (install: HostInstall): Effect.Effect<ReadonlyArray<Check>, never, Prober> => {
  const handlers = install.configs
    .flatMap(FoundConfig.handlersOf)
    .filter(({ handler }) => !Handlers.isResident(handler))
  const tried = handlers.find(({ event }) => event === install.host.probe.event) ?? handlers[0]
  if (tried === undefined)
    return Effect.succeed([
      note(HOOK, "none is installed, so no edit is checked.", `Run ${repairCommand(install, "--with-hook ")}.`),
    ])
  return runHook(install, String(tried.handler.command)).pipe(
    Effect.as([ok(HOOK, "the command in the config denied a sample edit when told to.")]),
    Effect.catchTag("ProbeFailed", asFailure(HOOK, install)),
  )
}

export const serverAndHooks = (install: HostInstall): Effect.Effect<ReadonlyArray<Check>, never, Prober> =>
  Effect.zipWith(server(install), hooks(install), (first, second) => [...first, ...second], { concurrent: true })
