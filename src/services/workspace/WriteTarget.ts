/** Decides which artifact a command writes to, and refuses a write that would do harm or have no effect. */

import * as Path from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { GitError } from "../git/GitError.ts"
import * as Pathspecs from "../git/Pathspecs.ts"
import type { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as LocalRules from "./LocalRules.ts"
import type { Place } from "./RootLocator.ts"
import { Rulebook } from "./Rulebook.ts"
import { type ArtifactBroken, BROKEN } from "./WorkspaceLoader.ts"

export class NotCheckedOut extends Data.TaggedError("NotCheckedOut")<{ readonly file: string }> {
  get remedy(): string {
    return `Run git sparse-checkout add ${Shell.word(Path.posix.dirname(this.file))} first.`
  }

  override get message(): string {
    return `${Text.fileName(this.file)} is in the repository, but this sparse checkout leaves it out. ${this.remedy}`
  }
}

export interface WriteTarget extends Pick<RuleSet, "file" | "root" | "checkout"> {
  /** What the artifact holds now. Absent if it does not exist yet. */
  readonly rules?: RuleSet
}

/**
 * Fails if git tracks a file at or under `path` that a sparse checkout keeps off the disk. Creating that file anew would
 * replace the team's copy at the next commit.
 */
export const requireCheckedOut = Effect.fn("WriteTarget.requireCheckedOut")(function* (
  root: string,
  path: string,
): Effect.fn.Return<void, GitError | NotCheckedOut, Disk | Repository> {
  const disk = yield* Disk
  for (const file of yield* Sparse.leftOut(root, Pathspecs.literal(path))) {
    if (!(yield* disk.lstat(Key.toHost(root, file)))) return yield* new NotCheckedOut({ file })
  }
})

/** Returns the artifact that covers `place`. If there is none, the target is a new one at the top of the checkout. */
export const at = Effect.fnUntraced(function* (
  place: Place,
): Effect.fn.Return<WriteTarget, ArtifactBroken | GitError | NotCheckedOut, Disk | Repository | Rulebook> {
  const rulebook = yield* Rulebook
  const { checkout } = place
  const explicit = place.candidates.find(({ isExplicit }) => isExplicit)
  const rules = yield* explicit
    ? Effect.catchTag(rulebook.rulesAt(place), BROKEN, Log.noting("an artifact that may be yet to write", undefined))
    : rulebook.rulesAt(place)
  if (rules !== undefined) return { file: rules.file, root: rules.root, checkout, rules }
  if (explicit !== undefined) return { ...explicit, checkout }
  const root = checkout ?? rulebook.start.folder
  yield* requireCheckedOut(root, Location.CANONICAL)
  return { file: Key.toHost(root, Location.CANONICAL), root, checkout }
})

/**
 * Returns the target for a waiver or a dismissal. Fails where neither an artifact nor local mining gives findings, since
 * there would be nothing to excuse.
 */
export const forException = Effect.fn("WriteTarget.forException")(function* (place: Place) {
  const rulebook = yield* Rulebook
  const target = yield* at(place)
  const isJudged = target.rules ?? (place.checkout && (yield* LocalRules.wantedIn(place.checkout, undefined)))
  if (!isJudged) yield* rulebook.requireRules(place)
  return target
})
