/** Picks the paths that a note of the gate should name, and words the note. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import { type Finding, missingPartners, type Verdict } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import type { GitError } from "../git/GitError.ts"

/** Returns the sentence "opening: a, b, c and 2 more.", or no sentence if there are no paths. */
export const sentenceNaming = (opening: string, paths: ReadonlyArray<string>, base: string): ReadonlyArray<string> =>
  paths.length === 0
    ? []
    : [`${opening}: ${Text.listSome(paths, 3, (path) => Text.fileName(Key.relativeTo(base, path)))}.`]

export const deletedPaths = ({ files }: Change): ReadonlySet<string> =>
  new Set(files.flatMap(({ path, status }) => (status === "deleted" ? path : [])))

/** Returns the absolute paths of the partners that these findings call missing. */
export const missingPaths = (findings: ReadonlyArray<Finding>): ReadonlySet<string> =>
  new Set(findings.flatMap((finding) => missingPartners(finding).map((key) => Key.toHost(finding.rules.root, key))))

/**
 * A user may have changed files that are not being judged, such as unstaged ones. This picks those that would explain
 * the verdict: a missing partner, an artifact that may waive one or, if nothing was judged at all, every one of them.
 * `leftOut` is run only in those cases, since it asks git.
 */
export const worthMentioning = Effect.fnUntraced(function* <R>(
  leftOut: Effect.Effect<ReadonlyArray<string>, GitError, R>,
  { findings, uncovered }: Verdict,
): Effect.fn.Return<ReadonlyArray<string>, GitError, R> {
  if (findings.length + uncovered.length === 0) return yield* leftOut
  const missing = missingPaths(findings)
  return missing.size === 0 ? [] : (yield* leftOut).filter((path) => missing.has(path) || Location.isPossibleName(path))
})
