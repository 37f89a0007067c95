/** Where the reader of a message stands. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Viewpoint } from "../../domain/verdict/Wording.ts"
import { Settings } from "../system/Settings.ts"
import { Rulebook } from "./Rulebook.ts"

/** Messages name files from the top of the checkout, as git does, and suggest commands that run from `cwd`. */
export const from = Effect.fnUntraced(function* (cwd: string): Effect.fn.Return<Viewpoint, never, Rulebook | Settings> {
  const { start } = yield* Rulebook
  const { runtimeFolder } = yield* Settings
  return {
    base: start.checkout ?? start.candidates[0]?.root ?? start.folder,
    cwd,
    cli: Path.join(runtimeFolder, Runtime.CLI),
  }
})
