/**
 * Tells, without starting git, that a file is still as the conversation found it. Most denies then cost no process.
 * Only the file system's own times are compared, with each other, so a clock that is wrong changes nothing.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

/** Git found every file of a checkout equal to HEAD, `except` these, at some time after `moment`. */
export const Survey = Schema.Struct({ moment: Schema.Number, except: Schema.Array(Schema.String) })
export type Survey = typeof Survey.Type

/** Every edit reads the survey, so a checkout with more changed and ignored files than this gets none. */
const MOST_EXCEPTIONS = 500

/** When git last wrote its index. Ask before the status is taken, so that the moment is certain to be earlier. */
export const momentIn = Effect.fnUntraced(
  function* (checkout: string) {
    const disk = yield* Disk
    const repository = yield* Repository
    return (yield* disk.stat(yield* repository.indexFile(checkout)))?.changed
  },
  Effect.catchTag("GitError", Log.noting("the time of git's index", undefined)),
)

export const survey = (moment: number | undefined, { entries, ignored }: Porcelain.Status): Survey | undefined => {
  const except = [...entries.map(({ name }) => name), ...ignored]
  return moment === undefined || except.length > MOST_EXCEPTIONS ? undefined : { moment, except }
}

/** False means only that git must be asked. The folders above the file count too, since moving one keeps its times. */
export const holdsFor = Effect.fnUntraced(function* (
  { moment, except }: Survey,
  checkout: string,
  name: string,
): Effect.fn.Return<boolean, never, Disk> {
  const disk = yield* Disk
  if (Porcelain.covers(new Set(except), name)) return false
  for (let path = Key.toHost(checkout, name); path.length > checkout.length; path = Path.dirname(path)) {
    const entry = yield* disk.lstat(path)
    if (entry === undefined || entry.kind === "link" || entry.changed >= moment) return false
  }
  return true
})
