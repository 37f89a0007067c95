/** Reads the keys of git's config that steer wjson. */
import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Setting from "../../domain/look/Setting.ts"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"

export interface OwnConfig {
  /** `wjson.off` is true. */
  readonly isOff: boolean
  /** The value of `wjson.secondLook`, as it was typed. */
  readonly secondLook?: string | undefined
  /** `status.showUntrackedFiles` is off, as in a home folder that is a repository of dotfiles. */
  readonly hidesUntracked?: boolean | undefined
}

/** The spellings that git takes for true, and for false. */
const TRUE = /^(true|yes|on|-?0*[1-9]\d*)$/i
const FALSE = /^(false|no|off|0)$/i

/** Reads the keys that the hook needs, in one run of git. Outside a repository, it reads the user's global config. */
export const read = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<OwnConfig, GitError, Git> {
  const git = yield* Git
  const listing = yield* orNo(
    git.run(folder, ["config", "-z", "--get-regexp", "^(wjson\\.|status\\.showuntrackedfiles$)"]),
  )
  // Git prints keys in lower case, and the narrowest scope last. A key with no value at all is true.
  const values = new Map<string, string>()
  for (const entry of Porcelain.fields(listing ?? "")) {
    const [key = "", ...lines] = entry.split("\n")
    values.set(key, lines.length === 0 ? "true" : lines.join("\n"))
  }
  return {
    isOff: TRUE.test(values.get("wjson.off") ?? ""),
    secondLook: values.get(Setting.CONFIG_KEY.toLowerCase()),
    hidesUntracked: FALSE.test(values.get("status.showuntrackedfiles") ?? ""),
  }
})

/** Reads one key. Undefined if it is not set. */
export const value = (folder: string, key: string): Effect.Effect<string | undefined, GitError, Git> =>
  Git.use((git) => orNo(git.run(folder, ["config", "--get", key]))).pipe(Effect.map((output) => output?.trim()))
