/** A checkout, and the config that Codex would read for a session there. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type * as Values from "../../domain/config/Values.ts"
import * as Handlers from "../../domain/install/Handlers.ts"
import * as Worktrees from "../../services/git/Worktrees.ts"
import * as SiteState from "../../services/install/SiteState.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Log from "../../services/system/Log.ts"
import * as Folders from "./Folders.ts"

export interface CodexProject extends Worktrees.Worktrees {
  readonly checkout: string
  readonly config: Values.Table
  /** Codex takes hook definitions from the main checkout, or from the folder whose `.git` is a bare repository. */
  readonly hooksFrom: string
}

export const read = Effect.fn("Codex.readProject")(function* (checkout: string) {
  const disk = yield* Disk
  const worktrees = yield* Effect.catchTag(
    Worktrees.list(checkout),
    "GitError",
    Log.noting("the worktrees", { main: checkout, linked: [], bare: undefined }),
  )
  const { main, bare } = worktrees
  const [hooksFrom = main] = yield* Effect.filter(bare === undefined ? [] : [bare, Path.dirname(bare)], (folder) =>
    Effect.map(disk.lstat(Path.join(folder, ".git")), (entry) => entry !== undefined),
  )
  const config = yield* SiteState.readData(Folders.configIn(Folders.projectFolder(checkout)))
  return { ...worktrees, checkout, config, hooksFrom } satisfies CodexProject
})

export interface DeclaredHooks {
  readonly file: string
  readonly all: ReadonlyArray<Handlers.LocatedHandler>
  readonly ours: ReadonlyArray<Handlers.LocatedHandler>
}

/** The hooks in each of a config folder's two files. */
export const hooksIn = (folder: string): Effect.Effect<ReadonlyArray<DeclaredHooks>, never, Disk> =>
  Effect.forEach([Folders.configIn(folder), Folders.hooksIn(folder)], (file) =>
    Effect.map(SiteState.readData(file), (data) => ({ file, all: Handlers.allIn(data), ours: Handlers.oursIn(data) })),
  )
