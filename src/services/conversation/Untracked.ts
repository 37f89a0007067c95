/** Keeps a hook from listing, reading and recording a whole home folder, or any other heap of untracked files. */
import * as Effect from "effect/Effect"
import type * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import type { Watch } from "./Watch.ts"

/** Why untracked files are left out, or undefined if they are not. */
export type Skipping = Watch["skipsUntracked"]

export interface BoundedStatus {
  readonly status: Porcelain.CheckoutStatus
  readonly skipping: Skipping
}

export const areTooMany = ({ entries }: Porcelain.CheckoutStatus): boolean =>
  entries.filter(({ isUntracked }) => isUntracked).length > Limits.untrackedFilesWatched

/** Takes the status for a baseline. It leaves untracked files out if they are skipped already, or turn out to be too many. */
export const boundedStatus = Effect.fnUntraced(function* (
  checkout: string,
  skipping: Skipping,
): Effect.fn.Return<BoundedStatus, GitError, Repository> {
  const repository = yield* Repository
  if (skipping !== undefined) return { status: yield* repository.trackedStatus(checkout), skipping }
  const status = yield* Effect.catchIf(
    repository.status(checkout, undefined, Limits.untrackedSearchMillis),
    ({ reason }) => reason._tag === "TimedOut" || reason._tag === "Flooded",
    () => Effect.undefined,
  )
  return status === undefined || areTooMany(status) ? yield* boundedStatus(checkout, "too many") : { status, skipping }
})

/** Tells the user that new files are not checked, why, and how to change that. */
export const notice = (checkout: string): string =>
  `${Text.fileName(checkout)} has more than ${Text.count(Limits.untrackedFilesWatched, "untracked file")}, or git is slow to list them, so new files are not checked at the end of a turn. Have git ignore them, or run git config status.showUntrackedFiles no. To switch wjson off there: git config wjson.off true`
