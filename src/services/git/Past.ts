/** Read-only questions about the commits under HEAD. */
import * as Effect from "effect/Effect"
import type { GitError } from "./Git.ts"
import { pathspecs, Repository } from "./Repository.ts"

/** Whether any commit has had this file, named from `folder`. A folder with no repository or no commit has had none. */
export const hasHad = (folder: string, name: string): Effect.Effect<boolean, GitError, Repository> =>
  Repository.use((repository) => repository.names(folder, ["log", "-1", "--format=%H", ...pathspecs([name])])).pipe(
    Effect.map((commits) => commits.length > 0),
    Effect.catchIf(
      ({ reason }) => reason._tag === "Exited" || reason._tag === "NotARepository",
      () => Effect.succeed(false),
    ),
  )
