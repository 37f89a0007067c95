/** Finds the commit that an amend or a fixup will be folded into. A partner that it changes is not missing. */
import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Text from "../../domain/Text.ts"
import * as OwnConfig from "../git/OwnConfig.ts"
import { Repository } from "../git/Repository.ts"
import * as Unmerged from "../git/Unmerged.ts"
import { Settings } from "../system/Settings.ts"

/**
 * Names the commit that is being amended. It is a git setting and not an environment variable, since `git -c` is typed
 * the same way in every shell.
 */
const SETTING = "wjson.amends"

/** A new commit that a script makes straight after HEAD can share its date, so a date this young proves nothing. */
const LEAST_AGE_SECONDS = 5

const MOST_PARTNERS_SOUGHT = 20

export class AmendedUnknown extends Data.TaggedError("AmendedUnknown")<{ readonly named: string }> {
  override get message(): string {
    return `The git setting ${SETTING} is ${Text.quote(this.named)}, which names no commit here.`
  }
}

/**
 * Guesses whether `git commit --amend` is running. Git does not tell a hook so, but it does pass the author date, and
 * an amend keeps HEAD's. Git passes no committer date, so if one is set, a script has chosen both and they prove
 * nothing.
 */
const isAmendingHead = Effect.fnUntraced(function* (checkout: string) {
  const { env } = yield* Settings
  const seconds = /^@(\d+) /.exec(env.GIT_AUTHOR_DATE ?? "")?.[1]
  if (seconds === undefined || env.GIT_COMMITTER_DATE !== undefined) return false
  if ((yield* Clock.currentTimeMillis) / 1000 - Number(seconds) < LEAST_AGE_SECONDS) return false
  return (yield* Unmerged.headAuthoredAt(checkout)) === Number(seconds)
})

/** Returns the files of the commit that the staged change will be folded into, or none if no such commit is known. */
export const amendedFiles = Effect.fn("Amending.amendedFiles")(function* (checkout: string) {
  const repository = yield* Repository
  const stated = yield* OwnConfig.value(checkout, SETTING)
  const named = stated || ((yield* isAmendingHead(checkout)) ? "HEAD" : undefined)
  if (named === undefined) return []
  const commit = yield* repository.resolve(checkout, named)
  if (commit === undefined) return yield* new AmendedUnknown({ named })
  const parent = yield* repository.resolve(checkout, `${commit}^`)
  return [...(yield* repository.between(checkout, parent, commit)).keys()]
})

/**
 * Tells the user how to go on if HEAD, or a recent commit that is not merged yet, changes one of these missing
 * partners.
 */
export const offer = Effect.fn("Amending.offer")(function* (checkout: string, partners: ReadonlyArray<string>) {
  if (partners.length === 0) return []
  const commit = yield* Unmerged.newestChanging(checkout, partners.slice(0, MOST_PARTNERS_SOUGHT))
  if (commit === undefined) return []
  const { shortId, subject } = commit
  return [
    `Commit ${shortId} (${Text.quote(subject, 60)}) already changes a missing partner. If this is an amend or a fixup of it, no waiver is needed: run the same command as git -c ${SETTING}=${shortId} commit ...`,
  ]
})
