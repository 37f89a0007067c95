/**
 * Finds an artifact that the repository has, but that a sparse checkout leaves off the disk. Its rules cannot apply.
 */

import * as Path from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { GitError } from "../git/GitError.ts"
import * as Pathspecs from "../git/Pathspecs.ts"
import type { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import { Disk } from "../system/Disk.ts"

export class ArtifactHidden extends Data.TaggedError("ArtifactHidden")<{ readonly artifact: string }> {
  get remedy(): string {
    return `From the top of the checkout, run: git sparse-checkout add ${Shell.word(Path.posix.dirname(this.artifact))}`
  }

  override get message(): string {
    return `${Text.fileName(this.artifact)} is in the repository, but this sparse checkout leaves it out, so its rules cannot apply. ${this.remedy}`
  }
}

/**
 * Returns the first hidden artifact that would cover one of these paths, as an error for the caller to raise or report.
 */
export const find = Effect.fnUntraced(function* (
  checkout: string | undefined,
  paths: ReadonlyArray<string>,
): Effect.fn.Return<ArtifactHidden | undefined, GitError, Disk | Repository> {
  if (checkout === undefined) return undefined
  const disk = yield* Disk
  for (const artifact of yield* Sparse.leftOut(checkout, ...Pathspecs.ARTIFACTS)) {
    const file = Key.toHost(checkout, artifact)
    const coversAPath = paths.some((path) => Key.isWithin(Location.rootOf(file), path))
    if (coversAPath && (yield* disk.lstat(file)) === undefined) return new ArtifactHidden({ artifact })
  }
  return undefined
})
