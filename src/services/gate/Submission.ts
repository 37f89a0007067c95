/** What the gate is asked to judge: a change, and the notes that only its source can give. */
import * as Effect from "effect/Effect"
import type { Finding, Verdict } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import type * as Coverage from "../change/Coverage.ts"
import type * as Pinning from "../change/Pinning.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import type { Settings } from "../system/Settings.ts"

export interface Submission {
  readonly change: Change
  /** Set for a branch: the rules to judge it by, and what it did to them. */
  readonly review?: Pinning.Review
  /**
   * Returns sentences that explain a verdict, such as that a missing partner is edited but not staged. `refused` holds
   * the findings that fail the change. Paths are shown relative to `base`.
   */
  readonly notesOn: (
    verdict: Verdict,
    refused: ReadonlyArray<Finding>,
    base: string,
  ) => Effect.Effect<ReadonlyArray<string>, GitError, Coverage.CoverageServices | Git | Settings>
}

export const noNotes: Submission["notesOn"] = () => Effect.succeed([])
