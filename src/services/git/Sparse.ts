/** Tells the files that a sparse checkout leaves off the disk from those that do not exist. */
import * as Effect from "effect/Effect"
import * as Log from "../system/Log.ts"
import { type GitError, lacksCheckout } from "./GitError.ts"
import { Repository } from "./Repository.ts"

/** The files under a folder that git tracks but a sparse checkout leaves off the disk. Outside git there are none. */
export const leftOut = (
  folder: string,
  ...only: ReadonlyArray<string>
): Effect.Effect<ReadonlySet<string>, GitError, Repository> =>
  Repository.use((repository) => repository.names(folder, ["ls-files", "-t", "--", ...only])).pipe(
    Effect.map((entries) => new Set(entries.filter((entry) => entry.startsWith("S ")).map((entry) => entry.slice(2)))),
    Effect.catchIf(lacksCheckout, Log.noting("the files outside a sparse checkout", new Set<string>())),
  )
