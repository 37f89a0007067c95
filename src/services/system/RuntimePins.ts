/** The digests of the running runtime's own files. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Pin from "../../domain/install/Pin.ts"
import { Disk } from "./Disk.ts"
import { Settings } from "./Settings.ts"

/**
 * The digest of one program's files. A link or an unreadable file counts as empty, so that it matches no real build.
 */
const digestOf = Effect.fnUntraced(function* (program: keyof Pin.Pins) {
  const disk = yield* Disk
  const { runtimeFolder } = yield* Settings
  const texts = yield* Effect.forEach(Pin.FILES[program], (name) => {
    const file = Path.join(runtimeFolder, name)
    return disk.lstat(file).pipe(
      Effect.flatMap((entry) => (entry?.kind === "file" ? disk.readText(file) : Effect.succeed(""))),
      Effect.catchTag("DiskError", () => Effect.succeed("")),
    )
  })
  // Loaded only here, since most runs of the hook need no digest.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(Pin.digested(texts)).digest("hex")
})

export const current: Effect.Effect<Pin.Pins, never, Disk | Settings> = Effect.all({
  hook: digestOf("hook"),
  server: digestOf("server"),
  commands: digestOf("commands"),
})

/**
 * Whether the commands beside this program may be started. If the config that started us pins them, they must match it
 * at this moment: a server runs for a whole session, and the files may have changed since it began.
 */
export const mayStartCommands: Effect.Effect<boolean, never, Disk | Settings> = Effect.gen(function* () {
  const { commandsPin } = yield* Settings
  if (commandsPin === undefined || commandsPin === (yield* digestOf("commands"))) return true
  yield* Effect.logDebug("The runtime's commands are not those that the config pins, so no background job is started.")
  return false
})
