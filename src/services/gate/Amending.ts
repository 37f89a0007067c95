/** An amend or a fixup is folded into an earlier commit, so the partners in that commit are not missing. */
import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Text from "../../domain/Text.ts"
import { Git, orNo } from "../git/Git.ts"
import { pathspecs, Repository } from "../git/Repository.ts"
import { Settings } from "../system/Settings.ts"

/** A git setting rather than a variable, since `git -c` is typed the same way in every shell. */
const SETTING = "wjson.amends"

/** A new commit that a script makes straight after HEAD can share its date, so a date this young proves nothing. */
const YOUNGEST_TELLING_SECONDS = 5

const RECENT_COMMITS = 20
const MAIN_LINES = ["HEAD", "main", "master"].map((name) => `--remotes=*/${name}`)

export class AmendedUnknown extends Data.TaggedError("AmendedUnknown")<{ readonly named: string }> {
  override get message(): string {
    return `The git setting ${SETTING} is ${Text.quote(this.named)}, which names no commit here.`
  }
}

/**
 * Git does not tell a hook that it is amending, but it does hand over the author date, and an amend keeps HEAD's.
 * Git sets no committer date, so one that is set means that a script has fixed both.
 */
const isAmendingHead = Effect.fnUntraced(function* (checkout: string) {
  const git = yield* Git
  const { env } = yield* Settings
  const seconds = /^@(\d+) /.exec(env.GIT_AUTHOR_DATE ?? "")?.[1]
  if (seconds === undefined || env.GIT_COMMITTER_DATE !== undefined) return false
  if ((yield* Clock.currentTimeMillis) / 1000 - Number(seconds) < YOUNGEST_TELLING_SECONDS) return false
  return (yield* orNo(git.run(checkout, ["log", "-1", "--format=%at", "HEAD", "--"])))?.trim() === seconds
})

/** The files of the commit that the staged change will be folded into, where that is known. */
export const amendedFiles = Effect.fn("Amending.amendedFiles")(function* (checkout: string) {
  const git = yield* Git
  const repository = yield* Repository
  const stated = (yield* orNo(git.run(checkout, ["config", "--get", SETTING])))?.trim()
  const named = stated || ((yield* isAmendingHead(checkout)) ? "HEAD" : undefined)
  if (named === undefined) return []
  const commit = yield* repository.resolve(checkout, named)
  if (commit === undefined) return yield* new AmendedUnknown({ named })
  const parent = yield* repository.resolve(checkout, `${commit}^`)
  return [...(yield* repository.between(checkout, parent, commit)).keys()]
})

/** How to go on, if HEAD or a recent commit that is not merged yet holds one of these missing partners. */
export const offer = Effect.fn("Amending.offer")(function* (checkout: string, partners: ReadonlyArray<string>) {
  if (partners.length === 0) return []
  const git = yield* Git
  const listing = ["rev-list", `--max-count=${RECENT_COMMITS}`, "HEAD", "--not", ...MAIN_LINES, "--"]
  const unmerged = (yield* orNo(git.run(checkout, listing)))?.split("\n").filter(Boolean)
  if (unmerged === undefined) return []
  const search = ["log", "--no-walk=unsorted", "--no-merges", "--format=%h %s", "HEAD", ...unmerged]
  const [, id, subject = ""] =
    /^(\w+) (.*)/.exec(yield* git.run(checkout, [...search, ...pathspecs(partners.slice(0, 20))])) ?? []
  if (id === undefined) return []
  return [
    `Commit ${id} (${Text.quote(subject, 60)}) already changes a missing partner. If this is an amend or a fixup of it, no waiver is needed: run the same command as git -c ${SETTING}=${id} commit ...`,
  ]
})
