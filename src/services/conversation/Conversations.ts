/** The folder that holds all of this user's conversations, one subfolder each. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import * as Retention from "../../domain/Retention.ts"
import type { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import * as Pruning from "../system/Pruning.ts"
import { Settings } from "../system/Settings.ts"
import * as StateFolder from "./StateFolder.ts"
import { Watch } from "./Watch.ts"

const LIMITS: Retention.RetentionLimits = { mostFiles: 200, mostIdleMillis: 14 * Retention.DAY_MILLIS }
const WATCH_EXTENSION = ".watch"

const top: Effect.Effect<string, never, Settings> = Settings.useSync(({ stateFolder }) =>
  Path.join(stateFolder(), "conversations"),
)

/** The host chooses a session's name, so only harmless characters of it are used, and a digest keeps it unique. */
export const folderOf = (session: string): Effect.Effect<string, never, Settings> =>
  Effect.map(top, (folder) =>
    Path.join(folder, `${session.replace(/[^\w-]/g, "_").slice(0, 64)}.${Hash.toConversationName(session)}`),
  )

const newestFirst: Effect.Effect<ReadonlyArray<Pruning.ListedEntry>, DiskError, Disk | Settings> = Effect.flatMap(
  top,
  Pruning.entriesIn,
)

export const watchFileOf = (checkout: string): string => Hash.toConversationName(checkout) + WATCH_EXTENSION

export const watchesIn = Effect.fnUntraced(function* (state: StateFolder.StateFolder) {
  const names = (yield* state.names).filter((name) => name.endsWith(WATCH_EXTENSION))
  const watches = yield* Effect.forEach(names, (name) => state.readJson(name, Watch))
  return watches.filter((watch) => watch !== undefined)
})

/**
 * Returns the watches of the conversation that `fork` came from. Where the host does not name that `parent`, it is
 * taken to be the one that was last active in the same checkout.
 */
export const watchesOfParent = Effect.fnUntraced(
  function* (fork: string, parent: string | undefined, checkout: string) {
    const own = yield* folderOf(fork)
    const folders = parent === undefined ? (yield* newestFirst).map(({ path }) => path) : [yield* folderOf(parent)]
    for (const folder of folders.filter((path) => path !== own)) {
      const watches = yield* watchesIn(yield* StateFolder.at(folder))
      if (watches.some((watch) => watch.checkout === checkout)) return watches
    }
    return []
  },
  Effect.catchTag("DiskError", Log.noting("the other conversations", [])),
)

export const prune: Effect.Effect<void, never, Disk | Settings> = newestFirst.pipe(
  Effect.flatMap((entries) => Pruning.prune(entries, LIMITS)),
  Effect.catchTag("DiskError", Log.noting("pruning old conversations", undefined)),
)
