/**
 * Tells, without starting git, that a file is still as the conversation found it. Most denies then cost no process.
 * It compares only the file system's own times with each other, so a clock that is wrong changes nothing.
 */

import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import * as Answers from "../git/Answers.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/** Records that git found every file of a checkout equal to HEAD, `except` these, at some time after `moment`. */
export const CleanFiles = Schema.Struct({ moment: Schema.Number, except: Schema.Array(Schema.String) })
export type CleanFiles = typeof CleanFiles.Type

/** Every edit reads the record, so a checkout with more changed and ignored files than this gets none. */
const MOST_EXCEPTIONS = 500

/** Returns when git last wrote its index. Call it before taking the status, so that the moment is certain to be earlier. */
export const momentIn = Effect.fnUntraced(
  function* (checkout: string) {
    const disk = yield* Disk
    const repository = yield* Repository
    const index = yield* disk.stat(yield* repository.indexFile(checkout))
    // A status that this event has taken already may be older than the moment.
    yield* Answers.forget
    return index?.changed
  },
  Effect.catchTag("GitError", Log.noting("the time of git's index", undefined)),
)

export const fromStatus = (moment: number, { entries, ignored }: Porcelain.CheckoutStatus): CleanFiles | undefined => {
  const except = [...entries.map(({ name }) => name), ...ignored]
  return except.length > MOST_EXCEPTIONS ? undefined : { moment, except }
}

/**
 * Whether a file was clean and has not been written to since. False means only that git must be asked. The folders
 * above the file are looked at too, since moving a folder leaves the times of its files alone.
 */
export const isUntouched = Effect.fnUntraced(function* (
  clean: CleanFiles | undefined,
  checkout: string,
  name: string,
): Effect.fn.Return<boolean, never, Disk> {
  const disk = yield* Disk
  if (clean === undefined || Porcelain.covers(new Set(clean.except), name)) return false
  for (let path = Key.toHost(checkout, name); path.length > checkout.length; path = Path.dirname(path)) {
    const entry = yield* disk.lstat(path)
    if (entry === undefined || entry.kind === "link" || entry.changed >= clean.moment) return false
  }
  return true
})
