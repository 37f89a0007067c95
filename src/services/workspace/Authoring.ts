/** Writes people's entries into an artifact, in the layout of the repository's formatter. */
import * as Effect from "effect/Effect"
import * as Amend from "../../domain/artifact/Amend.ts"
import * as Key from "../../domain/Key.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { ArtifactWriter } from "./ArtifactWriter.ts"
import { formatterStyle } from "./FormatterStyle.ts"

/** Applies the amendments, and creates the artifact if there is none. */
export const write = Effect.fn("Authoring.write")(function* (
  { file, root, checkout }: Pick<RuleSet, "file" | "root" | "checkout">,
  amendments: ReadonlyArray<Amend.Amendment>,
) {
  const writer = yield* ArtifactWriter
  const usual = yield* formatterStyle({ root, checkout: checkout ?? root })
  yield* writer.amend(
    file,
    [Amend.indentBlank, ...amendments].map((amendment) => amendment(usual)),
  )
})

/** Whether git ignores the artifact. `git add -A` would then skip it, and CI would find no rules. */
export const isIgnored = Effect.fn("Authoring.isIgnored")(function* ({
  file,
  checkout,
}: Pick<RuleSet, "file" | "checkout">) {
  if (checkout === undefined || !Key.isWithin(checkout, file)) return false
  const repository = yield* Repository
  const ignored = yield* Effect.catchTag(
    repository.ignoredAmong(checkout, [Key.relativeTo(checkout, file)]),
    "GitError",
    Log.noting("whether git ignores the artifact", []),
  )
  return ignored.length > 0
})
