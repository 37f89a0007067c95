/** Works out which folder a message's paths are relative to, and how its reader can run wjson. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Key from "../../domain/Key.ts"
import * as Product from "../../domain/Product.ts"
import type { Viewpoint } from "../../domain/verdict/Wording.ts"
import { Disk } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"
import { Rulebook } from "./Rulebook.ts"

type Services = Disk | Rulebook | Settings

/**
 * Matches the folders that npx, npm scripts and hook managers put on PATH for one run. The reader's shell lacks them.
 */
const TEMPORARY_PATH_ENTRY = /[\\/](node_modules[\\/]\.bin|node_env-[^\\/]+[\\/](bin|Scripts))[\\/]?$/

/** Whether the reader's own shell has `wjson` on its PATH. */
export const isOnPath: Effect.Effect<boolean, never, Disk | Settings> = Effect.gen(function* () {
  const disk = yield* Disk
  const { env } = yield* Settings
  const folders = (env.PATH ?? "")
    .split(Path.delimiter)
    .filter((each) => Path.isAbsolute(each) && !TEMPORARY_PATH_ENTRY.test(each))
  return (yield* disk.areFiles(folders.map((folder) => Key.toHost(folder, "wjson")))).includes(true)
})

const baseOf = ({ start }: Rulebook["Service"]): string => start.checkout ?? start.candidates[0]?.root ?? start.folder

/**
 * The viewpoint of a reader on this machine. Files are named from the top of the checkout, as git names them. Commands
 * run from `cwd`: as `wjson` if that is on PATH, and otherwise through the copy of wjson that is running now.
 */
export const from = Effect.fnUntraced(function* (cwd: string): Effect.fn.Return<Viewpoint, never, Services> {
  const { runtimeFolder } = yield* Settings
  const cli = (yield* isOnPath) ? undefined : Key.toHost(runtimeFolder, Runtime.CLI)
  return { base: baseOf(yield* Rulebook), cwd, cli }
})

/**
 * The viewpoint of a reader on another machine, such as the author of a pull request. They share only the checkout, so
 * commands run from its top: through a copy of wjson in the repository or its node_modules, or else as `wjson`.
 */
export const remote: Effect.Effect<Viewpoint, never, Services> = Effect.gen(function* () {
  const disk = yield* Disk
  const base = baseOf(yield* Rulebook)
  const copies = [Runtime.FOLDER, `node_modules/${Product.name}/dist`].map((folder) =>
    Key.toHost(base, `${folder}/${Runtime.CLI}`),
  )
  const exist = yield* disk.areFiles(copies)
  return { base, cwd: base, cli: copies.find((_, index) => exist[index]) }
})
