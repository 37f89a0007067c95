/** Writes a person's entries into the artifact, for `record`, `waive` and `dismiss`. */
import * as Effect from "effect/Effect"
import type * as Amend from "../../domain/artifact/Amend.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Authoring from "../../services/workspace/Authoring.ts"
import type { WriteTarget } from "../../services/workspace/WriteTarget.ts"
import { Refusal } from "./Failure.ts"
import { printAside } from "./Output.ts"

export const refuseOwnPartner: Effect.Effect<never, Refusal> = Effect.suspend(
  () => new Refusal({ problem: "A file cannot be its own partner." }),
)

/** Refuses the placeholder that our suggested commands have in place of a reason. */
export const requireReason = (reason: string, what: string): Effect.Effect<void, Refusal> =>
  reason === Wording.REASON_BLANK
    ? Effect.fail(new Refusal({ problem: `Replace ${reason} with the reason ${what}: reviewers will read it.` }))
    : Effect.void

/** Writes the entries, and warns if git ignores the artifact. */
export const write = Effect.fn("Writing.write")(function* (
  target: WriteTarget,
  amendments: ReadonlyArray<Amend.Amendment>,
) {
  const { cwd } = yield* Settings
  yield* Authoring.write(target, amendments)
  if (!(yield* Authoring.isIgnored(target))) return
  const name = Key.relativeTo(cwd, target.file)
  const text = `git ignores ${Text.fileName(name)}, so it will not be committed, and your team and CI will not see it. To share it, run: git add --force ${Shell.word(name)}`
  yield* printAside([{ label: "Warning:", tone: "caution", text }])
})
