/** What the gate is asked to judge: a change, and whatever else its source has to say. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import { type Finding, missingPartners, type Verdict } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import type * as Coverage from "../change/Coverage.ts"
import type * as Pinning from "../change/Pinning.ts"
import type { Git, GitError } from "../git/Git.ts"
import type { Settings } from "../system/Settings.ts"

export interface Subject {
  readonly change: Change
  /** For a branch: the rules to judge by, and what it did to them. */
  readonly review?: Pinning.Review
  /** Sentences that explain a verdict. `refused` holds the findings that fail it. Paths are shown from `base`. */
  readonly remarks: (
    verdict: Verdict,
    refused: ReadonlyArray<Finding>,
    base: string,
  ) => Effect.Effect<ReadonlyArray<string>, GitError, Coverage.CoverageServices | Git | Settings>
}

export const noRemarks: Subject["remarks"] = () => Effect.succeed([])

/** One sentence that ends in a few of these paths, or none if there are no paths. */
export const sentenceNaming = (opening: string, paths: ReadonlyArray<string>, base: string): ReadonlyArray<string> =>
  paths.length === 0
    ? []
    : [`${opening}: ${Text.listSome(paths, 3, (path) => Text.fileName(Key.relativeTo(base, path)))}.`]

export const deletedPaths = ({ files }: Change): ReadonlySet<string> =>
  new Set(files.flatMap(({ path, status }) => (status === "deleted" ? path : [])))

export const missingPaths = (findings: ReadonlyArray<Finding>): ReadonlySet<string> =>
  new Set(findings.flatMap((finding) => missingPartners(finding).map((key) => Key.toHost(finding.rules.root, key))))

/**
 * A user may have changed files that the subject leaves out, such as unstaged ones. This picks those that would explain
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
