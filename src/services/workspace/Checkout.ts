/** Finds the git checkout for a command that cannot work without one. */
import * as Effect from "effect/Effect"
import { GitError } from "../git/GitError.ts"
import { Settings } from "../system/Settings.ts"
import type { Place } from "./RootLocator.ts"
import { Rulebook } from "./Rulebook.ts"

/** Returns the top folder of the checkout that holds `place`. Fails outside a repository. */
export const containing = ({ checkout, folder }: Place): Effect.Effect<string, GitError> =>
  checkout === undefined
    ? Effect.fail(new GitError({ subcommand: "", cwd: folder, reason: { _tag: "NotARepository" } }))
    : Effect.succeed(checkout)

/** The checkout that holds the current folder, even if WORKSPACE_JSON_ROOT names another. */
export const current: Effect.Effect<string, GitError, Rulebook | Settings> = Effect.gen(function* () {
  const { place } = yield* Rulebook
  const { cwd } = yield* Settings
  return yield* containing(yield* place(cwd))
})
