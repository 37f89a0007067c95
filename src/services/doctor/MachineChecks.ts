/** Checks of what every install needs from this machine: git, Node and a state folder. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { type Check, fail, note, ok } from "../../domain/install/Check.ts"
import * as Setting from "../../domain/look/Setting.ts"
import * as Text from "../../domain/Text.ts"
import type { Git } from "../git/Git.ts"
import * as OwnConfig from "../git/OwnConfig.ts"
import { Prober } from "../install/Prober.ts"
import { Disk, scratchName } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"

interface RequiredTool {
  readonly program: string
  readonly name: string
  readonly isRecent: (major: number, minor: number) => boolean
  readonly remedy: string
}

const TOOLS: ReadonlyArray<RequiredTool> = [
  {
    program: "git",
    name: "git",
    isRecent: (major, minor) => major > 2 || (major === 2 && minor >= 31),
    remedy:
      "Put git 2.31 or later on PATH. An older one ignores the settings that keep a repository from running programs.",
  },
  {
    program: "node",
    name: "Node",
    isRecent: (major, minor) => (major === 20 && minor >= 19) || (major === 22 && minor >= 3) || major > 22,
    remedy: "Put Node 20.19, or 22.3 or later, on PATH. A version manager may choose another in this folder.",
  },
]

/** Asks the programs on PATH, as a hook that starts in `cwd` would find them. */
export const versions = (cwd: string): Effect.Effect<ReadonlyArray<Check>, never, Prober> =>
  Effect.forEach(TOOLS, ({ program, name, isRecent, remedy }) =>
    Prober.use((prober) => prober.run({ program, args: ["--version"], cwd, env: {} })).pipe(
      Effect.map(({ stdout }) => {
        const [version = "of an unknown version", major, minor] = /(\d+)\.(\d+)\.\d+/.exec(stdout) ?? []
        return isRecent(Number(major), Number(minor))
          ? ok(program, `${name} ${version} is on PATH.`)
          : fail(program, `${name} ${version} is on PATH, and wjson cannot work with it.`, remedy)
      }),
      Effect.catchTag("ProbeFailed", ({ message }) => Effect.succeed(fail(program, `${message}.`, remedy))),
    ),
  )

export const stateFolder: Effect.Effect<Check, never, Disk | Settings> = Effect.gen(function* () {
  const disk = yield* Disk
  const settings = yield* Settings
  const folder = settings.stateFolder()
  const probe = scratchName(Path.join(folder, "doctor"), "tmp")
  return yield* Effect.andThen(disk.append(probe, ""), disk.remove(probe)).pipe(
    Effect.as(ok("state", `${Text.fileName(folder)} is writable.`)),
    Effect.catchTag("DiskError", ({ detail }) => {
      const problem = `cannot write ${Text.fileName(folder)}: ${detail}. Ends of turns go unchecked.`
      return Effect.succeed(fail("state", problem, "Make it writable, or set XDG_STATE_HOME."))
    }),
  )
})

/** What git's config says of wjson in this folder. Another check reports a git that does not work. */
export const ownConfig = (folder: string): Effect.Effect<OwnConfig.OwnConfig, never, Git> =>
  Effect.catchTag(OwnConfig.read(folder), "GitError", () => Effect.succeed({ isOff: false }))

/** Notes a setting that silences every hook here, and a value of the second look's setting that is ignored. */
export const switches = Effect.fn("MachineChecks.switches")(function* (folder: string) {
  const settings = yield* Settings
  const { isOff, secondLook } = yield* ownConfig(folder)
  const problem = Setting.problemWith(secondLook)
  const checks: Array<Check> = []
  if (settings.isOff) checks.push(note("off", "WJSON_OFF=1 is set, so no hook says anything.", "Unset it."))
  if (isOff)
    checks.push(
      note(
        "off",
        "git's wjson.off is set, so no hook says anything here.",
        "To guard this repository, run git config wjson.off false in it.",
      ),
    )
  if (problem !== undefined)
    checks.push(note("look", problem, `git config --show-origin ${Setting.CONFIG_KEY} shows where it is set.`))
  return checks
})
