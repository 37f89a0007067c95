/** The hook's outer edge. Whatever goes wrong, the edit or the turn goes on, with a short notice. */
import * as Effect from "effect/Effect"
import type { ArtifactForeign } from "../../domain/artifact/Normalize.ts"
import type { EventUnusable } from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import type { GitError } from "../../services/git/Git.ts"
import type { TooManyPaths } from "../../services/rules/Assessor.ts"
import type { ArtifactAbsent, ArtifactBroken } from "../../services/rules/WorkspaceLoader.ts"
import type { DiskError } from "../../services/system/Disk.ts"

/** A new kind of failure does not compile until it is listed here and handled below. */
export type HookError =
  ArtifactAbsent | ArtifactForeign | ArtifactBroken | DiskError | EventUnusable | GitError | TooManyPaths

export const failOpen = <R>(
  work: Effect.Effect<Reply.Reply, HookError, R>,
  notice: (cause: string) => Effect.Effect<Reply.Reply>,
  millis: number = Limits.hookMillis,
): Effect.Effect<Reply.Reply, never, R> => {
  const tell = ({ message }: Error): Effect.Effect<Reply.Reply> => notice(message)
  const stayQuiet = (): Effect.Effect<Reply.Reply> => Effect.succeed(Reply.silence)
  return work.pipe(
    Effect.catchTags({
      ArtifactAbsent: stayQuiet,
      ArtifactForeign: stayQuiet,
      ArtifactMalformed: tell,
      ArtifactUnreadable: tell,
      DiskError: tell,
      EventUnusable: tell,
      GitError: (error) => (error.reason._tag === "NotARepository" ? stayQuiet() : tell(error)),
      TooManyPaths: tell,
    }),
    Effect.catchDefect((defect) => notice(`wjson hit an internal error: ${Text.quote(String(defect))}.`)),
    Effect.timeoutOrElse({ duration: millis, orElse: () => notice(`the check took more than ${millis / 1000} s.`) }),
  )
}
