import * as Path from "node:path"
import type * as Effect from "effect/Effect"
import * as Runtime from "../domain/install/Runtime.ts"
import type { Viewpoint } from "../domain/verdict/Wording.ts"
import type { Book } from "../services/rules/Rulebook.ts"
import { Settings } from "../services/system/Settings.ts"

/** Messages name files from the top of the checkout, as git does. */
export const of = ({ start }: Book, cwd: string): Effect.Effect<Viewpoint, never, Settings> =>
  Settings.useSync(({ runtimeFolder }) => ({
    base: start.checkout ?? start.candidates[0]?.root ?? start.folder,
    cwd,
    cli: Path.join(runtimeFolder, Runtime.CLI),
  }))
