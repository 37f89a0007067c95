/** The commits in which a file's partners are counted. */
import * as Effect from "effect/Effect"
import { partnersOf } from "../../domain/artifact/Workspace.ts"
import type { Key } from "../../domain/Key.ts"
import * as Lineage from "../../domain/mining/Lineage.ts"
import { recountPairs } from "../../domain/mining/Past.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { OnProgress } from "../history/CommitReader.ts"
import { History } from "../history/History.ts"
import { scopeOf } from "../history/Scope.ts"

export interface FileCommits {
  /** The rules, with their pairs counted in these commits. */
  readonly rules: RuleSet
  /** The file's latest commits, newest first. */
  readonly latest: ReadonlyArray<Lineage.TrackedCommit>
  /** Says why there are none, if git could not give them. */
  readonly gaps: ReadonlyArray<string>
}

/** Reads the history only if the file may have a partner. */
export const behindPartners = Effect.fn("Commits.behindPartners")(function* (
  rules: RuleSet,
  key: Key,
  onProgress: OnProgress,
): Effect.fn.Return<FileCommits, never, History> {
  const history = yield* History
  const { workspace } = rules
  const scope = scopeOf(rules)
  const none: FileCommits = { rules, latest: [], gaps: [] }
  const mayHavePartners = workspace.mined.run !== undefined || partnersOf(workspace, key).length > 0
  if (scope === undefined || !mayHavePartners) return none
  return yield* history.read(scope, onProgress).pipe(
    Effect.map((past) => ({
      rules: { ...rules, workspace: recountPairs(workspace, past) },
      latest: Lineage.latestOf(past.lineage, key),
      gaps: [],
    })),
    Effect.catchTag("NoHistory", () => Effect.succeed(none)),
    Effect.catchTag(["GitError", "HistoryIncomplete"], ({ message }) =>
      Effect.succeed({ ...none, gaps: [`The commits cannot be listed: ${message}`] }),
    ),
  )
})
