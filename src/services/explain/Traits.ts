/** What today's files say about one file, whether or not any rule names it. */

import * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import type { Key } from "../../domain/Key.ts"
import * as GeneratedMarks from "../../domain/paths/GeneratedMarks.ts"
import { isLockfile } from "../../domain/paths/Role.ts"
import * as NameLists from "../../domain/suggest/NameLists.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { GitError } from "../git/GitError.ts"
import { History } from "../history/History.ts"
import { isGenerated } from "../history/IsGenerated.ts"
import { scopeOf } from "../history/Scope.ts"
import * as Texts from "../history/Texts.ts"
import type { Disk } from "../system/Disk.ts"

const whyGenerated = Effect.fn("Traits.whyGenerated")(function* (rules: RuleSet, key: Key, text: string) {
  if (rules.workspace.recorded.generated(key) !== undefined) return "a recorded rule says so"
  if (!(yield* isGenerated(rules, key, text))) return undefined
  const notice = GeneratedMarks.noticeIn(text)
  if (notice !== undefined) return `its line ${notice.line} says ${Text.quote(notice.text)}`
  return isLockfile(key) ? "it is a lockfile" : ".gitattributes marks it linguist-generated"
})

/** Finds the other files that list the names which this one defines. */
const listsOf = Effect.fn("Traits.listsOf")(function* (rules: RuleSet, key: Key, text: string) {
  const history = yield* History
  const scope = scopeOf(rules)
  const families = NameLists.familiesIn(text)
  if (scope === undefined || families.length === 0) return []
  const index = yield* history.indexAt(scope, "HEAD")
  if (index === undefined) return []
  const others = families.flatMap((family) => NameLists.candidates(index.corpus, family)).filter((path) => path !== key)
  return NameLists.find(families, yield* Texts.read(rules.root, others))
})

export interface Traits {
  /** What marks the file as generated, in words. Undefined if nothing does. */
  readonly generated: string | undefined
  /** Fails if git cannot give the files to search. The rest of an explanation needs no git, and is still given. */
  readonly lists: Result.Result<ReadonlyArray<NameLists.NameList>, GitError>
}

export const read = Effect.fn("Traits.read")(function* (
  rules: RuleSet,
  key: Key,
): Effect.fn.Return<Traits, never, Disk | History> {
  const whole = (yield* Texts.read(rules.root, [key])).get(key)
  return {
    // A file that is too large to read whole may still open with a generator's notice.
    generated: yield* whyGenerated(rules, key, whole ?? (yield* Texts.opening(rules.root, key))),
    lists: yield* Effect.result(listsOf(rules, key, whole ?? "")),
  }
})
